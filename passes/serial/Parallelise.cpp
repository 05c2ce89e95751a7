#include "passes/serial/Parallelise.h"

#include "passes/common/Access.h"
#include "passes/common/Parameters.h"
#include "passes/ir/Primitives.h"
#include "passes/serial/Copies.h"
#include "passes/serial/ParallelLoop.h"
#include "passes/serial/Prepare.h"
#include "passes/support/Allocas.h"
#include "passes/support/Functions.h"
#include "passes/support/Optimiser.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail::serial {
namespace {

void tidy(Function &F) {
  Optimiser().run(
      "simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce,sroa,"
      "instcombine<no-verify-fixpoint>,simplifycfg",
      F);
}

/// Chooses the parallel loops of one function, and says why each other loop is not.
class Chooser {
public:
  Chooser(const DeviceProgram &Program, const SerialCode &Code, const Options &Opts,
          Arguments Assumed)
      : Program(Program), Code(Code), Opts(Opts) {
    if (Assumed == Arguments::InOrder)
      Hindrance = "its arguments overlap";
    // A grid loop behind a pointer is still dealt, which is right only with one thread.
    if (any_of(calleesOf(Code.Thread),
               [](Function *F) { return primitiveOf(*F) == Primitive::RunLength; }))
      Hindrance = "the kernel reaches a grid loop through a pointer; call its function directly";
    for (const Instruction &I : instructions(Code.Thread))
      if (const auto *Local = dyn_cast<AllocaInst>(&I);
          Local && (!Local->isStaticAlloca() || Local->getAlign() > abi::frame_alignment))
        Hindrance = "the kernel has a variable of unknown size or a very large alignment; declare "
                    "it in a helper that is not inlined";
    for (Loop *L : reverse(Code.Loops))
      visit(*L);
    noteHiddenLoops();
  }

  std::vector<std::unique_ptr<ParallelLoop>> Chosen;
  std::vector<LoopVerdict> Verdicts;
  std::vector<SourcePlace> Promises, InOrder;
  bool DealsOnlyGridLoops = true;

private:
  bool isPromised(const Loop *L) const { return promiseOf(*L, Code.Evolution).isIndependent(); }

  /// Gives whether the loop is parallel, or holds one that is.
  bool visit(Loop &L) {
    const bool IsShort = isShort(L, Code.Evolution), HasWord = isPromised(&L);
    const bool HoldsWord =
        !HasWord && any_of(L.getLoopsInPreorder(), [&](Loop *Inner) { return isPromised(Inner); });
    std::string Cause = HoldsWord             ? "it holds a grid or OpenMP loop"
                        : IsShort && !HasWord ? "it is short"
                                              : attempt(L);
    if (Cause.empty())
      return true;
    const size_t Position = Verdicts.size();
    const bool IsListed = note(L, false, Cause);
    bool HoldsParallel = false;
    for (Loop *Inner : L)
      HoldsParallel |= visit(*Inner);
    if (IsListed)
      Verdicts[Position].Warns =
          !HoldsParallel && !IsShort && !HoldsWord && (HasWord || concernsUser(L));

    // A few threads are better than one for long iterations.
    constexpr double MuchWork = 4096;
    const size_t Listed = Verdicts.size();
    if (IsShort && !HasWord && !HoldsWord && !HoldsParallel && iterationsIn(L) >= MuchWork &&
        attempt(L).empty()) {
      Verdicts.erase(Verdicts.begin() + Position, Verdicts.begin() + Listed);
      return true;
    }
    return HoldsParallel;
  }

  /// A library's loop does if it walks an argument, as std::accumulate would, and not if it only
  /// computes, as std::gcd does.
  bool concernsUser(const Loop &L) const {
    const DILocation *Start = L.getStartLoc();
    return (Start && Program.userFileOf(*Start->getScope())) ||
           any_of(L.blocks(), [&](const BasicBlock *Block) {
             return any_of(*Block, [&](const Instruction &I) {
               const Value *Address = getLoadStorePointerOperand(&I);
               return Address && Code.Pointers.of(*Address).Arguments.any();
             });
           });
  }

  /// Gives the obstacle, if there is one.
  std::string attempt(Loop &L) {
    if (!Hindrance.empty())
      return Hindrance;
    auto Found = ParallelLoop::attempt(Code, L, Opts.Math == MathProfile::Fast);
    if (!Found)
      return toString(Found.takeError());
    accept(L, std::move(*Found));
    return "";
  }

