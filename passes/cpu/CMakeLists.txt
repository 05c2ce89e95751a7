kcc_compiler_library(kcc_cpu llvm
  Blocks.cpp Cpu.cpp Entries.cpp InlineBarrierCallers.cpp LiveValues.cpp NarrowLoops.cpp Remarks.cpp
  SmallFloats.cpp SplitAtBarriers.cpp Uniformity.cpp Variants.cpp WrapInThreadLoops.cpp
  InterleaveRows.cpp SharedMemory.cpp StreamStores.cpp FoldRollCalls.cpp WidenMasks.cpp
  simd/Estimate.cpp simd/Flow.cpp simd/Gang.cpp simd/GuardCostlyArms.cpp simd/LibraryCalls.cpp simd/Method.cpp
  simd/Prepare.cpp simd/Shapes.cpp simd/StridedLoads.cpp simd/ThreadLoop.cpp simd/Vectorise.cpp simd/WidenAccess.cpp
  simd/WidenInstruction.cpp simd/WidenLoop.cpp)
target_link_libraries(kcc_cpu PUBLIC kcc_device)
kcc_embed_device_library(kcc_cpu KccCpuLibrary
  library/Block.cpp library/Primitives.cpp library/Waits.cpp ../device/library/Position.cpp)
