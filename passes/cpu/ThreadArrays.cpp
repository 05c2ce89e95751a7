#include "passes/cpu/ThreadArrays.h"

#include "passes/cpu/SharedMemory.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Allocas.h"

using namespace llvm;

namespace kcc::detail {

constexpr int64_t Granule = 128; // See abi::cpu_block::thread_storage.

ThreadArrays::ThreadArrays(IRBuilderBase &B, const Cuts &Regions, Value &Threads, bool MayUseStack)
    : B(B), Regions(Regions), Threads(Threads),
      Capacity(*B.CreateAnd(B.CreateAdd(&Threads, B.getInt64(Granule - 1)), -Granule)),
      RoomOnStack(MayUseStack ? 32 * 1024 : 0) {
  for (AllocaInst *Variable : Regions.PerThread) {
    const uint64_t Bytes = paddedSize(*Variable);
    Arrays[Variable] = {
        is_contained(Regions.PerLane, Variable)
            ? addBlockVariable(*Variable->getFunction(), WarpSize * Bytes, Align(Granule))
            : place(Bytes),
        Bytes};
    eraseLifetimeMarkers(*Variable);
  }
}

Value *ThreadArrays::place(uint64_t ElementBytes) {
  // On the stack, LLVM can tell the array from all other memory.
  if (const auto *Fixed = dyn_cast<ConstantInt>(&Capacity);
      Fixed && Fixed->getZExtValue() * ElementBytes < RoomOnStack) {
    RoomOnStack -= Fixed->getZExtValue() * ElementBytes;
    return addBlockVariable(*B.GetInsertBlock()->getParent(), Fixed->getZExtValue() * ElementBytes,
                            Align(Granule));
  }
  Value *Storage = callPrimitive(B, Primitive::CpuThreadStorage);
  Value *Base = B.CreateInBoundsPtrAdd(Storage, B.CreateMul(&Capacity, B.getInt64(StorageBytes)));
  StorageBytes += ElementBytes;
  return Base;
}

Value *ThreadArrays::addOnes() {
  Value *Bytes = addBytes();
  B.CreateMemSet(Bytes, B.getInt8(0), &Capacity, Align(Granule));
  B.CreateMemSet(Bytes, B.getInt8(1), &Threads, Align(Granule));
  return Bytes;
}

void ThreadArrays::pickElements(Value *InBlock, Value *InWarp, ValueToValueMapTy &Copy) const {
  for (AllocaInst *Variable : Regions.PerThread) {
    const auto [Base, Bytes] = Arrays.at(Variable);
    Copy[Variable] =
        B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Bytes), Base,
                            is_contained(Regions.PerLane, Variable) ? InWarp : InBlock);
  }
}

} // namespace kcc::detail
