#include "passes/cpu/Exchanges.h"

#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Those of Primitive::CpuCombine.
enum CombineOperand : unsigned { Given, Result, Operator, Flags };

unsigned flagsOf(const CallInst &Wait) {
  return primitiveOf(Wait) == Primitive::CpuCombine
             ? cast<ConstantInt>(Wait.getArgOperand(Flags))->getZExtValue()
             : 0;
}

/// One function (values, results, present, threads) serves all waits that combine in the same way,
/// since it takes long to compile.
Function &combinerFor(CallInst &Wait, Value &Threads) {
  Module &M = *Wait.getModule();
  auto *Fixed = dyn_cast<ConstantInt>(&Threads);
  const std::string Name = ("kcc.combine." + Wait.getArgOperand(Operator)->getName() + "." +
                            Twine(flagsOf(Wait)) + "." + Twine(Fixed ? Fixed->getZExtValue() : 0))
                               .str();
  if (Function *Known = M.getFunction(Name))
    return *Known;
  IRBuilder<> B(M.getContext());
  Function &F = *Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy(), B.getPtrTy(), B.getInt64Ty()},
                        false),
      GlobalValue::InternalLinkage, Name, M);
  F.addFnAttr(Attribute::NoInline);
  F.setDoesNotThrow();
  for (const unsigned Index : {0, 1, 2})
    F.addParamAttr(Index, Attribute::NoAlias);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", &F));
  callPrimitive(
      B, flagsOf(Wait) & combine::IsWide ? Primitive::CpuCombineAll64 : Primitive::CpuCombineAll32,
      {F.getArg(0), F.getArg(1), F.getArg(2), Fixed ? cast<Value>(Fixed) : F.getArg(3),
       Wait.getArgOperand(Operator), Wait.getArgOperand(Flags)});
  B.CreateRetVoid();
  return F;
}

/// Emits an exchange of one whole warp as vector code. False if it has no such form.
bool exchangeInRegisters(IRBuilderBase &B, Primitive Kind, Value &Values, Value &Sources,
                         Value &Results) {
  const auto *Table = dyn_cast<GlobalVariable>(&Sources);
  if (Kind == Primitive::CpuShuffle && !Table)
    return false;
  Value *Words = B.CreateLoad(FixedVectorType::get(B.getInt32Ty(), WarpSize), &Values);
  if (Kind == Primitive::CpuShuffle) {
    Value *Lanes = B.CreateAnd(const_cast<Constant *>(Table->getInitializer()), WarpSize - 1);
    Words = B.CreateShuffleVector(Words, PoisonValue::get(Words->getType()), Lanes);
  } else {
    Words = B.CreateVectorSplat(WarpSize, B.CreateBitCast(B.CreateIsNotNull(Words), B.getInt32Ty()));
  }
  B.CreateStore(Words, &Results);
  return true;
}

} // namespace

abi::wait_kind kindOf(const CallInst &Wait) {
  using enum abi::wait_kind;
  const std::optional<Primitive> Called = primitiveOf(Wait);
  if (isWaitOfBlock(Wait))
    return Called == Primitive::SyncGrid ? grid : block;
  return Called == Primitive::SyncWarp ? warp : Called == Primitive::CpuShuffle ? shuffle : ballot;
}

bool isWaitOfBlock(const CallInst &Wait) {
  return has(primitiveOf(Wait), trait::WaitsForBlock) || (flagsOf(Wait) & combine::OfBlock);
}

void performWait(IRBuilderBase &B, CallInst &Wait, Value &Present, Value &Threads,
                 function_ref<Value *(Value *)> ArrayOf) {
  const std::optional<Primitive> Kind = primitiveOf(Wait);
  const auto Operand = [&](unsigned Index) {
    Value *Variable = Wait.getArgOperand(Index);
    return isa<Constant>(Variable) ? Variable : ArrayOf(Variable);
  };
  const bool IsWholeWarp = isa<ConstantPointerNull>(Present) && &Threads == B.getInt64(WarpSize);
  if (Kind == Primitive::SyncGrid)
    callPrimitive(B, Primitive::CpuSyncBlocks);
  else if (Kind == Primitive::CpuCombine)
    B.CreateCall(&combinerFor(Wait, Threads),
                 {Operand(Given), Operand(Result), &Present, &Threads});
  else if ((Kind == Primitive::CpuShuffle || Kind == Primitive::CpuBallot) &&
 !(IsWholeWarp && exchangeInRegisters(B, *Kind, *Operand(0), *Operand(1), *Operand(2))))
    callPrimitive(
        B, Kind == Primitive::CpuShuffle ? Primitive::CpuShuffleAll : Primitive::CpuBallotAll,
        {Operand(0), Operand(1), Operand(2), &Present, &Threads});
}

Constant *tableOfWaits(ArrayRef<CallInst *> Waits) {
  SmallVector<uint64_t> Words;
  for (const CallInst *Wait : Waits) {
    uint64_t Kin = 0;
    for (const auto &[Number, Other] : enumerate(Waits))
      if (!isWaitOfBlock(*Wait) && primitiveOf(*Other) == primitiveOf(*Wait) &&
          flagsOf(*Other) == flagsOf(*Wait))
        Kin |= uint64_t{1} << Number;
    append_values(Words, Kin, to_underlying(kindOf(*Wait)));
  }
  Module &M = *Waits.front()->getModule();
  Constant *Table = ConstantDataArray::get(M.getContext(), Words);
  return new GlobalVariable(M, Table->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
                            Table, "kcc.waits");
}

} // namespace kcc::detail
