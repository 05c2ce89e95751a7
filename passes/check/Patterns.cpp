#include "passes/check/Patterns.h"

#include "passes/check/Accesses.h"
#include "passes/check/Hints.h"
#include "passes/check/Phases.h"
#include "passes/common/ElementFormulas.h"
#include "passes/ir/ArgumentBlock.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace kcc::detail {
namespace {

SmallVector<CallInst *> callsIn(Function &F, Primitive Callee) {
  return filter_to_vector(callsOf(*F.getParent(), Callee),
                          [&](const CallInst *Call) { return Call->getFunction() == &F; });
}

struct Sorted {
  SmallVector<Access> Shared;
  MapVector<const MemoryArgument *, SmallVector<Access>> ByArgument;
};

/// Nothing unless the memory of each of the kernel's accesses is known.
std::optional<Sorted> sortAccesses(Function &Thread, const ObjectFinder &Objects) {
  if (any_of(drop_begin(calleesOf(Thread)), [](Function *Helper) {
        return any_of(instructions(*Helper), [](const Instruction &I) {
          const std::optional<Primitive> Called = primitiveOf(I);
          return Called == Primitive::Access || Called == Primitive::WatchAccess ||
                 Called == Primitive::GridContinues || has(Called, trait::Waits);
        });
      }))
    return std::nullopt;
  Sorted Found;
  for (CallInst *Marker : callsIn(Thread, Primitive::Access)) {
    const SmallVector<Object> Targets = Objects.behind(*Access{Marker}.address());
    if (all_of(Targets, std::mem_fn(&Object::isShared)))
      Found.Shared.push_back({Marker});
    else if (Targets.size() == 1 && Targets.front().Argument)
      Found.ByArgument[Targets.front().Argument].push_back({Marker});
    else
      return std::nullopt;
  }
  return Found;
}

bool mayTellBlocksApart(const Instruction &I) {
  if (const std::optional<Primitive> Called = primitiveOf(I))
    return !I.getType()->isVoidTy() && Called != Primitive::ThreadIdx &&
           !has(Called, trait::GivesShape | trait::GivesShared) &&
           Called != Primitive::DynamicSharedBytes;
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return entersDefinition(*Call) || (!I.getType()->isVoidTy() && I.mayReadFromMemory());
  return I.mayReadFromMemory() && !blockOffsetOf(I);
}

bool isAlikeInBlocks(Function &Thread, ArrayRef<Access> Shared) {
  if (!callsIn(Thread, Primitive::GridContinues).empty() || mayOrderByAtomics(Thread))
    return false;
  const GoalFlow Flow(Thread);
  Divergence ByBlock(Flow, {});
  for (const Instruction &I : instructions(Thread))
    if (mayTellBlocksApart(I))
      ByBlock.addSeed(I);
  return none_of(Shared, [&](Access Marked) { return ByBlock.varies(*Marked.Marker); }) &&
         none_of(instructions(Thread), [&](const Instruction &I) {
           return has(primitiveOf(I), trait::Waits) && ByBlock.isGuarded(*I.getParent());
         });
}

/// The kernel's only grid loop, which each thread runs once.
class OnlyLoop {
public:
  explicit OnlyLoop(Function &Thread) : Formulas(Thread), Loops(Formulas.dominators()) {
    const SmallVector<CallInst *> Tests = callsIn(Thread, Primitive::GridContinues),
                                  Starts = callsIn(Thread, Primitive::GridIteration);
    const Loop *Dealing = Tests.size() == 1 ? Loops.getLoopFor(Tests[0]->getParent()) : nullptr;
    ReversePostOrderTraversal<const Function *> Order(&Thread);
    if (Dealing && Dealing->isOutermost() && Starts.size() == 1 && Dealing->contains(Starts[0]) &&
        !containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
      Iteration = Starts[0];
  }

  bool keepsToOwnElements(const MemoryArgument &Argument, ArrayRef<Access> Accesses) {
    const abi::memory_argument &Layout = Argument.Layout;
    const unsigned Rank = Layout.kind == abi::memory_kind::view ? Layout.rank : 1;
    if (!Iteration || !match(Iteration->getArgOperand(0), PatternMatch::m_SpecificInt(Rank)) ||
        !Argument.isPlaced() || !Argument.Derived.empty())
      return false;
    SmallVector<unsigned> Axes = to_vector(seq(Rank));
    do
      if (all_of(Accesses, [&](Access Marked) { return isInOwnElement(Marked, Layout, Axes); }))
        return true;
    while (std::ranges::next_permutation(Axes).found);
    return false;
  }

private:
  bool isInOwnElement(Access Marked, const abi::memory_argument &Layout, ArrayRef<unsigned> Axes) {
    const auto *Bytes = dyn_cast<ConstantInt>(Marked.bytes());
    if (!Bytes || !Formulas.dominators().dominates(Iteration, Marked.Marker) ||
        !Loops.getLoopFor(Iteration->getParent())->contains(Marked.Marker))
      return false;
    const auto IndexAlong = [&](unsigned Axis) {
      return Iteration->getArgOperand(Iteration->arg_size() - Axes.size() + Axis);
    };
    const SCEV *Element = Formulas.elementOf(Layout, map_to_vector(Axes, IndexAlong));
    const std::optional<uint64_t> Offset =
        Element ? Formulas.offsetIn(Element, Marked.address()) : std::nullopt;
    return Offset && *Offset < Layout.element_size &&
           Bytes->getZExtValue() <= Layout.element_size - *Offset;
  }

  ElementFormulas Formulas;
  const LoopInfo Loops;
  const CallInst *Iteration = nullptr; ///< Null if the kernel has no such loop.
};

} // namespace

DenseMap<const Instruction *, uint32_t> findPatterns(Function &Thread, const KernelFacts &Kernel,
                                                     const ObjectFinder &Objects,
                                                     const Divergence &ByThread) {
  DenseMap<const Instruction *, uint32_t> Hints;
  for (const Instruction *Marker : findQuietAccesses(Thread, Objects))
    Hints[Marker] = hint::Quiet;
  const std::optional<Sorted> Accesses = sortAccesses(Thread, Objects);
  if (!Accesses)
    return Hints;
  if (isAlikeInBlocks(Thread, Accesses->Shared))
    for (const Access Marked : Accesses->Shared)
      Hints[Marked.Marker] |= hint::AlikeInBlocks;

  OnlyLoop Grid(Thread);
  for (const auto &[Argument, OfArgument] : Accesses->ByArgument) {
    const auto Number = static_cast<uint32_t>(Argument - Kernel.Memory.data());
    // Threads with different ranges may visit one index, and an atomic may order other accesses.
    const auto IsUnfit = [&](Access Marked) {
      return ByThread.varies(*Marked.Marker) || Marked.mayHave(abi::is_atomic);
    };
    if (Number < 64 && may_write(Argument->Layout.use) && none_of(OfArgument, IsUnfit) &&
        Grid.keepsToOwnElements(*Argument, OfArgument))
      for (const Access Marked : OfArgument)
        Hints[Marked.Marker] |= hint::OwnElement | Number << hint::ArgumentShift;
  }
  return Hints;
}

} // namespace kcc::detail
