// Exchanges as vector code, for whole warps with no thread missing.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace kcc::detail {

/// These take and give a vector with a word for each lane of one warp.
llvm::Value *shuffleInWarp(llvm::IRBuilderBase &B, llvm::Value *Values, llvm::Value *Sources);
llvm::Value *voteInWarp(llvm::IRBuilderBase &B, llvm::Value *Votes);

/// Whether the operator of a reduction or a scan is straight code that also works on vectors.
bool hasVectorForm(const llvm::Function &Operator);
llvm::Value *scanInWarp(llvm::IRBuilderBase &B, llvm::Value *Values, llvm::Function &Operator);
/// Gives the total in each lane.
llvm::Value *reduceInWarp(llvm::IRBuilderBase &B, llvm::Value *Values, llvm::Function &Operator);

/// Whether it is one operation on integers, whose result is the same in any order.
bool ignoresOrder(const llvm::Function &Operator);

/// Applies such an operator to each pair of lanes.
llvm::Value *applyToLanes(llvm::IRBuilderBase &B, llvm::Function &Operator, llvm::Value *Earlier,
                          llvm::Value *Later);

} // namespace kcc::detail
