#include "passes/check/Objects.h"

#include "passes/check/Accesses.h"
#include "passes/cpu/Calls.h"
#include "passes/device/Failures.h"
#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace kcc::detail {
namespace {

const MemoryArgument *argumentLoadedBy(const LoadInst &Load, const DeviceProgram &Program) {
  int64_t Offset = 0;
  const Value *Block =
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, Load.getDataLayout());
  if (isa<Argument>(Block))
    for (const KernelDescription &Kernel : Program.Kernels)
      if (Kernel.Entry == Load.getFunction()->getName())
        for (const MemoryArgument &Memory : Kernel.Memory)
          if (Memory.Layout.data_offset == Offset)
            return &Memory;
  return nullptr;
}

Object objectAt(const Value &Start, const DeviceProgram &Program) {
  Object Found{.Start = const_cast<Value *>(&Start)};
  const auto *Global = dyn_cast<GlobalVariable>(&Start);
  const StringRef Callee = calleeName(Start);
  if (const auto *Load = dyn_cast<LoadInst>(&Start))
    Found.Argument = argumentLoadedBy(*Load, Program);
  Found.Kind = Found.Argument                                 ? ObjectKind::Argument
               : isa<AllocaInst>(Start)                       ? ObjectKind::Local
               : Global && Global->hasDefinitiveInitializer() ? ObjectKind::Constant
               : Callee == SharedQuery                        ? ObjectKind::Shared
               : Callee == "kcc_device_dynamic_shared"        ? ObjectKind::DynamicShared
                                                              : ObjectKind::Unknown;
  return Found;
}

/// Null if the size is not known.
Value *bytesOf(IRBuilder<> &B, const Object &Target, const DeviceProgram &Program) {
  const DataLayout &Layout = Program.IR->getDataLayout();
  switch (Target.Kind) {
  case ObjectKind::Local: {
    auto &Variable = *cast<AllocaInst>(Target.Start);
    return B.CreateMul(B.CreateZExtOrTrunc(Variable.getArraySize(), B.getInt64Ty()),
                       B.getInt64(Layout.getTypeAllocSize(Variable.getAllocatedType())));
  }
  case ObjectKind::Constant:
    return B.getInt64(Layout.getTypeAllocSize(cast<GlobalVariable>(Target.Start)->getValueType()));
  case ObjectKind::Shared:
    return B.getInt64(Program.Shared[sharedNumberOf(*cast<CallInst>(Target.Start))].DeclaredBytes);
  case ObjectKind::DynamicShared:
    return B.CreateZExt(callLibrary(B, "kcc_device_dynamic_shared_bytes", {}, B.getInt32Ty()),
                        B.getInt64Ty());
  case ObjectKind::Argument: {
    const abi::memory_argument &Span = Target.Argument->Layout;
    if (Span.kind == abi::memory_kind::fixed_span)
      return B.getInt64(Span.fixed_extent * Span.element_size);
    if (Span.kind != abi::memory_kind::span)
      return nullptr;
    Value *Block = B.GetInsertBlock()->getParent()->getArg(0);
    Value *Count = B.CreateAlignedLoad(
        B.getInt64Ty(), B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Block, Span.extents_offset),
        commonAlignment(Align(8), Span.extents_offset));
    return B.CreateMul(Count, B.getInt64(Span.element_size));
  }
  case ObjectKind::Unknown:
    break;
  }
  return nullptr;
}

std::string describe(const Object &Target) {
  switch (Target.Kind) {
  case ObjectKind::Local:
    return "a local array";
  case ObjectKind::Constant:
    return "a constant array";
  case ObjectKind::Shared:
    return "a shared array";
  case ObjectKind::DynamicShared:
    return "dynamic shared memory";
  default:
    return "the span '" + Target.Argument->Name + "'";
  }
}

/// The size of the elements in which a message counts; 0 for bytes.
uint64_t unitOf(const Access Marked, const Object &Target) {
  if (Target.Argument)
    return Target.Argument->Layout.element_size;
  const auto *Known = dyn_cast<ConstantInt>(Marked.bytes());
  return Known && is_contained({1, 2, 4, 8}, Known->getSExtValue()) ? Known->getZExtValue() : 0;
}

Value *offsetIn(IRBuilder<> &B, Value &Address, Value &Start, const DataLayout &Layout) {
  int64_t Offset = 0;
  if (GetPointerBaseWithConstantOffset(&Address, Offset, Layout) == &Start)
    return B.getInt64(Offset);
  return B.CreatePtrDiff(B.getInt8Ty(), &Address, &Start);
}

void check(const Access Marked, const Object &Target, const DeviceProgram &Program) {
  IRBuilder<> B(Marked.Marker);
  Value *Total = bytesOf(B, Target, Program), *Bytes = Marked.bytes();
  if (!Total)
    return;
  Value *Offset = offsetIn(B, *Marked.address(), *Target.Start, Program.IR->getDataLayout());
  Value *Outside = B.CreateAnd(B.CreateIsNotNull(Bytes),
                               B.CreateOr(B.CreateICmpUGT(Offset, Total),
                                          B.CreateICmpUGT(Bytes, B.CreateSub(Total, Offset))));
  Value *Farthest = B.CreateSelect(B.CreateIsNeg(Offset), Offset,
                                   B.CreateAdd(Offset, B.CreateSub(Bytes, B.getInt64(1))));
  const uint64_t Unit = unitOf(Marked, Target);
  Value *Divisor = B.getInt64(std::max<uint64_t>(Unit, 1));
  failIf(B, Outside,
         Twine(Unit ? "index" : "byte") + " %zd is out of bounds for " + describe(Target) +
             (Unit ? " (extent %zu)" : " (%zu bytes)"),
         B.CreateSDiv(Farthest, Divisor), B.CreateUDiv(Total, Divisor));
}

unsigned checkAccesses(DeviceProgram &Program, bool OnlyPrivate) {
  unsigned Unmarked = 0;
  for (const Access Marked : accessesIn(*Program.IR)) {
    const SmallVector<Object> Targets = objectsOf(*Marked.address(), Program);
    const bool IsPrivate = all_of(Targets, std::mem_fn(&Object::isPrivate));
    if (OnlyPrivate && !IsPrivate)
      continue;
    if (Targets.size() == 1)
      check(Marked, Targets.front(), Program);
    if (IsPrivate || !Marked.mayHave(abi::reads | abi::writes)) {
      Marked.Marker->eraseFromParent();
      ++Unmarked;
    }
  }
  return Unmarked;
}

} // namespace

SmallVector<Object> objectsOf(const Value &Address, const DeviceProgram &Program) {
  SmallVector<const Value *> Starts;
  getUnderlyingObjects(&Address, Starts, /*LI=*/nullptr, /*MaxLookup=*/0);
  return map_to_vector(Starts, [&](const Value *Start) { return objectAt(*Start, Program); });
}

unsigned checkLocalAccesses(DeviceProgram &Program) {
  return checkAccesses(Program, /*OnlyPrivate=*/true);
}

void checkAllAccesses(DeviceProgram &Program) { checkAccesses(Program, /*OnlyPrivate=*/false); }

} // namespace kcc::detail
