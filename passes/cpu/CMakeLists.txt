kcc_compiler_library(kcc_cpu llvm
  BlendLocalStores.cpp BlockPlan.cpp BlockPlans.cpp CostliestLine.cpp CpuEntries.cpp Exchanges.cpp
  InlineBarrierCallers.cpp InlineVectorMath.cpp InterleaveRows.cpp LiveValues.cpp Machine.cpp
  NarrowLoops.cpp PartialResults.cpp RegionCopy.cpp Remarks.cpp SharedMemory.cpp SmallFloats.cpp
  SpareWatches.cpp SplitAtBarriers.cpp StreamStores.cpp StrideLoops.cpp ThreadArrays.cpp
  ThreadIndices.cpp VariantCode.cpp Variants.cpp VectorExchanges.cpp WarpUniformity.cpp
  WatchedLoops.cpp WidenMasks.cpp WrapInThreadLoops.cpp
  simd/Agreement.cpp simd/Estimate.cpp simd/ExposeStrides.cpp simd/Flow.cpp simd/Gang.cpp
  simd/GuardCostlyArms.cpp simd/LibraryCalls.cpp simd/Method.cpp simd/NarrowCounters.cpp
  simd/OwnArrays.cpp simd/Prepare.cpp simd/Records.cpp simd/RowLoops.cpp simd/SplitMerges.cpp
  simd/StridedLoads.cpp simd/Tactics.cpp simd/ThreadLoop.cpp simd/Transpose.cpp simd/Variations.cpp
  simd/Vectorise.cpp simd/ViewRows.cpp simd/WidenAccess.cpp simd/WidenInstruction.cpp
  simd/WidenLoop.cpp)
target_link_libraries(kcc_cpu PUBLIC kcc_common)
kcc_embed_device_library(kcc_cpu KccCpuLibrary
  library/Block.cpp library/Checks.cpp library/Loops.cpp library/Primitives.cpp library/Turns.cpp
  ../common/library/Position.cpp UNOPTIMISED library/Combines.cpp library/Waits.cpp)
