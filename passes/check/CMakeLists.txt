kcc_compiler_library(kcc_check llvm
  Accesses.cpp Check.cpp Objects.cpp Phases.cpp Places.cpp Subscripts.cpp Watch.cpp)
target_link_libraries(kcc_check PUBLIC kcc_device)
kcc_embed_device_library(kcc_check KccCheckLibrary library/Hooks.cpp)