  /// Of the innermost loops together, at most.
  double iterationsIn(const Loop &L) const {
    double Inside = 0;
    for (const Loop *Inner : L)
      Inside += iterationsIn(*Inner);
    const unsigned Own = Code.Evolution.getSmallConstantMaxTripCount(&L);
    return (Own == 0 ? std::numeric_limits<double>::infinity() : Own) * std::max(Inside, 1.0);
  }

  void accept(Loop &L, std::unique_ptr<ParallelLoop> Found) {
    DealsOnlyGridLoops &=
        Found->isGridLoop() && !Found->hasReductions() && !Found->hasOwnInductions();
    for (Loop *Inner : L.getLoopsInPreorder()) {
      const bool IsDealt =
          any_of(Found->nest(), [&](const CountedLoop &C) { return C.L == Inner; });
      note(*Inner, IsDealt,
           !IsDealt             ? "it lies inside a parallel loop"
           : Found->isGuarded() ? "a test at run time decides"
                                : "");
    }
    if (const Promise Given = promiseOf(L, Code.Evolution); Given.isIndependent())
      Promises.push_back(Program.placeOf(*Given.Marker));
    for (const Cell &C : Found->cells())
      for (const Instruction *Access : C.Accesses)
        InOrder.push_back(Program.placeOf(*Access));
    Chosen.push_back(std::move(Found));
  }

  /// Leaves out the loops of kcc's device libraries, which have no line of their own.
  bool note(const Loop &L, bool IsParallel, StringRef Reason) {
    const Promise Given = promiseOf(L, Code.Evolution);
    DealsOnlyGridLoops &= IsParallel || Given.Given != Word::Grid;
    if (Given.Marker && !IsParallel)
      InOrder.push_back(Program.placeOf(*Given.Marker));
    const MDNode *Hints = L.getLoopID();
    if (!IsParallel && !Given.Condition && Hints && none_of(Hints->operands(), IsaPred<DILocation>))
      return false;
    Verdicts.push_back({Program.placeOf(L.getStartLoc()), IsParallel, Reason.str()});
    return true;
  }

  void noteHiddenLoops() {
    const FunctionSet Reached = calleesOf(Code.Thread);
    for (Function *F : drop_begin(Reached))
      for (const Instruction &I : instructions(*F))
        if (primitiveOf(I) == Primitive::LoopStep || primitiveOf(I) == Primitive::RunLength) {
          DealsOnlyGridLoops = false;
          Verdicts.push_back({Program.userPlaceOf(I), false,
                              "its function is recursive, very large or called through a pointer; "
                              "move the loop into the kernel",
                              Chosen.empty()});
        }
  }

  const DeviceProgram &Program;
  const SerialCode &Code;
  const Options &Opts;
  std::string Hindrance;
};

/// Whether all threads can run the serial code, in any order with one another's iterations.
class DirectTest {
public:
  DirectTest(const SerialCode &Code, ArrayRef<std::unique_ptr<ParallelLoop>> Chosen)
      : Code(Code), Chosen(Chosen) {}

  bool holds() {
    return all_of(Chosen, [&](const auto &P) { return P->standsAlone() && runsAlone(*P); }) &&
           all_of(Code.Thread, [&](BasicBlock &Block) {
             return !isSerial(Block) ||
                    all_of(Block, [&](Instruction &I) { return isHarmless(I); });
           });
  }

  bool ReliesOnDisjointArguments = false;

private:
  bool runsAlone(const ParallelLoop &P) const {
    const Loop &L = *P.nest().front().L;
    const BasicBlock *After =
        P.nest().front().Exit->getSuccessor(P.nest().front().exitsIfTrue() ? 0 : 1);
    return L.isOutermost() && none_of(Chosen, [&](const auto &Other) {
             return isPotentiallyReachable(After, Other->nest().front().L->getHeader());
           });
  }

  bool isSerial(const BasicBlock &Block) const {
    return none_of(Chosen, [&](const auto &P) {
      return P->nest().front().L->contains(&Block) && !P->leavesBehind(Block);
    });
  }

