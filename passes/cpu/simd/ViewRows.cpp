#include "passes/cpu/simd/ViewRows.h"

#include "passes/ir/ArgumentBlock.h"
#include "passes/support/Optimiser.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail::simd {

using Strides = SmallSetVector<Value *, 2>;

bool isLastStride(const Value &V, const KernelFacts &Kernel) {
  const std::optional<uint32_t> Offset = blockOffsetOf(V);
  return Offset && V.getType()->isIntegerTy(64) &&
         any_of(Kernel.Memory, [&](const MemoryArgument &A) {
           return A.Layout.kind == abi::memory_kind::view && A.isPlaced() &&
                  Offset == A.Layout.strides_offset + (A.Layout.rank - 1) * sizeof(int64_t);
         });
}

static Strides stridesAlong(const Loop &L, const KernelFacts &Kernel, ScalarEvolution &Evolution) {
  constexpr size_t MostInstructions = 64;
  Strides Found;
  if (L.getNumBlocks() != 1 || L.getHeader()->size() > MostInstructions ||
      !L.isLoopSimplifyForm() || !L.getExitBlock() ||
      any_of(*L.getHeader(), [](const Instruction &I) {
        return isa<CallInst>(I) && cast<CallInst>(I).isConvergent();
      }))
    return Found;
  for (Instruction &I : *L.getHeader())
    for (const unsigned Side : {0, 1}) {
      if (I.getOpcode() != Instruction::Mul || !isLastStride(*I.getOperand(Side), Kernel) ||
          !L.isLoopInvariant(I.getOperand(Side)))
        continue;
      const auto *Column = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(I.getOperand(1 - Side)));
      if (Column && Column->getLoop() == &L && Column->getStepRecurrence(Evolution)->isOne())
        Found.insert(I.getOperand(Side));
    }
  return Found;
}

static void addCopy(const Loop &L, const Strides &Along) {
  BasicBlock *Body = L.getHeader(), *Before = L.getLoopPreheader(), *Exit = L.getExitBlock();
  BasicBlock *ForAny = Before->splitBasicBlock(Before->getTerminator());
  ValueToValueMapTy Copy;
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : {ForAny, Body})
    Copy[Block] = Copies.emplace_back(CloneBasicBlock(Block, Copy, "", Body->getParent()));
  IRBuilder<> B(Before->getTerminator());
  Value *AreOne = B.getTrue();
  for (Value *Stride : Along) {
    Copy[Stride] = B.getInt64(1);
    AreOne = B.CreateAnd(B.CreateICmpEQ(Stride, B.getInt64(1)), AreOne);
  }
  remapInstructionsInBlocks(Copies, Copy);
  B.CreateCondBr(AreOne, Copies.front(), ForAny,
                 MDBuilder(B.getContext()).createLikelyBranchWeights());
  Before->getTerminator()->eraseFromParent();
  for (PHINode &Result : Exit->phis()) {
    Value *Last = Result.getIncomingValueForBlock(Body);
    Result.addIncoming(Copy.count(Last) ? static_cast<Value *>(Copy[Last]) : Last, Copies.back());
  }
}

void copyLoopsAlongViews(Function &Thread, const KernelFacts &Kernel) {
  if (none_of(blockLoadsOf(Thread), [&](LoadInst *Word) { return isLastStride(*Word, Kernel); }))
    return;
  Optimiser Opt;
  Opt.run("loop-simplify,lcssa", Thread);
  FunctionAnalysisManager &Analyses = Opt.functionAnalyses();
  SmallVector<std::pair<const Loop *, Strides>> Found;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(Thread).getLoopsInPreorder())
    if (Strides Along =
            stridesAlong(*L, Kernel, Analyses.getResult<ScalarEvolutionAnalysis>(Thread));
        !Along.empty())
      Found.emplace_back(L, std::move(Along));
  for (const auto &[L, Along] : Found)
    addCopy(*L, Along);
  Analyses.clear();
  Opt.run("instsimplify", Thread);
}

} // namespace kcc::detail::simd
