// Tells LLVM's loop passes what kcc knows about a loop.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace kcc::detail {

template <class... Values>
void annotate(llvm::BranchInst &Latch, llvm::StringRef Property, Values... Operands) {
  llvm::LLVMContext &Context = Latch.getContext();
  llvm::MDNode *Hint =
      llvm::MDNode::get(Context, {llvm::MDString::get(Context, Property), Operands...});
  Latch.setMetadata(llvm::LLVMContext::MD_loop,
                    llvm::makePostTransformationMetadata(
                        Context, Latch.getMetadata(llvm::LLVMContext::MD_loop), {}, Hint));
}

/// No unrolling or vectorising, which saves compile time on a loop that seldom runs.
inline void keepAsItIs(llvm::BranchInst &Latch) { annotate(Latch, "llvm.loop.disable_nonforced"); }

} // namespace kcc::detail
