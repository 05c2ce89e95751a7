#include "passes/cpu/simd/Vectorise.h"

#include "passes/cpu/LoopHints.h"
#include "passes/cpu/simd/Estimate.h"
#include "passes/cpu/simd/Method.h"
#include "passes/cpu/simd/WidenLoop.h"
#include "passes/device/Utilities.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <list>

using namespace llvm;

namespace kcc::detail::simd {
namespace {

constexpr unsigned FewLanes = 8;
/// Twice the lanes hide more latency, as long as the registers last.
constexpr unsigned MostRegistersToDouble = 6;
constexpr uint64_t MaxPrivateBytes = 16 * 1024;
constexpr unsigned MaxBlocks = 1000;

uint64_t paddedSize(const AllocaInst &Variable) {
  return alignTo(Variable.getAllocationSize(Variable.getDataLayout()).value_or(TypeSize::getZero()),
                 Variable.getAlign());
}

SmallVector<Instruction *> callsIn(const Loop &L, StringRef Name) {
  SmallVector<Instruction *> Calls;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (calleeName(I) == Name)
        Calls.push_back(&I);
  return Calls;
}

/// One loop over the threads of a block's row.
class ThreadLoop {
public:
  ThreadLoop(Loop &Threads, CallInst &Enter, const KernelDescription &Kernel)
      : Threads(Threads), Enter(Enter), Index(*cast<PHINode>(Enter.getArgOperand(0))),
        Latch(*cast<BranchInst>(Threads.getLoopLatch()->getTerminator())),
        Extent(*cast<ICmpInst>(Latch.getCondition())->getOperand(1)),
        IsDealt(Kernel.CpuRunLength == 0 && (!callsIn(Threads, "kcc_device_gang_rank").empty() ||
                                             !callsIn(Threads, "kcc_device_gang_lane").empty() ||
                                             !callsIn(Threads, "kcc_device_gang_size").empty())) {}

