kcc_compiler_library(kcc_cpu llvm
  Blocks.cpp Cpu.cpp InlineBarrierCallers.cpp LiveValues.cpp NarrowLoops.cpp Remarks.cpp
  SmallFloats.cpp SplitAtBarriers.cpp Uniformity.cpp Variants.cpp WrapInThreadLoops.cpp)
target_link_libraries(kcc_cpu PUBLIC kcc_device)
kcc_embed_device_library(kcc_cpu KccCpuLibrary
  library/Block.cpp library/Primitives.cpp library/Waits.cpp ../device/library/Position.cpp)
