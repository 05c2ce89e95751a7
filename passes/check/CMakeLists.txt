kcc_compiler_library(kcc_check llvm
  Accesses.cpp Bounds.cpp Objects.cpp ParallelLoops.cpp Patterns.cpp Phases.cpp PlaceTable.cpp
  StackDepth.cpp Subscripts.cpp Watch.cpp)
target_link_libraries(kcc_check PUBLIC kcc_common kcc_data)
kcc_embed_device_library(kcc_check KccCheckLibrary library/Hooks.cpp)
