#include "passes/nvptx/ArgumentBlock.h"

#include "passes/device/Ordering.h"
#include "passes/device/Passes.h"
#include "passes/nvptx/Gpu.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail {

std::optional<uint32_t> blockOffsetOf(const Value &V) {
  const auto *Load = dyn_cast<LoadInst>(&V);
  if (!Load || !Load->isSimple())
    return std::nullopt;
  int64_t Offset = 0;
  const Argument &Block = *Load->getFunction()->getArg(0);
  const DataLayout &Layout = Load->getDataLayout();
  if (GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset, Layout) != &Block ||
      Offset < 0 ||
      Offset + Layout.getTypeStoreSize(Load->getType()) > Block.getDereferenceableBytes())
    return std::nullopt;
  return Offset;
}

SmallVector<LoadInst *> blockLoadsOf(Function &Thread) {
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(Thread))
    if (blockOffsetOf(I))
      Loads.push_back(cast<LoadInst>(&I));
  return Loads;
}

Origins &Origins::operator|=(const Origins &Other) {
  Arguments |= Other.Arguments;
  Elsewhere |= Other.Elsewhere;
  Unknown |= Other.Unknown;
  return *this;
}

ArgumentSet writableArguments(const KernelDescription &Kernel) {
  ArgumentSet Writable;
  for (const auto &[Index, Argument] : enumerate(Kernel.Memory))
    Writable[Index] = abi::may_write(Argument.Layout.use);
  return Writable;
}

static StringRef calleeOf(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledFunction() ? Call->getCalledFunction()->getName() : "";
}

static Origins originsOf(const Value *Address, const KernelDescription &Kernel) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  Origins Result;
  for (const Value *Object : Objects) {
    const std::optional<uint32_t> Offset = blockOffsetOf(*Object);
    const auto Found = find_if(Kernel.Memory, [&](const MemoryArgument &Argument) {
      return Argument.Layout.data_offset == Offset;
    });
    if (Found != Kernel.Memory.end())
      Result.Arguments.set(Found - Kernel.Memory.begin());
    else if (isa<AllocaInst, GlobalVariable, Argument>(Object) ||
             is_contained({StringRef(SharedQuery), StringRef("kcc_device_dynamic_shared")},
                          calleeOf(*Object)))
      Result.Elsewhere = true;
    else
      Result.Unknown = true;
  }
  return Result;
}

static Footprint footprintOfCall(const CallInst &Call, const KernelDescription &Kernel) {
  Footprint Result;
  // Barriers concern this kernel's own threads, and a failure writes only to the log.
  if (isWait(Call.getCalledFunction()) || calleeOf(Call) == SharedQuery ||
      calleeOf(Call) == "kcc_device_stop")
    return Result;
  const MemoryEffects Effects = Call.getMemoryEffects();
  const ModRefInfo Beyond = Effects.getWithoutLoc(IRMemLocation::ArgMem)
                                .getWithoutLoc(IRMemLocation::InaccessibleMem)
                                .getModRef();
  Result.Reads.Unknown = isRefSet(Beyond);
  Result.Writes.Unknown = isModSet(Beyond);
  Result.Synchronises = !Effects.doesNotAccessMemory() && !Call.hasFnAttr(Attribute::NoSync) &&
                        (!isa<IntrinsicInst>(Call) || Call.isVolatile());
  if (Effects.doesAccessArgPointees())
    for (const auto &[Index, Passed] : enumerate(Call.args()))
      if (Passed->getType()->isPointerTy()) {
        const Origins Target = originsOf(Passed, Kernel);
        Result.Reads |= Target;
        if (!Call.onlyReadsMemory() && !Call.onlyReadsMemory(Index))
          Result.Writes |= Target;
      }
  return Result;
}

Footprint footprintOf(const Instruction &I, const KernelDescription &Kernel) {
  Footprint Result;
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    Result = footprintOfCall(*Call, Kernel);
  } else if (I.mayReadOrWriteMemory()) {
    Result.Synchronises = I.isVolatile() || isStrongerThanMonotonic(orderingOf(I));
    const std::optional<MemoryLocation> Place = MemoryLocation::getOrNone(&I);
    const Origins Target = Place ? originsOf(Place->Ptr, Kernel) : Origins();
    if (!isa<StoreInst>(I))
      Result.Reads = Target;
    if (!isa<LoadInst>(I))
      Result.Writes = Target;
  }
  // The launch would not check an argument that is written through a cast of its const elements.
  Result.Writes.Unknown |= (Result.Writes.Arguments & ~writableArguments(Kernel)).any();
  return Result;
}

} // namespace kcc::detail