  bool mayRead(Value &Address) {
    const Provenance Source = Code.Pointers.of(Address);
    if (isa<AllocaInst, Argument>(getUnderlyingObject(&Address, 0)))
      return true;
    for (const unsigned Index : Source.Arguments.set_bits())
      if (abi::may_write(Code.Kernel.Memory[Index].Layout.use) || !Code.HasDisjointArguments)
        return false;
    ReliesOnDisjointArguments |= Source.Arguments.any();
    return !Source.isUnknown();
  }

  bool mayWrite(Value &Address) const {
    return isa<AllocaInst>(getUnderlyingObject(&Address, 0)) ||
           Code.Pointers.of(Address).isOnlyIn(Places::Local);
  }

  bool isHarmless(Instruction &I) {
    if (!I.mayReadOrWriteMemory() || isOnlyAHint(I) || has(primitiveOf(I), trait::Ends))
      return true;
    if (I.isAtomic() || I.isVolatile())
      return false;
    if (isa<LoadInst, StoreInst>(I))
      return isa<LoadInst>(I) ? mayRead(*I.getOperand(0)) : mayWrite(*I.getOperand(1));
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && Call->onlyAccessesArgMemory() && all_of(Call->args(), [&](const Use &Actual) {
             return !Actual->getType()->isPointerTy() ||
                    (Call->onlyReadsMemory(Actual.getOperandNo()) ? mayRead(*Actual)
                                                                  : mayWrite(*Actual));
           });
  }

  const SerialCode &Code;
  const ArrayRef<std::unique_ptr<ParallelLoop>> Chosen;
};

SmallVector<CallInst *> callsIn(Function &F, Primitive P) {
  SmallVector<CallInst *> Calls = callsOf(*F.getParent(), P);
  erase_if(Calls, [&](CallInst *Call) { return Call->getFunction() != &F; });
  return Calls;
}

/// Each thread runs the loop's kernel itself, with a frame of its own.
void inlineLoops(Function &Thread, ArrayRef<KernelFacts> Loops, uint64_t FrameBytes) {
  for (CallInst *Run : callsIn(Thread, Primitive::RunLoop)) {
    const uint64_t Index = cast<ConstantInt>(Run->getArgOperand(0))->getZExtValue();
    InlineFunctionInfo Info;
    InlineFunction(*IRBuilder<>(Run).CreateCall(Thread.getParent()->getFunction(Loops[Index].Entry),
                                                Thread.getArg(0)),
                   Info);
    Run->eraseFromParent();
  }
  for (const KernelFacts &Loop : Loops)
    Thread.getParent()->getFunction(Loop.Entry)->eraseFromParent();
  IRBuilder<> B(&Thread.getEntryBlock().front());
  AllocaInst *Frame = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), FrameBytes));
  Frame->setAlignment(Align(abi::frame_alignment));
  for (CallInst *Query : callsIn(Thread, Primitive::Frame)) {
    Query->replaceAllUsesWith(Frame);
    Query->eraseFromParent();
  }
}

/// Other threads cannot see the variables of a GPU's thread. Gives the frame's new size.
uint64_t moveEscapingLocalsToFrame(Function &Thread, uint64_t FrameBytes) {
  IRBuilder<> B(Thread.getContext());
  for (Instruction &I : make_early_inc_range(Thread.getEntryBlock())) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!Local || !PointerMayBeCaptured(Local, /*ReturnCaptures=*/true))
      continue;
    eraseLifetimeMarkers(*Local);
    const uint64_t Offset = alignTo(FrameBytes, Local->getAlign());
    FrameBytes =
        Offset + Local->getAllocationSize(Thread.getDataLayout()).value_or(TypeSize::getZero());
    B.SetInsertPointPastAllocas(&Thread);
    Local->replaceAllUsesWith(
        B.CreatePtrAdd(callPrimitive(B, Primitive::Frame), B.getInt64(Offset)));
    Local->eraseFromParent();
  }
  return FrameBytes;
}

KernelFacts factsOf(const ParallelLoop &Loop, const KernelFacts &Kernel, const Options &Opts) {
  KernelFacts Facts{.Name = Kernel.Name,
                    .Entry = Loop.kernel().getName().str(),
                    .Parameters = Kernel.Parameters,
                    .Memory = Kernel.Memory,
                    .ArgumentBytes = Kernel.ArgumentBytes,
                    .Flags = abi::has_grid_loop,
                    .Role = KernelRole::Loop,
                    .SharedOffsets = Kernel.SharedOffsets,
                    .PartialBytes = Loop.partialBytes()};
  if (Loop.HasHeavyIterations)
    Facts.Flags |= abi::uneven_work;
  if (Opts.Math == MathProfile::Uniform && Loop.DependsOnGrouping) {
    Facts.Flags |= abi::uniform_shape;
    Facts.CpuRunLength = 1; // As on a GPU.
  }
  return Facts;
}

