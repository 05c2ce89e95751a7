kcc_compiler_library(kcc_common llvm
  Access.cpp Aggregates.cpp AtomicScopes.cpp BlockShape.cpp Context.cpp Convergence.cpp
  Debugging.cpp Division.cpp ElementFormulas.cpp Failures.cpp GridRuns.cpp Heap.cpp Isolate.cpp
  Leftovers.cpp LoopCounts.cpp Needs.cpp Overwrites.cpp Parameters.cpp PartialSums.cpp Questions.cpp
  RollCalls.cpp SerialStores.cpp SharedVariables.cpp Simplify.cpp SmallArrays.cpp StackBound.cpp
  StandardAtomics.cpp SupportLibrary.cpp ThreadFunctions.cpp Uniformity.cpp Waits.cpp)
target_link_libraries(kcc_common PUBLIC kcc_ir kcc_math)
kcc_embed_device_library(kcc_common KccSupportLibrary
  library/Characters.cpp library/Failure.cpp library/Print.cpp library/Sequences.cpp
  library/Strings.cpp UNOPTIMISED library/Division.cpp)
