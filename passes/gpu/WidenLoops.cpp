#include "passes/gpu/WidenLoops.h"

#include "passes/gpu/ElementwiseLoops.h"
#include "passes/gpu/Footprint.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace kcc::detail {
namespace {

class Widener {
public:
  Widener(const ElementwiseLoop &Plan, unsigned Run)
      : Plan(Plan), Run(Run), Header(*Plan.Loop->getHeader()), Latch(*Plan.Loop->getLoopLatch()),
        Before(*Plan.Loop->getLoopPreheader()), Test(addBlock()), Loads(addBlock()),
        Stores(addBlock()), B(Header.getTerminator()) {}

  void run() {
    enterRuns();
    BranchInst *Link = BranchInst::Create(&Stores, &Loads);
    BranchInst *Back = BranchInst::Create(&Test, &Stores);
    for (unsigned Lane = 0; Lane < Run; ++Lane)
      Link = addIteration(Lane, *Link);

    B.SetInsertPoint(Back);
    auto &Step = *cast<BinaryOperator>(Plan.Position->getIncomingValueForBlock(&Latch));
    Value *Threads = Step.getOperand(Step.getOperand(0) == Plan.Position ? 1 : 0);
    Current[Plan.Position] = B.CreateNUWAdd(First, B.CreateNUWMul(Threads, index(Run)));
    for (const auto &[Original, Carried] : Carry)
      Carried->addIncoming(Current[Original], &Stores);

    B.SetInsertPoint(Latch.getTerminator());
    Plan.Position->setIncomingValueForBlock(&Latch, B.CreateNUWAdd(Plan.Position, index(1)));
    Plan.Loop->setLoopAlreadyUnrolled();
  }

private:
  BasicBlock &addBlock() {
    return *BasicBlock::Create(Header.getContext(), "", Header.getParent(), &Header);
  }
  Constant *index(uint64_t N) const { return ConstantInt::get(Plan.Position->getType(), N); }

  /// Puts the loop over whole runs in front of the original, which keeps the rest.
  void enterRuns() {
    for (PHINode &Original : Header.phis()) {
      Value *Start = Original.getIncomingValueForBlock(&Before);
      B.SetInsertPoint(Before.getTerminator());
      if (&Original == Plan.Position)
        Start = B.CreateNUWMul(Start, index(Run));
      B.SetInsertPoint(&Test);
      PHINode *Carried = B.CreatePHI(Original.getType(), 2);
      Carried->addIncoming(Start, &Before);
      Original.setIncomingValueForBlock(&Before, Carried);
      Original.replaceIncomingBlockWith(&Before, &Test);
      Current[&Original] = Carry[&Original] = Carried;
    }
    Before.getTerminator()->replaceSuccessorWith(&Header, &Test);
    First = Carry[Plan.Position];
    Value *InWholeRuns = B.CreateAnd(
        Plan.Extent, ConstantInt::getSigned(Plan.Extent->getType(), -static_cast<int>(Run)));
    B.CreateCondBr(B.CreateICmpULT(B.CreateZExt(First, InWholeRuns->getType()), InWholeRuns),
                   &Loads, &Header);
  }

  /// Puts a copy of the body after \p Link, and returns the branch that ends the copy.
  BranchInst *addIteration(unsigned Lane, BranchInst &Link) {
    B.SetInsertPoint(&Link);
    Current[Plan.Position] = B.CreateNUWAdd(First, index(Lane));
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : Plan.Loop->blocks()) {
      Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", Header.getParent()));
      Copies.back()->moveBefore(&Stores);
    }
    for (PHINode &Original : Header.phis()) {
      cast<PHINode>(Map[&Original])->eraseFromParent();
      Map[&Original] = Current[&Original];
    }
    remapInstructionsInBlocks(Copies, Map);
    SmallVector<MDNode *> Scopes;
    identifyNoAliasScopesToClone(Copies, Scopes);
    cloneAndAdaptNoAliasScopes(Scopes, Copies, Header.getContext(), "lane");

    for (PHINode &Original : Header.phis()) {
      Value *Next = Original.getIncomingValueForBlock(&Latch);
      Current[&Original] = Map.count(Next) ? static_cast<Value *>(Map[Next]) : Next;
    }
    for (const Sweep &S : Plan.Sweeps)
      for (const auto &[Access, Offset] : S.Accesses)
        gather(*cast<Instruction>(Map[Access]), S, Lane * S.ElementBytes + Offset);