/// LLVM's analyses of a function, for as long as its branches stay as they are.
struct Analyses {
  Analyses(Function &Thread, const KernelFacts &Kernel, ArrayRef<OwnCopy> OwnCopies,
           bool IsDisjoint)
      : Pointers(Thread, Kernel),
        Code{Thread,
             Kernel,
             Opt.functionAnalyses().getResult<DominatorTreeAnalysis>(Thread),
             Opt.functionAnalyses().getResult<LoopAnalysis>(Thread),
             Opt.functionAnalyses().getResult<ScalarEvolutionAnalysis>(Thread),
             Pointers,
             OwnCopies,
             IsDisjoint} {}

  Optimiser Opt;
  const ProvenanceAnalysis Pointers;
  const SerialCode Code;
};

} // namespace

Parallelised parallelise(const DeviceProgram &Program, KernelFacts &Kernel, const Options &Opts,
                         Arguments Assumed) {
  const bool HasDisjointArguments = Assumed == Arguments::Disjoint;
  Function &Thread = Program.threadFunction(Kernel);
  Optimiser().run("loop-simplify", Thread);
  const std::vector<OwnCopy> OwnCopies = takeOwnCopies(Thread);
  describeAccess(Thread, Kernel);
  Parallelised Result;
  Result.ReliesOnDisjointArguments =
      hoistInvariants(Analyses(Thread, Kernel, OwnCopies, HasDisjointArguments).Code);
  {
    const Analyses Known(Thread, Kernel, OwnCopies, HasDisjointArguments);
    Chooser Loops(Program, Known.Code, Opts, Assumed);
    Kernel.Loops = Loops.Verdicts;
    Kernel.Promises = Loops.Promises;
    Kernel.InOrder = Loops.InOrder;
    Result.DealsOnlyGridLoops = Loops.DealsOnlyGridLoops;
    if (!Loops.Chosen.empty()) {
      DirectTest Test(Known.Code, Loops.Chosen);
      Result.Is = Test.holds() ? Parallelised::Direct : Parallelised::Phased;
      Result.ReliesOnDisjointArguments |=
          Result.Is == Parallelised::Direct && Test.ReliesOnDisjointArguments;
    }
    for (const auto &[Index, Loop] : enumerate(Loops.Chosen)) {
      Result.ReliesOnDisjointArguments |= Loop->reliesOnDisjointArguments();
      Loop->kernel().setName(Kernel.Entry + "_loop" + Twine(Index));
      Result.Loops.push_back(factsOf(*Loop, Kernel, Opts));
      Kernel.FrameBytes = std::max(Kernel.FrameBytes, Loop->frameBytes());
      Kernel.PartialBytes = std::max(Kernel.PartialBytes, Loop->partialBytes());
      Loop->install(Index);
    }
  }

  eraseSerialMarkers(Thread);
  Kernel.Flags &= ~(abi::has_grid_loop | abi::uniform_shape);
  Kernel.CpuRunLength = 0;
  for (const KernelFacts &Loop : Result.Loops)
    tidy(Program.threadFunction(Loop));
  if (Result.Is == Parallelised::Direct) {
    inlineLoops(Thread, std::exchange(Result.Loops, {}), std::exchange(Kernel.FrameBytes, 0));
    Kernel.Flags |= abi::has_grid_loop;
  }
  if (Result.Is != Parallelised::OneThread)
    tidy(Thread);
  if (Result.Is == Parallelised::Phased) {
    Kernel.FrameBytes = moveEscapingLocalsToFrame(Thread, Kernel.FrameBytes);
    Kernel.Flags |= abi::phased;
    for (const KernelFacts &Loop : Result.Loops)
      Kernel.Flags |= Loop.Flags & (abi::uniform_shape | abi::uneven_work);
  }
  readParametersInPlace(Thread);
  return Result;
}

} // namespace kcc::detail::serial
