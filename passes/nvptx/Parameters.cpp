// A copy of a parameter in local memory costs every thread a store and a load for each word.
#include "passes/nvptx/Gpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// A pointer, the pointers that are computed from it, and what uses them.
struct PointerWeb {
  explicit PointerWeb(Value &Root) {
    Pointers.insert(&Root);
    for (size_t Next = 0; Next < Pointers.size(); ++Next)
      for (Use &U : Pointers[Next]->uses())
        if (isa<GetElementPtrInst, PHINode, SelectInst>(U.getUser()))
          Pointers.insert(U.getUser());
        else
          Ends.push_back(&U);
  }

  /// Whether this chooses between, or compares, pointers of the web and no others.
  bool staysInside(const Value *V) const {
    return all_of(cast<User>(V)->operands(), [&](Value *Operand) {
      return !Operand->getType()->isPointerTy() || Pointers.contains(Operand);
    });
  }

  bool isClosed() const {
    return all_of(drop_begin(Pointers),
                  [&](Value *V) { return V->getType()->isPointerTy() && staysInside(V); });
  }

  bool onlyReads(const Use *U) const {
    const auto *I = cast<Instruction>(U->getUser());
    return !I->isVolatile() && !I->isAtomic() &&
           (isa<LoadInst>(I) || (isa<MemCpyInst>(I) && U->getOperandNo() == 1) ||
            (isa<ICmpInst>(I) && staysInside(I)));
  }

  SmallSetVector<Value *, 16> Pointers;
  SmallVector<Use *> Ends;
};

bool readInPlace(AllocaInst &Copy, Argument &Block) {
  const PointerWeb Web(Copy);
  SmallVector<Instruction *> Obsolete;
  std::optional<int64_t> Offset;
  for (Use *U : Web.Ends) {
    if (Web.onlyReads(U))
      continue;
    auto *I = Obsolete.emplace_back(cast<Instruction>(U->getUser()));
    if (I->isLifetimeStartOrEnd())
      continue;
    auto *Fill = dyn_cast<MemCpyInst>(I);
    if (Offset || !Fill || Fill->isVolatile() || Fill->getRawDest() != &Copy ||
        GetPointerBaseWithConstantOffset(Fill->getRawSource(), Offset.emplace(),
                                         Copy.getDataLayout()) != &Block)
      return false;
  }
  if (!Offset || !Web.isClosed())
    return false;

  for (Use *U : Web.Ends) {
    const Align Placed = commonAlignment(Align(ArgumentAlignment), *Offset);
    if (auto *Load = dyn_cast<LoadInst>(U->getUser()))
      Load->setAlignment(std::min(Load->getAlign(), Placed));
    else if (auto *Transfer = dyn_cast<MemCpyInst>(U->getUser()))
      Transfer->setSourceAlignment(std::min(Transfer->getSourceAlign().valueOrOne(), Placed));
  }
  for (Instruction *I : Obsolete)
    I->eraseFromParent();
  IRBuilder<> B(&Copy);
  Copy.replaceAllUsesWith(B.CreateConstGEP1_64(B.getInt8Ty(), &Block, *Offset));
  Copy.eraseFromParent();
  return true;
}

/// Gives each pointer of a closed web as a distance from its root.
class Offsets {
public:
  explicit Offsets(Argument &Root) : Word(Type::getInt64Ty(Root.getContext())) {
    Known[&Root] = ConstantInt::get(Word, 0);
  }

  Value *of(Value *Pointer) {
    if (Value *Found = Known.lookup(Pointer))
      return Found;
    IRBuilder<> B(cast<Instruction>(Pointer));
    if (auto *Choice = dyn_cast<PHINode>(Pointer)) {
      PHINode *Offset = B.CreatePHI(Word, Choice->getNumIncomingValues());
      Known[Pointer] = Offset;
      for (const auto &[Incoming, From] : zip_equal(Choice->incoming_values(), Choice->blocks()))
        Offset->addIncoming(of(Incoming), From);
      return Offset;
    }
    Value *Offset = nullptr;
    if (auto *Choice = dyn_cast<SelectInst>(Pointer)) {
      Value *IfTrue = of(Choice->getTrueValue());
      Offset = B.CreateSelect(Choice->getCondition(), IfTrue, of(Choice->getFalseValue()));
    } else {
      auto *Step = cast<GetElementPtrInst>(Pointer);
      Value *Start = of(Step->getPointerOperand());
      Offset = B.CreateAdd(Start, emitGEPOffset(&B, Step->getDataLayout(), Step));
    }
    return Known[Pointer] = Offset;
  }

private:
  IntegerType *Word;
  DenseMap<Value *, Value *> Known;
};

} // namespace

void readParametersInPlace(Function &Thread) {
  // A copy of a copy can go only after the first has.
  for (bool Again = true; std::exchange(Again, false);) {
    const auto Variables = make_filter_range(Thread.getEntryBlock(), IsaPred<AllocaInst>);
    for (Instruction *Copy : to_vector(make_pointer_range(Variables)))
      Again |= readInPlace(*cast<AllocaInst>(Copy), *Thread.getArg(0));
  }
}

void addressParametersByOffset(Function &Entry) {
  Argument &Block = *Entry.getArg(0);
  const PointerWeb Web(Block);
  const auto Compares = [](const Use *U) { return isa<ICmpInst>(U->getUser()); };
  if ((none_of(Web.Pointers, IsaPred<PHINode, SelectInst>) && none_of(Web.Ends, Compares)) ||
      !Web.isClosed() || !all_of(Web.Ends, [&](const Use *U) { return Web.onlyReads(U); }))
    return;

  Offsets Offset(Block);
  SmallSetVector<ICmpInst *, 4> Comparisons;
  for (Use *U : Web.Ends) {
    IRBuilder<> B(cast<Instruction>(U->getUser()));
    if (Compares(U))
      Comparisons.insert(cast<ICmpInst>(U->getUser()));
    else
      U->set(B.CreatePtrAdd(&Block, Offset.of(*U)));
  }
  for (ICmpInst *Test : Comparisons) {
    Value *Left = Offset.of(Test->getOperand(0));
    Test->replaceAllUsesWith(IRBuilder<>(Test).CreateICmp(Test->getSignedPredicate(), Left,
                                                          Offset.of(Test->getOperand(1))));
    Test->eraseFromParent();
  }
  for (Value *Pointer : drop_begin(Web.Pointers)) {
    Pointer->replaceAllUsesWith(PoisonValue::get(Pointer->getType()));
    cast<Instruction>(Pointer)->eraseFromParent();
  }
}

} // namespace kcc::detail
