// The control flow of a thread loop's body, as nested acyclic graphs, and where lanes part in it.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <deque>

namespace kcc::detail::simd {

/// Which of the lanes that ran a step's dominator come to the step.
enum class Arrival {
  All,
  AllOrNone,
  Some,
};

/// A block, or an inner loop as the code around it sees it.
struct Step {
  llvm::BasicBlock *Block = nullptr; ///< Of a loop, its header.
  llvm::Loop *Inner = nullptr;       ///< Null for a block.
  Step *Body = nullptr;              ///< Of a loop, the step of its header block.
  Step *Owner = nullptr;     ///< The loop whose body holds this step, if not the thread loop.
  Step *Dominator = nullptr; ///< Within the same body; null for its first step.
  llvm::SmallVector<Step *, 2> Before, After, Dominated;
  unsigned Order = 0;
  bool Leaves = false;  ///< A way on ends this iteration of the owner.
  bool Rejoins = false; ///< Every way on from the dominator leads here.

  /// Lanes may take different ways on from a block, or leave a loop at different times.
  bool Splits = false;
  /// Lanes may come here by different ways or at different times.
  bool Mixes = false;

  Arrival arrival() const {
    if (Rejoins || !Dominator)
      return Arrival::All;
    return Mixes ? Arrival::Some : Arrival::AllOrNone;
  }
  /// Whether the step runs with all the lanes of \p Ancestor, or of its body's first step.
  bool keepsLanesOf(const Step *Ancestor = nullptr) const;
};

/// An edge out of the thread loop, other than the latch's, leads to a failure. That ends the whole
/// block, so the lanes that go on have not parted, and such edges are left out here.
class Flow {
public:
  /// Needs reducible code, with every loop in simplified form.
  Flow(llvm::Loop &Threads, const llvm::LoopInfo &Loops);

  /// In an order in which each step follows all that lead to it.
  const std::deque<Step> &steps() const { return Steps; }
  const Step &stepOf(const llvm::BasicBlock &Block) const { return *BlockSteps.at(&Block); }
  /// Where an edge to \p Block that is no back edge arrives.
  const Step &entryOf(const llvm::BasicBlock &Block) const;

  void findPartings(llvm::function_ref<bool(const llvm::Value &)> IsUniform);

private:
  void addEdge(Step &From, llvm::BasicBlock &To);

  llvm::Loop &Threads;
  std::deque<Step> Steps;
  llvm::DenseMap<const llvm::BasicBlock *, Step *> BlockSteps;
};

} // namespace kcc::detail::simd
