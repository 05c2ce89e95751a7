// Which values and which blocks of a function differ from thread to thread.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace kcc::detail {

/// The control flow of a function, as far as it leads to its goals: returns, say, or barriers.
/// Paths that reach no goal, such as failures, are left out, and no path continues past a goal.
class GoalFlow {
public:
  GoalFlow(const llvm::Function &F, llvm::function_ref<bool(const llvm::BasicBlock &)> IsGoal);
  /// With the returns as its goals.
  explicit GoalFlow(const llvm::Function &F);

  bool leadsToGoal(const llvm::BasicBlock &Block) const { return Index.contains(&Block); }

  struct Region {
    /// The blocks that run or not as the branch decides.
    llvm::SmallVector<const llvm::BasicBlock *> Guarded;
    /// Whether all its paths meet again, at a goal or before one.
    bool Rejoins = true;
  };

  /// Nothing if the block's terminator has fewer than two ways on.
  std::optional<Region> regionOf(const llvm::BasicBlock &Branching) const;

private:
  llvm::SmallVector<const llvm::BasicBlock *, 2> waysOn(const llvm::BasicBlock &Block) const;

  llvm::DenseSet<const llvm::BasicBlock *> Goals;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Index;
  std::vector<llvm::BitVector> PostDominators;
};

/// Spreads "differs between threads" from seeds, through data and through control.
class Divergence {
public:
  /// The values in \p Common are the same for all, whatever their inputs.
  Divergence(const GoalFlow &Flow, llvm::ArrayRef<const llvm::Value *> Seeds,
             llvm::ArrayRef<const llvm::Value *> Common = {});

  void addSeed(const llvm::Value &Seed);

  bool varies(const llvm::Value &V) const { return Varying.contains(&V); }
  bool isGuarded(const llvm::BasicBlock &Block) const { return Guarded.contains(&Block); }
  /// Whether threads that part always meet again before, or at, their next goal.
  bool alwaysRejoins() const { return Rejoins; }

private:
  void mark(const llvm::Value &V);
  void markRegion(const llvm::BasicBlock &Branching);

  const GoalFlow &Flow;
  llvm::DenseSet<const llvm::Value *> Varying, Common;
  llvm::DenseSet<const llvm::BasicBlock *> Guarded;
  llvm::SmallVector<const llvm::Value *> Pending;
  bool Rejoins = true;
};

} // namespace kcc::detail
