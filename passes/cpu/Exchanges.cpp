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

Value *loadWarp(IRBuilderBase &B, Value *Array) {
  return B.CreateLoad(FixedVectorType::get(B.getInt32Ty(), WarpSize), Array);
}

/// The sources of most shuffles turn out constant, and the values then stay in registers.
Value *shuffleWholeWarp(IRBuilderBase &B, Value *Values, Value *Sources) {
  Function &F = *B.GetInsertBlock()->getParent();
  const auto NewBlock = [&] { return BasicBlock::Create(B.getContext(), "shuffle", &F); };
  BasicBlock *Known = NewBlock(), *Unknown = NewBlock(), *After = NewBlock();
  B.CreateCondBr(B.CreateIntrinsic(Intrinsic::is_constant, Sources->getType(), Sources), Known,
                 Unknown);
  B.SetInsertPoint(Known);
  Value *Lanes = B.CreateAnd(Sources, WarpSize - 1), *Moved = PoisonValue::get(Values->getType());
  for (const unsigned Lane : seq(WarpSize))
    Moved = B.CreateInsertElement(
        Moved, B.CreateExtractElement(Values, B.CreateExtractElement(Lanes, Lane)), Lane);
  B.CreateBr(After);

  B.SetInsertPoint(Unknown);
  IRBuilder<> AtEntry(&F.getEntryBlock().front());
  Value *Arrays[3];
  std::ranges::generate(Arrays, [&] { return AtEntry.CreateAlloca(Values->getType()); });
  B.CreateStore(Values, Arrays[0]);
  B.CreateStore(Sources, Arrays[1]);
  callPrimitive(B, Primitive::CpuShuffleAll,
                {Arrays[0], Arrays[1], Arrays[2], ConstantPointerNull::get(B.getPtrTy()),
                 B.getInt64(WarpSize)});
  Value *Fetched = loadWarp(B, Arrays[2]);
  B.SetInsertPoint(B.CreateBr(After)->getSuccessor(0));
  PHINode *Result = B.CreatePHI(Values->getType(), 2);
  Result->addIncoming(Moved, Known);
  Result->addIncoming(Fetched, Unknown);
  return Result;
}

Value *voteInWholeWarp(IRBuilderBase &B, Value *Votes) {
  return B.CreateVectorSplat(WarpSize, B.CreateBitCast(B.CreateIsNotNull(Votes), B.getInt32Ty()));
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
  const bool IsWholeWarp = isa<ConstantPointerNull>(Present) && &Threads == B.getInt64(WarpSize);
  if (Kind == Primitive::SyncGrid)
    callPrimitive(B, Primitive::CpuSyncBlocks);
  else if (Kind == Primitive::CpuCombine)
    B.CreateCall(&combinerFor(Wait, Threads),
                 {Operand(Given), Operand(Result), &Present, &Threads});
  else if (Kind == Primitive::CpuBallot && IsWholeWarp)
    B.CreateStore(voteInWholeWarp(B, loadWarp(B, Operand(0))), Operand(2));
  else if (Kind == Primitive::CpuShuffle && IsWholeWarp)
    B.CreateStore(shuffleWholeWarp(B, loadWarp(B, Operand(0)), loadWarp(B, Operand(1))),
                  Operand(2));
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
