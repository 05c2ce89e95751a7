kcc_compiler_library(kcc_device llvm
  Blocks.cpp Context.cpp Divergence.cpp Entries.cpp Failures.cpp Isolate.cpp Leftovers.cpp
  Memory.cpp ModuleTask.cpp Needs.cpp Program.cpp SerialStores.cpp Simplify.cpp Task.cpp Utilities.cpp)
target_link_libraries(kcc_device PUBLIC kcc_math)
kcc_embed_device_library(kcc_device KccSupportLibrary
  library/Division.cpp library/Failure.cpp library/Print.cpp library/Strings.cpp)
