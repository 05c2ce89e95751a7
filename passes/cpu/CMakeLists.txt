kcc_compiler_library(kcc_cpu llvm Cpu.cpp Remarks.cpp Variants.cpp)
target_link_libraries(kcc_cpu PUBLIC kcc_device)
kcc_embed_device_library(kcc_cpu KccCpuLibrary
  library/Block.cpp library/Primitives.cpp ../device/library/Position.cpp)