  /// Returns why lanes cannot run the loop, or an empty string.
  StringRef analyse(ArrayRef<AllocaInst *> Private, const KernelDescription &Kernel,
                    FunctionAnalysisManager &Analyses) {
    Function &F = *Enter.getFunction();
    auto &Loops = Analyses.getResult<LoopAnalysis>(F);
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    if (isa<Constant>(Extent) && !divides(FewLanes))
      return "its fixed_block is no multiple of 8 wide";
    if (Threads.getNumBlocks() > MaxBlocks)
      return "it has too many branches";
    LoopBlocksRPO Order(&Threads);
    Order.perform(&Loops);
    if (containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
      return "a loop has more than one entry";
    if (addOwnAddresses(Private) > MaxPrivateBytes)
      return "its local arrays are too large";
    for (Loop *Inner : to_vector(Threads.getSubLoops()))
      simplifyLoop(Inner, &Dominators, &Loops, &Evolution, nullptr, nullptr, false);
    formLCSSARecursively(Threads, Dominators, &Loops, &Evolution);

    DenseMap<const Value *, Shape> Seeds{{&Index, {1, false, true}}};
    for (const GetElementPtrInst *Own : OwnAddresses)
      Seeds[Own] = {paddedSize(*cast<AllocaInst>(Own->getPointerOperand()))};
    Control = std::make_unique<Flow>(Threads, Loops);
    Known = std::make_unique<Shapes>(*Control, Kernel, Seeds);
    const StringRef Obstacle = findObstacle(*Control, *Known);
    if (Obstacle.empty())
      Cost = estimate(*Control, *Known, Evolution);
    return Obstacle;
  }

  /// LLVM unrolls a plain loop further, and ends it early at a guard. But it would unroll the loop
  /// over a short row before it could vectorise it.
  bool suitsLlvm(const KernelDescription &Kernel) const {
    constexpr uint32_t ShortRow = 64;
    return Threads.isInnermost() && Threads.getExitingBlock() && !Cost.Guesses &&
           (Kernel.FixedBlock[0] == 0 || Kernel.FixedBlock[0] > ShortRow);
  }

  unsigned bestWidth() const {
    const bool Fits = isa<Constant>(Extent) ? divides(MaxLanes) : IsDealt;
    return Fits && Cost.Registers <= MostRegistersToDouble ? MaxLanes : FewLanes;
  }

  void addGangLoop(unsigned Width, SmallVectorImpl<AllocaInst *> &Variables) {
    BasicBlock *Header = Threads.getHeader(), *Before = Threads.getLoopPreheader();
    Gang G(*Known, Width, Enter);
    IRBuilder<> &B = G.B;
    B.SetInsertPoint(Before->getTerminator());
    B.SetCurrentDebugLocation(Enter.getDebugLoc());
    Value *End = B.CreateAnd(&Extent, ~(Width - 1));
    Value *Runs = IsDealt
                      ? B.CreateICmpEQ(callLibrary(B, "kcc_device_gang_size", {}, B.getInt32Ty()),
                                       B.getInt32(Width))
                      : B.CreateAnd(askHasLanes(B), B.CreateIsNotNull(End));
    BasicBlock *Gangs = G.newBlock("gangs");
    B.CreateCondBr(Runs, Gangs, Header);
    Before->getTerminator()->eraseFromParent();

    B.SetInsertPoint(Gangs);
    PHINode *First = B.CreatePHI(B.getInt32Ty(), 2, "first");
    First->addIncoming(B.getInt32(0), Before);
    append_range(Variables, widenLoopBody(G, Threads, *Control, defineSeeds(G, *First)));
    Value *Next = B.CreateAdd(First, B.getInt32(Width), "", /*HasNUW=*/true, /*HasNSW=*/true);
    First->addIncoming(Next, B.GetInsertBlock());
    BasicBlock *Rest = G.newBlock("rest");
    BranchInst *Again = B.CreateCondBr(B.CreateICmpULT(Next, End), Gangs, Rest);
    if (!isa<Constant>(End))
      keepAsItIs(*Again);

    B.SetInsertPoint(Rest);
    B.CreateCondBr(IsDealt ? B.getFalse() : B.CreateICmpULT(End, &Extent), Header,
                   Latch.getSuccessor(1));
    Index.addIncoming(End, Rest);
    if (IsDealt)
      assumeNoGangs();
  }

  Loop &Threads;
  CallInst &Enter;
  PHINode &Index;
  BranchInst &Latch;
  Value &Extent;
  /// It takes part in a grid loop, and so must agree with the kernel's others on the gang.
  const bool IsDealt;
  Estimate Cost;

private:
  bool divides(unsigned Width) const {
    return cast<ConstantInt>(Extent).getZExtValue() % Width == 0;
  }

  /// Has the body, and the failures that it leads to, reach each private variable through an
  /// instruction in the loop, which can then differ by lane. Returns the bytes of those.
  uint64_t addOwnAddresses(ArrayRef<AllocaInst *> Private) {
    SetVector<const BasicBlock *> Body;
    Body.insert(Threads.getHeader());
    for (size_t Next = 0; Next < Body.size(); ++Next)
      if (Body[Next] != Latch.getParent())
        Body.insert_range(successors(Body[Next]));
    const auto IsInBody = [&](const Use &U) {
      const auto &User = *cast<Instruction>(U.getUser());
      return Body.contains(User.getParent()) && !User.isLifetimeStartOrEnd();
    };
    uint64_t Bytes = 0;
    IRBuilder<> B(&Enter);
    for (AllocaInst *Variable : Private) {
      if (none_of(Variable->uses(), IsInBody))
        continue;
      auto *Own =
          GetElementPtrInst::Create(B.getInt8Ty(), PoisonValue::get(B.getPtrTy()), B.getInt64(0));
      Variable->replaceUsesWithIf(Own, IsInBody);
      Own->setOperand(0, Variable);
      OwnAddresses.push_back(B.Insert(Own));
      Bytes += paddedSize(*Variable);
    }
    return Bytes;
  }

  SmallVector<const Value *> defineSeeds(Gang &G, Value &First) const {
    SmallVector<const Value *> Seeds{&Index};
    G.define(Index, {&First});
    for (const GetElementPtrInst *Own : OwnAddresses) {
      const auto &Variable = *cast<AllocaInst>(Own->getPointerOperand());
      AllocaInst *All = G.newLocal(ArrayType::get(G.B.getInt8Ty(), paddedSize(Variable) * G.Width));
      All->setAlignment(Variable.getAlign());
      G.define(*Own, {All});
      Seeds.push_back(Own);
    }
    return Seeds;
  }

  /// The scalar loop now runs only where gangs have one thread.
  void assumeNoGangs() {
    for (const auto &[Name, Answer] :
         {std::pair("kcc_device_gang_size", 1), {"kcc_device_gang_lane", 0}})
      for (Instruction *Call : callsIn(Threads, Name)) {
        Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
        Call->eraseFromParent();
      }
  }

  SmallVector<GetElementPtrInst *> OwnAddresses;
  std::unique_ptr<Flow> Control;
  std::unique_ptr<Shapes> Known;
};

std::list<ThreadLoop> findThreadLoops(const LoopInfo &Loops, const KernelDescription &Kernel) {
  std::list<ThreadLoop> Found;
  for (Loop *L : Loops.getLoopsInPreorder())
    for (Instruction &I : *L->getHeader())
      if (calleeName(I) == "kcc_cpu_enter_thread" && !hasDisableAllTransformsHint(L))
        Found.emplace_back(*L, cast<CallInst>(I), Kernel);
  return Found;
}

} // namespace

Value *askHasLanes(IRBuilderBase &B) {
  CallInst *Query = callLibrary(B, HasLanesQuery, {}, B.getInt1Ty());
  declareQuery(*Query->getCalledFunction());
  Query->getCalledFunction()->setSpeculatable();
  return Query;
}

void vectoriseThreadLoops(Function &Block, ArrayRef<AllocaInst *> Private,
                          KernelDescription &Kernel, SimdPolicy Policy) {
  Optimiser Opt;
  FunctionAnalysisManager &Analyses = Opt.functionAnalyses();
  std::list<ThreadLoop> Loops = findThreadLoops(Analyses.getResult<LoopAnalysis>(Block), Kernel);
  const auto Refuses = [&](StringRef Obstacle, const Estimate &Cost) {
    if (Obstacle.empty() && Policy != SimdPolicy::Always && !Cost.favoursLanes())
      Obstacle = "scattered accesses or scalar operations would make lanes no faster";
    if (Kernel.CpuLanesObstacle.empty())
      Kernel.CpuLanesObstacle = Obstacle;
    return !Obstacle.empty();
  };

  Estimate OfDealt;
  StringRef DealtObstacle;
  unsigned GangSize = MaxLanes;
  Loops.remove_if([&](ThreadLoop &L) {
    const StringRef Obstacle = L.analyse(Private, Kernel, Analyses);
    if (getenv("KCC_SIMD_DEBUG"))
      errs() << Kernel.Name << ": " << Obstacle << " scalar " << L.Cost.Scalar << " lanes "
             << L.Cost.Lanes << " regs " << L.Cost.Registers << " dealt " << L.IsDealt << "\n";
    if (!L.IsDealt)
      return (Policy != SimdPolicy::Always && L.suitsLlvm(Kernel)) || Refuses(Obstacle, L.Cost);
    DealtObstacle = Obstacle.empty() ? DealtObstacle : Obstacle;
    OfDealt.Scalar += L.Cost.Scalar;
    OfDealt.Lanes += L.Cost.Lanes;
    GangSize = std::min(GangSize, L.bestWidth());
    return false;
  });
  if (any_of(Loops, std::mem_fn(&ThreadLoop::IsDealt))) {
    if (Refuses(DealtObstacle, OfDealt)) {
      Loops.remove_if(std::mem_fn(&ThreadLoop::IsDealt));
    } else {
      Kernel.CpuGangSize = GangSize;
      Kernel.Flags |= abi::runs_gangs;
    }
  }

  SmallVector<AllocaInst *> Variables;
  for (ThreadLoop &L : Loops) {
    const unsigned Width = L.IsDealt ? GangSize : L.bestWidth();
    L.addGangLoop(Width, Variables);
    Kernel.CpuLanes = std::max(Kernel.CpuLanes, Width);
  }
  DominatorTree Dominators(Block);
  PromoteMemToReg(Variables, Dominators);
  if (getenv("KCC_SIMD_DUMP"))
    errs() << Block;
}

} // namespace kcc::detail::simd
