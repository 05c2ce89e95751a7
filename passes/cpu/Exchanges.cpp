#include "passes/cpu/Exchanges.h"

#include "passes/cpu/VectorExchanges.h"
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

/// Emits the wait for \p Warps whole warps as vector code, or gives false if it has no such form.
bool performInVectors(IRBuilderBase &B, CallInst &Wait, uint64_t Warps,
                      function_ref<Value *(unsigned)> Operand) {
  const std::optional<Primitive> Kind = primitiveOf(Wait);
  const unsigned How = flagsOf(Wait);
  Type *Words = FixedVectorType::get(B.getIntNTy(How & combine::IsWide ? 64 : 32), WarpSize);
  const auto Load = [&](unsigned Index, uint64_t Warp = 0) {
    return B.CreateAlignedLoad(Words, B.CreateConstGEP1_64(Words, Operand(Index), Warp), Align(64));
  };
  const auto Store = [&](Value *Lanes, unsigned Index) {
    B.CreateAlignedStore(Lanes, Operand(Index), Align(64));
    return true;
  };
  if (Kind == Primitive::CpuBallot)
    return Warps == 1 && Store(voteInWarp(B, Load(0)), 2);
  if (Kind == Primitive::CpuShuffle && Warps == 1) {
    Value *Values = Load(0);
    return Store(shuffleInWarp(B, Values, Load(1)), 2);
  }
  if (Kind != Primitive::CpuCombine)
    return false;
  auto &Op = *cast<Function>(Wait.getArgOperand(Operator));
  const bool GivesTotal = (How & combine::OfBlock) && !(How & combine::Scans);
  if (!(Warps == 1 ? hasVectorForm(Op) : GivesTotal && ignoresOrder(Op)))
    return false;
  Value *Lanes = Load(Given);
  for (uint64_t Warp = 1; Warp < Warps; ++Warp)
    Lanes = applyToLanes(B, Op, Lanes, Load(Given, Warp));
  Lanes = How & combine::Scans ? scanInWarp(B, Lanes, Op) : reduceInWarp(B, Lanes, Op);
  if (!GivesTotal)
    return Store(Lanes, Result);
  B.CreateStore(B.CreateExtractElement(Lanes, uint64_t{0}), Operand(Result));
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
  const auto Operand = [&](unsigned Index) { return ArrayOf(Wait.getArgOperand(Index)); };
  if (const auto *Fixed = dyn_cast<ConstantInt>(&Threads);
      Fixed && Fixed->getZExtValue() % WarpSize == 0 && isa<ConstantPointerNull>(Present) &&
      performInVectors(B, Wait, Fixed->getZExtValue() / WarpSize, Operand))
    return;
  if (Kind == Primitive::SyncGrid)
    callPrimitive(B, Primitive::CpuSyncBlocks);
  else if (Kind == Primitive::CpuCombine)
    B.CreateCall(&combinerFor(Wait, Threads),
                 {Operand(Given), Operand(Result), &Present, &Threads});
  else if (Kind == Primitive::CpuShuffle || Kind == Primitive::CpuBallot)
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
