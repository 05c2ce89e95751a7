#include "passes/gpu/ElementwiseLoops.h"

#include "passes/ir/ArgumentBlock.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {
namespace {

constexpr uint64_t LargestElement = 8;

/// `Scale * Position + Offset`.
struct Linear {
  uint64_t Scale = 0, Offset = 0;
};

/// A 32-bit position is below 2^31 inside its loop, so it extends either way.
std::optional<Linear> linearIn(Value *Index, PHINode &Position) {
  Value *Inner = nullptr;
  uint64_t Number = 0;
  if (match(Index, m_ZExtOrSExtOrSelf(m_Specific(&Position))))
    return Linear{1, 0};
  if (!match(Index, m_BinOp(m_Value(Inner), m_ConstantInt(Number))))
    return std::nullopt;
  const std::optional<Linear> Left = linearIn(Inner, Position);
  if (Left && match(Index, m_AddLike(m_Value(), m_Value())))
    return Linear{Left->Scale, Left->Offset + Number};
  if (Left && match(Index, m_Shl(m_Value(), m_Value())) && Number < 64)
    return Linear{Left->Scale << Number, Left->Offset << Number};
  return std::nullopt;
}

/// Strips \p Address down to its base, and gives its distance from there in bytes.
std::optional<Linear> stripLinearOffset(Value *&Address, PHINode &Position) {
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Fixed(64, 0);
  while (auto *Step = dyn_cast<GetElementPtrInst>(Address)) {
    if (!Step->collectOffset(Position.getDataLayout(), 64, Terms, Fixed))
      return std::nullopt;
    Address = Step->getPointerOperand();
  }
  Linear Sum{0, Fixed.getZExtValue()};
  for (const auto &[Index, Factor] : Terms) {
    const auto Term = Index->getType()->isIntegerTy(64) ? linearIn(Index, Position) : std::nullopt;
    if (!Term)
      return std::nullopt;
    Sum.Scale += Term->Scale * Factor.getZExtValue();
    Sum.Offset += Term->Offset * Factor.getZExtValue();
  }
  return Sum;
}

uint64_t sizeOf(const Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

class SweepFinder {
public:
  SweepFinder(ElementwiseLoop &Found, const Footprints &Memory, const DominatorTree &Dominators)
      : Found(Found), L(*Found.Loop), Memory(Memory), Dominators(Dominators) {}

  /// Takes the instructions in the order in which they run.
  bool add(Instruction &I) {
    constexpr unsigned CallCost = 30;
    const auto *Call = dyn_cast<CallInst>(&I);
    if (isa<AllocaInst>(I) || (Call && (Call->isConvergent() || !Call->willReturn())))
      return false;
    Found.Cost += Call && !isa<IntrinsicInst>(Call) ? CallCost : 1;

    const Footprint Touched = Memory.of(I);
    if (Touched.Synchronises || Touched.Reads.isUnknown() || Touched.Writes.isUnknown())
      return false;
    Written |= Touched.Writes.Arguments;
    const ArgumentSet Arguments = Touched.Reads.Arguments | Touched.Writes.Arguments;
    if (Arguments.any() && joinsSweep(I)) {
      Swept |= Arguments;
      return true;
    }
    Scattered |= Arguments;
    return Arguments.none() || none_of(I.operands(), [&](Value *Operand) {
             SmallPtrSet<Value *, 16> Seen;
             return Operand->getType()->isPointerTy() && followsPosition(Operand, Seen);
           });
  }

  bool finish() const {
    return !Found.Sweeps.empty() && (Swept & Scattered & Written).none() &&
           all_of(Found.Sweeps, canMove);
  }

private:
  bool joinsSweep(Instruction &I) {
    Value *Base = getLoadStorePointerOperand(&I);
    if (!Base || I.isAtomic() || !Dominators.dominates(I.getParent(), L.getLoopLatch()))
      return false;
    const std::optional<Linear> Place = stripLinearOffset(Base, *Found.Position);
    if (!Place || !blockOffsetOf(*Base) || !L.isLoopInvariant(Base) ||
        !isPowerOf2_64(Place->Scale) || Place->Scale > LargestElement ||
        Place->Offset >= Place->Scale || Place->Offset + sizeOf(I) > Place->Scale)
      return false;
    auto *Known = find_if(Found.Sweeps, [&](const Sweep &S) {
      return blockOffsetOf(*S.Data) == blockOffsetOf(*Base);
    });
    if (Known == Found.Sweeps.end())
      Known = &Found.Sweeps.emplace_back(Sweep{cast<LoadInst>(Base), Place->Scale, {}});
    if (Known->ElementBytes != Place->Scale)
      return false;
    Known->Accesses.emplace_back(&I, Place->Offset);
    return true;
  }

  /// Whether neighbouring threads compute neighbouring values, rather than read them from memory.
  bool followsPosition(Value *V, SmallPtrSetImpl<Value *> &Seen) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !L.contains(I) || I->mayReadFromMemory() || !Seen.insert(I).second)
      return false;
    return I == Found.Position ||
           any_of(I->operands(), [&](Value *Operand) { return followsPosition(Operand, Seen); });
  }

