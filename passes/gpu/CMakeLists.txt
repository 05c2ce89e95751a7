kcc_compiler_library(kcc_gpu llvm
  Aliasing.cpp Conditions.cpp Copies.cpp ElementwiseLoops.cpp FastEntry.cpp Footprint.cpp
  LocalArrays.cpp NarrowAddresses.cpp NarrowIndices.cpp Phases.cpp WidenLoops.cpp)
target_link_libraries(kcc_gpu PUBLIC kcc_common)
