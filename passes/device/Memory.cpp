#include "passes/device/Memory.h"

#include "passes/device/Passes.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace kcc::detail {
namespace {

class Tracer {
public:
  explicit Tracer(MemoryUses &Uses) : Uses(Uses) {}

  void follow(Value &Address) {
    if (Seen.insert(&Address).second)
      for (Use &U : Address.uses())
        classify(U, *cast<Instruction>(U.getUser()));
  }

private:
  void store(Instruction &I, Use &Address, bool IsAtomic) {
    Uses.Writes = true;
    if (!IsAtomic)
      Uses.PlainStores.emplace_back(&I, Address.get());
  }

  void classify(Use &U, Instruction &I) {
    if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst, AddrSpaceCastInst, InsertValueInst>(
            I))
      return follow(I);
    if (isa<ExtractValueInst>(I)) // Of a span that a helper returns, only the data matters.
      return I.getType()->isIntegerTy() ? void() : follow(I);
    if (isa<LoadInst>(I))
      Uses.Reads = true;
    else if (isa<StoreInst>(I) && U.getOperandNo() == StoreInst::getPointerOperandIndex())
      store(I, U, I.isAtomic());
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && U.getOperandNo() == 0)
      Uses.Reads = Uses.Writes = true;
    else if (auto *Call = dyn_cast<CallInst>(&I))
      classifyArgument(U, *Call);
    else if (isa<ReturnInst>(I))
      followResult(*I.getFunction());
    else if (!isa<ICmpInst>(I) && !(isa<PtrToIntInst>(I) && isOnlyMeasured(I)))
      Uses.Escapes = true;
  }

  /// Compared, or subtracted from another address, as iterators are.
  static bool isOnlyMeasured(const Instruction &Number) {
    return all_of(Number.users(), [](const User *U) {
      const auto *I = cast<Instruction>(U);
      return isa<ICmpInst>(I) || (I->getOpcode() == Instruction::Sub &&
                                  all_of(I->operands(), IsaPred<PtrToIntOperator>));
    });
  }

  void classifyArgument(Use &U, CallInst &Call) {
    Function *Callee = Call.getCalledFunction();
    if (isa<MemIntrinsic>(Call) && U.getOperandNo() == 0)
      store(Call, U, /*IsAtomic=*/false);
    else if (isa<MemIntrinsic>(Call) || (Callee && Callee->getName() == FailureMarker) ||
             (Call.isArgOperand(&U) && Call.isByValArgument(U.getOperandNo())))
      Uses.Reads = true;
    else if (Callee && !Callee->isDeclaration() && Call.isArgOperand(&U))
      follow(*Callee->getArg(U.getOperandNo()));
    else if (!isa<AssumeInst>(Call) && Call.getIntrinsicID() != Intrinsic::prefetch)
      Uses.Escapes = true;
  }

  void followResult(Function &F) {
    Uses.Escapes |= F.hasAddressTaken();
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallInst>(U))
        follow(*Call);
  }

  MemoryUses &Uses;
  SmallPtrSet<Value *, 32> Seen;
};

/// Finds the loads of each argument's pointer from the argument block, at \p Offset within it.
void traceBlock(Value &Block, std::optional<int64_t> Offset, const KernelDescription &Kernel,
                MutableArrayRef<MemoryUses> Uses) {
  for (User *U : Block.users()) {
    auto &I = *cast<Instruction>(U);
    const DataLayout &Layout = I.getDataLayout();
    if (const auto *Step = dyn_cast<GetElementPtrInst>(&I)) {
      APInt Bytes(64, 0);
      const bool IsKnown = Offset && Step->accumulateConstantOffset(Layout, Bytes);
      traceBlock(I, IsKnown ? std::optional(*Offset + Bytes.getSExtValue()) : std::nullopt, Kernel,
                 Uses);
      continue;
    }
    const bool LoadsPointer = isa<LoadInst>(I) && I.getType()->isPointerTy();
    const auto *Copy = dyn_cast<MemTransferInst>(&I);
    std::optional<uint64_t> Size;
    if (isa<LoadInst>(I))
      Size = Layout.getTypeStoreSize(I.getType());
    else if (Copy && isa<ConstantInt>(Copy->getLength()))
      Size = cast<ConstantInt>(Copy->getLength())->getZExtValue();
    for (auto [Argument, Use] : zip_equal(Kernel.Memory, Uses)) {
      const int64_t Start = Argument.Layout.data_offset;
      if (Offset && Size &&
          (*Offset >= Start + 8 || *Offset + static_cast<int64_t>(*Size) <= Start))
        continue;
      if (LoadsPointer)
        Tracer(Use).follow(I);
      else
        Use.Escapes = true;
    }
  }
}

abi::access accessOf(const MemoryArgument &Argument, const MemoryUses &Uses, bool IsParameterUsed) {
  using abi::access;
  if (Uses.Escapes) // Its type is then all that is known.
    return Uses.Writes ? access::read_write : Argument.Layout.use;
  if (Uses.Reads)
    return Uses.Writes ? access::read_write : access::read;
  if (Uses.Writes)
    return Argument.IsFullyWritten ? access::overwrite : access::write;
  return IsParameterUsed ? access::inquiry : access::none;
}

} // namespace

std::vector<MemoryUses> traceMemory(Function &Thread, const KernelDescription &Kernel) {
  std::vector<MemoryUses> Uses(Kernel.Memory.size());
  traceBlock(*Thread.getArg(0), 0, Kernel, Uses);
  return Uses;
}

void describeAccess(DeviceProgram &Program) {
  for (KernelDescription &Kernel : Program.Kernels) {
    const std::vector<MemoryUses> Traced = traceMemory(Program.threadFunction(Kernel), Kernel);
    for (auto [Argument, Uses] : zip_equal(Kernel.Memory, Traced))
      Argument.Layout.use =
          accessOf(Argument, Uses, Kernel.Parameters[Argument.ParameterIndex].IsUsed);
  }
}

} // namespace kcc::detail