    const auto Redirect = [&](BasicBlock &Original, BasicBlock *To) {
      auto *Copy = cast<BasicBlock>(Map[&Original]);
      Copy->getTerminator()->eraseFromParent();
      return BranchInst::Create(To, Copy);
    };
    Link.setSuccessor(0, cast<BasicBlock>(Map[&Header]));
    const auto InLoop = [&](BasicBlock *Next) { return Plan.Loop->contains(Next); };
    Redirect(Header, cast<BasicBlock>(Map[*find_if(successors(&Header), InLoop)]));
    return Redirect(Latch, &Stores);
  }

  /// Moves the access next to its neighbours, where the load-store vectoriser joins them.
  void gather(Instruction &Access, const Sweep &S, uint64_t Offset) {
    B.SetInsertPoint(Loads.getTerminator());
    Value *&Start = RunStarts[&S];
    if (!Start)
      Start = B.CreatePtrAdd(
          S.Data, B.CreateNUWMul(B.CreateZExt(First, B.getInt64Ty()), B.getInt64(S.ElementBytes)));
    Access.setOperand(isa<LoadInst>(Access) ? 0 : 1, B.CreatePtrAdd(Start, B.getInt64(Offset)));
    setLoadStoreAlignment(&Access, commonAlignment(Align(Run * S.ElementBytes), Offset));
    Access.dropUnknownNonDebugMetadata();
    BasicBlock &Target = isa<LoadInst>(Access) ? Loads : Stores;
    Access.moveBefore(Target.getTerminator()->getIterator());
  }

  const ElementwiseLoop &Plan;
  const unsigned Run;
  BasicBlock &Header, &Latch, &Before, &Test, &Loads, &Stores;
  IRBuilder<> B;
  PHINode *First = nullptr;              ///< The position at which the run starts.
  MapVector<PHINode *, PHINode *> Carry; ///< Each phi of the header, from one run to the next.
  DenseMap<PHINode *, Value *> Current;  ///< The same, in the iteration that is added next.
  DenseMap<const Sweep *, Value *> RunStarts;
};

/// The positions of the loops. Nothing if anything else could tell how the indices are dealt.
std::optional<SmallVector<PHINode *>> positionsFrom(Instruction &Rank) {
  SmallVector<PHINode *> Positions;
  SmallVector<User *> Users(Rank.users());
  while (!Users.empty()) {
    User *Next = Users.pop_back_val();
    if (isa<ZExtInst>(Next))
      append_range(Users, Next->users());
    else if (isa<PHINode>(Next))
      Positions.push_back(cast<PHINode>(Next));
    else
      return std::nullopt;
  }
  return Positions;
}

/// The largest element makes 128 bits, so that a warp's accesses have no gaps.
unsigned runFor(const ElementwiseLoop &Plan) {
  // A longer body would need more registers than the wide accesses are worth.
  constexpr unsigned MostInstructions = 800;
  uint64_t Run = std::max(bit_floor(MostInstructions / Plan.Cost), 1U);
  for (const Sweep &S : Plan.Sweeps)
    Run = std::min(Run, WidestAccess / S.ElementBytes);
  return Run;
}

} // namespace

Widening widenGridLoops(Function &Thread, const KernelFacts &Kernel, Dealing Threads,
                        Conditions &Required) {
  const auto Positions = positionsFrom(*Threads.Rank);
  if (!Positions || Positions->empty())
    return {};
  const DominatorTree Dominators(Thread);
  const LoopInfo Loops(Dominators);
  const Footprints Memory(Thread, Kernel);
  SmallVector<ElementwiseLoop, 2> Plans;
  unsigned Run = WidestAccess;
  for (PHINode *Position : *Positions) {
    Loop *L = Loops.getLoopFor(Position->getParent());
    const auto Plan =
        L ? findElementwiseLoop(*L, *Position, *Threads.Count, Memory, Dominators) : std::nullopt;
    if (!Plan || any_of(Plans, [&](const ElementwiseLoop &Other) { return Other.Loop == L; }))
      return {};
    Run = std::min(Run, runFor(Plans.emplace_back(*Plan)));
  }
  if (Run == 1)
    return {};
  const uint64_t InPlace =
      Plans.size() == 1 ? argumentsThatMayCoincide(Plans[0], Kernel, Memory, Dominators) : 0;
  for (const ElementwiseLoop &Plan : Plans) {
    for (const Sweep &S : Plan.Sweeps)
      Required.align(*S.Data, Run * S.ElementBytes);
    Widener(Plan, Run).run();
  }
  return {Run, InPlace};
}

} // namespace kcc::detail
