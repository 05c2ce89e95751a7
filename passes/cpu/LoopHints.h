// Tells LLVM's loop passes what kcc knows about a loop.
#pragma once

#include <llvm/IR/Instructions.h>

namespace kcc::detail {

template <class... Values>
void annotate(llvm::BranchInst &Latch, llvm::StringRef Property, Values... Operands) {
  using llvm::MDNode;
  llvm::LLVMContext &Context = Latch.getContext();
  MDNode *Loop = MDNode::getDistinct(
      Context,
      {nullptr, MDNode::get(Context, {llvm::MDString::get(Context, Property), Operands...})});
  Loop->replaceOperandWith(0, Loop);
  Latch.setMetadata(llvm::LLVMContext::MD_loop, Loop);
}

/// No unrolling or vectorising, which saves compile time on a loop that seldom runs.
inline void keepAsItIs(llvm::BranchInst &Latch) { annotate(Latch, "llvm.loop.disable_nonforced"); }

} // namespace kcc::detail
