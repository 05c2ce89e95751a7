#include "passes/common/SerialStores.h"

#include "passes/common/Access.h"
#include "passes/ir/Divergence.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace kcc::detail {
namespace {

/// An index, or a ticket drawn by an atomic, which tells threads apart just as well.
bool tellsThreadsApart(const Instruction &I) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I) || has(primitiveOf(I), trait::GivesIndex);
}

/// Where, in one function, not every thread does the same.
class Exclusivity {
public:
  explicit Exclusivity(Function &F) : Flow(F), Indexed(Flow, {}) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (primitiveOf(I) == Primitive::GridContinues)
        addLoopsOn(I);
      if (tellsThreadsApart(I) || (Callee && any_of(calleesOf(*Callee), [](Function *Inner) {
                                     return any_of(instructions(*Inner), tellsThreadsApart);
                                   })))
        Indexed.addSeed(I);
    }
    spreadThroughLocals(F);
  }

  bool isExclusive(const Instruction &I) const {
    const BasicBlock &Block = *I.getParent();
    return InLoop.contains(&Block) || Indexed.isGuarded(Block) || !Flow.leadsToGoal(Block);
  }
  bool isIndexed(const Value &V) const { return Indexed.varies(V); }

private:
  void addLoopsOn(const Value &Condition) {
    for (const User *U : Condition.users()) {
      const auto *I = cast<Instruction>(U);
      if (I->isTerminator())
        InLoop.insert_range(Flow.regionOf(*I->getParent()).value_or(GoalFlow::Region()).Guarded);
      else if (I->getType()->isIntegerTy(1) && Conditions.insert(I).second)
        addLoopsOn(*I);
    }
  }

  /// An index that is kept in local or shared memory is still an index when it is read back.
  void spreadThroughLocals(Function &F) {
    for (bool Changed = true; std::exchange(Changed, false);)
      for (const Instruction &I : instructions(F)) {
        if (!I.mayWriteToMemory() || !Indexed.varies(I) || I.isLifetimeStartOrEnd())
          continue;
        for (const Value *Operand : I.operands()) {
          const Value *Object = getUnderlyingObject(Operand);
          if (isa<AllocaInst, CallInst>(Object) && Object->getType()->isPointerTy() &&
              !Indexed.varies(*Object)) {
            Indexed.addSeed(*Object);
            Changed = true;
          }
        }
      }
  }

  GoalFlow Flow;
  Divergence Indexed;
  DenseSet<const BasicBlock *> InLoop;
  DenseSet<const Value *> Conditions;
};

/// The functions that all threads of the kernel call with the same arguments.
std::map<const Function *, Exclusivity> calledByAll(Function &Thread) {
  std::map<const Function *, Exclusivity> Found;
  for (SmallVector<Function *> Pending{&Thread}; !Pending.empty();) {
    Function &F = *Pending.pop_back_val();
    const auto [Entry, IsNew] = Found.try_emplace(&F, F);
    if (!IsNew)
      continue;
    const Exclusivity &Where = Entry->second;
    for (Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallInst>(&I);
      if (Call && Call->getCalledFunction() && !Call->getCalledFunction()->isDeclaration() &&
          !Where.isExclusive(I) &&
          none_of(Call->args(), [&](Value *A) { return Where.isIndexed(*A); }))
        Pending.push_back(Call->getCalledFunction());
    }
  }
  return Found;
}

} // namespace

std::vector<SerialStore> findSerialStores(const DeviceProgram &Program) {
  std::vector<SerialStore> Found;
  for (const auto &[Index, Kernel] : enumerate(Program.Kernels)) {
    if (!(Kernel.Flags & abi::has_grid_loop) || Kernel.Role != KernelRole::Own ||
        (Kernel.IsSerial && !Kernel.PrintsOutsideLoops))
      continue;
    Function &Thread = Program.threadFunction(Kernel);
    const auto Shared = calledByAll(Thread);
    const std::vector<MemoryUses> Traced = traceMemory(Thread, Kernel);
    for (const auto &[Argument, Uses] : zip_equal(Kernel.Memory, Traced))
      for (const auto &[Store, Address] : Uses.PlainStores) {
        const auto Where = Shared.find(Store->getFunction());
        if (Where != Shared.end() && !Where->second.isExclusive(*Store) &&
            !Where->second.isIndexed(*Address))
          Found.push_back({Index, Argument.Name, Program.placeOf(*Store)});
      }
  }
  return Found;
}

} // namespace kcc::detail