  /// No byte is loaded after it was stored, and neither kind of access leaves gaps.
  static bool canMove(const Sweep &S) {
    uint64_t Loaded = 0, Stored = 0;
    for (const auto &[Access, Offset] : S.Accesses) {
      const uint64_t Bytes = maskTrailingOnes<uint64_t>(sizeOf(*Access)) << Offset;
      if (isa<LoadInst>(Access) && (Stored & Bytes) != 0)
        return false;
      (isa<LoadInst>(Access) ? Loaded : Stored) |= Bytes;
    }
    const auto Whole = maskTrailingOnes<uint64_t>(S.ElementBytes);
    return (Loaded == 0 || Loaded == Whole) && (Stored == 0 || Stored == Whole);
  }

  ElementwiseLoop &Found;
  Loop &L;
  const Footprints &Memory;
  const DominatorTree &Dominators;
  ArgumentSet Written, Swept, Scattered;
};

/// What the header compares the position with, or null.
Value *extentOf(Loop &L, PHINode &Position) {
  CmpPredicate Test;
  Value *Extent = nullptr;
  BasicBlock *Taken = nullptr, *Other = nullptr;
  if (!match(
          L.getHeader()->getTerminator(),
          m_Br(m_c_ICmp(Test, m_ZExtOrSelf(m_Specific(&Position)), m_Value(Extent)), Taken, Other)))
    return nullptr;
  const auto Stays =
      L.contains(Taken) ? ICmpInst::Predicate(Test) : ICmpInst::getInversePredicate(Test);
  return Stays == ICmpInst::ICMP_ULT && L.isLoopInvariant(Extent) ? Extent : nullptr;
}

/// Empty if the body has a cycle of its own.
SmallVector<BasicBlock *> blocksInOrder(Loop &L) {
  SmallSetVector<BasicBlock *, 8> Order;
  Order.insert(L.getHeader());
  for (size_t Next = 0; Next < Order.size(); ++Next)
    for (BasicBlock *Later : successors(Order[Next]))
      if (L.contains(Later) &&
          all_of(predecessors(Later), [&](BasicBlock *Before) { return Order.contains(Before); }))
        Order.insert(Later);
  return Order.size() == L.getNumBlocks() ? SmallVector<BasicBlock *>(Order.getArrayRef())
                                          : SmallVector<BasicBlock *>();
}

} // namespace

std::optional<ElementwiseLoop> findElementwiseLoop(Loop &L, PHINode &Position, Value &Threads,
                                                   const Footprints &Memory,
                                                   const DominatorTree &Dominators) {
  if (!L.isLoopSimplifyForm() || L.getHeader() != Position.getParent() ||
      L.getExitingBlock() != L.getHeader() || L.getLoopLatch() == L.getHeader() ||
      !isa<BranchInst>(L.getLoopLatch()->getTerminator()) ||
      any_of(*L.getHeader(), [](Instruction &I) { return I.mayHaveSideEffects(); }) ||
      !match(Position.getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(&Position), m_ZExtOrSelf(m_Specific(&Threads)))))
    return std::nullopt;
  ElementwiseLoop Found{&L, &Position, extentOf(L, Position), {}, 0};
  if (!Found.Extent)
    return std::nullopt;
  SweepFinder Finder(Found, Memory, Dominators);
  for (BasicBlock *Block : blocksInOrder(L))
    for (Instruction &I : *Block)
      if (!Finder.add(I))
        return std::nullopt;
  return Finder.finish() ? std::optional(Found) : std::nullopt;
}

uint64_t argumentsThatMayCoincide(const ElementwiseLoop &Found, const KernelFacts &Kernel,
                                  const Footprints &Memory, const DominatorTree &Dominators) {
  const auto AccessesOf = [](const Sweep &S) { return make_first_range(S.Accesses); };
  const auto Stores = [&](const Sweep &S) { return any_of(AccessesOf(S), IsaPred<StoreInst>); };
  const Sweep *Output = find_if(Found.Sweeps, Stores);
  if (count_if(Found.Sweeps, Stores) != 1 || !all_of(AccessesOf(*Output), IsaPred<StoreInst>))
    return 0;

  const auto BitOf = [&](const Sweep &S) -> uint64_t {
    const size_t Index = find_if(Kernel.Memory,
                                 [&](const MemoryArgument &Argument) {
                                   return Argument.Layout.data_offset == blockOffsetOf(*S.Data);
                                 }) -
                         Kernel.Memory.begin();
    const auto TouchesOtherwise = [&](Instruction &I) {
      Footprint Touched = Memory.of(I);
      const Provenance &Any = Touched.Reads |= Touched.Writes;
      return (Any.isUnknown() || Any.Arguments[Index]) && !is_contained(AccessesOf(S), &I);
    };
    if (Index >= std::min<size_t>(Kernel.Memory.size(), abi::max_disjoint_arguments) ||
        any_of(instructions(*S.Data->getFunction()), TouchesOtherwise))
      return 0;
    return uint64_t{1} << Index;
  };
  uint64_t Inputs = 0;
  for (const Sweep &S : Found.Sweeps)
    if (&S != Output && S.ElementBytes == Output->ElementBytes &&
        Dominators.dominates(S.Accesses.back().first, Output->Accesses.front().first))
      Inputs |= BitOf(S);
  return Inputs != 0 && BitOf(*Output) != 0 ? Inputs | BitOf(*Output) : 0;
}

} // namespace kcc::detail
