kcc_compiler_library(kcc_nvptx llvm
  Architecture.cpp Fences.cpp Gpu.cpp LineInfo.cpp LocalAtomics.cpp Ptxas.cpp SharedMemory.cpp)
target_link_libraries(kcc_nvptx PUBLIC kcc_device)
kcc_embed_device_library(kcc_nvptx KccGpuLibrary
  library/Entry.cpp library/GridBarrier.cpp library/Primitives.cpp ../device/library/Position.cpp)
