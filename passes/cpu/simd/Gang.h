// What the code that widens a thread loop knows about the values and the lanes at its position.
#pragma once

#include "passes/cpu/simd/Tactics.h"

#include <llvm/IR/IRBuilder.h>

namespace kcc::detail::simd {

/// A value of the scalar loop, for a whole gang. Inactive lanes hold anything, poison included.
struct Form {
  llvm::Value *First = nullptr;  ///< Unless it is varying: where its pattern starts, in lane 0.
  llvm::Value *Vector = nullptr; ///< If it is varying or a guess.
  llvm::Value *Holds = nullptr;  ///< If it is a guess: whether all active lanes follow it.
};

/// Values whose idle lanes hold something harmless, such as the first active lane's.
using StandIns = llvm::DenseMap<llvm::Value *, llvm::Value *>;

class Gang {
public:
  Gang(const Variations &Known, const Tactics &Plan, unsigned Width, llvm::CallInst &EnterThread)
      : B(EnterThread.getContext()), Known(Known), Plan(Plan), Width(Width),
        EnterThread(EnterThread) {}

  llvm::IRBuilder<> B;
  const Variations &Known;
  const Tactics &Plan;
  const unsigned Width;
  /// The mask of the lanes that run, of which there is at least one; null if all do.
  llvm::Value *Active = nullptr;

  void define(const llvm::Value &Scalar, Form Wide) { Forms[&Scalar] = Wide; }
  llvm::Value *first(llvm::Value *Scalar) const;
  llvm::Value *holds(llvm::Value *Scalar);
  llvm::Value *vector(llvm::Value *Scalar);
  /// \p Lane must be active.
  llvm::Value *lane(llvm::Value *Scalar, llvm::Value *Lane, unsigned Depth = 0);
  /// The same for any lane: an idle one stands in for the first that is active.
  llvm::Value *laneOrStandIn(llvm::Value *Scalar, unsigned Lane, StandIns &Filled);
  /// What the lanes hold if they start at \p First and follow \p Stride.
  llvm::Value *pattern(llvm::Value *First, int64_t Stride);

  llvm::VectorType *widen(llvm::Type *Element) const {
    return llvm::FixedVectorType::get(Element, Width);
  }
  llvm::VectorType *maskType() { return widen(B.getInt1Ty()); }
  llvm::Value *laneNumbers() { return B.CreateStepVector(widen(B.getInt32Ty())); }
  llvm::Value *activeMask();
  /// The active lanes in which a vector of i1 is true.
  llvm::Value *where(llvm::Value *Condition);
  llvm::Value *bits(llvm::Value *Mask);
  llvm::Value *any(llvm::Value *Mask) { return B.CreateIsNotNull(bits(Mask)); }
  llvm::Value *all(llvm::Value *Mask) { return B.CreateIsNull(B.CreateNot(bits(Mask))); }
  llvm::Value *allActive() { return Active ? all(Active) : B.getTrue(); }
  llvm::Value *firstLane(llvm::Value *Mask);
  llvm::Value *lastActiveLane();
  /// Gives inactive lanes a harmless value.
  llvm::Value *orElse(llvm::Value *Vector, llvm::Constant *Harmless);

  /// A copy of \p I with other inputs.
  llvm::Instruction *copy(llvm::Instruction &I,
                          llvm::function_ref<llvm::Value *(llvm::Value *)> Input);
  /// Makes the primitives answer for this lane.
  void enterLane(llvm::Value *Lane);

  llvm::BasicBlock *newBlock(const llvm::Twine &Name);
  llvm::AllocaInst *newLocal(llvm::Type *Kind);
  /// Emits `Usual ? Fast() : Slow()`. Either gives null if there is no result.
  llvm::Value *choose(llvm::Value *Usual, llvm::function_ref<llvm::Value *()> Fast,
                      llvm::function_ref<llvm::Value *()> Slow);
  void forEachActiveLane(llvm::function_ref<void(llvm::Value *Lane)> Emit);
  /// A loop that runs \p I for each active lane in turn. Defines its result, or the fields that
  /// are taken from it, and gives the former.
  llvm::Value *runByLane(llvm::Instruction &I);

private:
  /// Scalar arithmetic on an index is cheaper than a vector of addresses, which can then be
  /// dropped.
  bool isCheaperByLane(const llvm::Instruction &I, unsigned Depth) const;
  bool addsUniform(const llvm::Instruction &I) const;
  llvm::Value *advance(llvm::Value *First, llvm::Value *Lanes, int64_t Stride);

  llvm::CallInst &EnterThread;
  llvm::DenseMap<const llvm::Value *, Form> Forms;
};

/// Emits a load or a store that is not atomic.
void widenAccess(Gang &G, llvm::Instruction &Access);

/// Emits any instruction but a phi or a terminator.
void widenInstruction(Gang &G, llvm::Instruction &I);

} // namespace kcc::detail::simd
