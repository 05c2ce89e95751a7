
#include "passes/common/Overwrites.h"

#include "passes/common/ElementFormulas.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr unsigned MostAxes = 3;

/// Whether a thread can go from \p Start to a return or to \p Goal without running \p Avoided.
bool canAvoid(const Instruction &Avoided, const Instruction &Start,
              ArrayRef<const Instruction *> Goals = {}) {
  SmallSetVector<const Instruction *, 16> Pending;
  Pending.insert(&Start);
  for (size_t Next = 0; Next < Pending.size(); ++Next)
    for (const Instruction *I = Pending[Next]; I && I != &Avoided; I = I->getNextNode()) {
      if (isa<ReturnInst>(I) || is_contained(Goals, I))
        return true;
      if (I->isTerminator())
        for (const BasicBlock *Successor : successors(I))
          Pending.insert(&Successor->front());
    }
  return false;
}

std::optional<uint64_t> bytesStoredBy(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    // An aggregate may have padding, and an odd integer spare bits.
    Type *Stored = Store->getValueOperand()->getType();
    if (Stored->isAggregateType() || !I.getDataLayout().typeSizeEqualsStoreSize(Stored))
      return std::nullopt;
    return I.getDataLayout().getTypeStoreSize(Stored);
  }
  const auto *Length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(I).getLength());
  return Length ? std::optional(Length->getZExtValue()) : std::nullopt;
}

class Prover {
public:
  Prover(Function &Thread, const abi::memory_argument &Argument, const MemoryUses &Uses)
      : Thread(Thread), Argument(Argument), Uses(Uses), Formulas(Thread),
        Dominators(Formulas.dominators()) {}

  bool run() {
    // The optimiser may have copied the start of a body, and then each copy sees only some indices.
    MapVector<const Instruction *, SmallVector<const CallInst *, 1>> VisitsByTest;
    for (const Instruction &I : instructions(Thread))
      if (primitiveOf(I) == Primitive::GridVisit)
        VisitsByTest[testAbove(I)].push_back(cast<CallInst>(&I));
    return any_of(VisitsByTest, [&](const auto &Loop) {
      const Instruction *Test = Loop.first;
      return Test && !canAvoid(*Test, Thread.getEntryBlock().front()) &&
             all_of(Loop.second, [&](const CallInst *Visit) {
               return !canAvoid(*Test, *Visit) && fillsElement(*Visit, *Test);
             });
    });
  }

private:
  /// The test of the grid loop that this instruction lies in.
  const Instruction *testAbove(const Instruction &I) const {
    for (const DomTreeNode *Node = Dominators.getNode(I.getParent()); Node; Node = Node->getIDom())
      for (const Instruction &Candidate : *Node->getBlock())
        if (primitiveOf(Candidate) == Primitive::GridContinues)
          return &Candidate;
    return nullptr;
  }

  /// The element that an iteration stands for, if the loop has an axis for each of the argument's.
  const SCEV *elementOf(const CallInst &Visit, ArrayRef<unsigned> LoopAxes) {
    SmallVector<Value *> Indices;
    for (const auto &[Axis, LoopAxis] : enumerate(LoopAxes)) {
      if (Formulas.extentOf(Argument, Axis) != Formulas.of(Visit.getArgOperand(2 * LoopAxis + 1)))
        return nullptr;
      Indices.push_back(Visit.getArgOperand(2 * LoopAxis));
    }
    return Formulas.elementOf(Argument, Indices);
  }

  bool fillsElement(const CallInst &Visit, const Instruction &Test) {
    std::array<unsigned, MostAxes> LoopAxes{0, 1, 2};
    do
      if (const SCEV *Element = elementOf(Visit, LoopAxes); Element && fills(Element, Visit, Test))
        return true;
    while (std::ranges::next_permutation(LoopAxes).found);
    return false;
  }

  bool fills(const SCEV *Element, const CallInst &Visit, const Instruction &Test) {
    std::multimap<uint64_t, uint64_t> Pieces;
    for (const auto &[Store, Address] : Uses.PlainStores) {
      if (Store->getFunction() != &Thread || !Dominators.dominates(&Visit, Store))
        continue;
      const std::optional<uint64_t> Bytes = bytesStoredBy(*Store);
      const std::optional<uint64_t> Offset = Formulas.offsetIn(Element, Address);
      if (Bytes && Offset && !canAvoid(*Store, *Visit.getNextNode(), {&Visit, &Test}))
        Pieces.emplace(*Offset, *Bytes);
    }
    uint64_t Filled = 0;
    for (const auto &[Offset, Bytes] : Pieces)
      if (Offset <= Filled)
        Filled = std::max(Filled, Offset + Bytes);
    return Filled >= Argument.element_size;
  }

  Function &Thread;
  const abi::memory_argument &Argument;
  const MemoryUses &Uses;
  ElementFormulas Formulas;
  const DominatorTree &Dominators;
};

} // namespace

bool storesEveryByte(Function &Thread, const abi::memory_argument &Argument,
                     const MemoryUses &Uses) {
  return Argument.kind != abi::memory_kind::pointer && Argument.rank <= MostAxes &&
         Prover(Thread, Argument, Uses).run();
}

void removeVisitMarkers(Module &M) {
  for (CallInst *Visit : callsOf(M, Primitive::GridVisit)) {
    SmallVector<WeakTrackingVH> Operands(Visit->args());
    Visit->eraseFromParent();
    erase_if(Operands, [](Value *V) { return !isa<Instruction>(V); });
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
  }
}

} // namespace kcc::detail
