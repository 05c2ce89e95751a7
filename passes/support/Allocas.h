#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

namespace kcc::detail {

/// Must precede a split of the entry block, which would otherwise make later variables dynamic.
inline void hoistAllocas(llvm::Function &F) {
  llvm::BasicBlock &Entry = F.getEntryBlock();
  const auto FirstOther = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (llvm::Instruction &I : make_early_inc_range(make_range(FirstOther, Entry.end())))
    if (const auto *Variable = dyn_cast<llvm::AllocaInst>(&I);
        Variable && Variable->isStaticAlloca())
      I.moveBefore(FirstOther);
}

/// The bytes from one copy of the variable to the next, in an array of them.
inline uint64_t paddedSize(const llvm::AllocaInst &Variable) {
  return alignTo(
      Variable.getAllocationSize(Variable.getDataLayout()).value_or(llvm::TypeSize::getZero()),
      Variable.getAlign());
}

/// Only a variable may have them, so they must go before other memory takes its place.
inline void eraseLifetimeMarkers(llvm::AllocaInst &Variable) {
  for (llvm::User *U : make_early_inc_range(Variable.users()))
    if (auto *I = cast<llvm::Instruction>(U); I->isLifetimeStartOrEnd())
      I->eraseFromParent();
}

} // namespace kcc::detail
