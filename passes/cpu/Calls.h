// The primitives, which stay calls until the CPU's library is linked.
#pragma once

#include <llvm/IR/Instructions.h>

namespace kcc::detail {

/// The name of the function that \p V calls directly, or an empty string.
inline llvm::StringRef calleeName(const llvm::Value &V) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&V);
  return Call && Call->getCalledFunction() ? Call->getCalledFunction()->getName() : "";
}

/// Says of a declaration that its result depends on nothing but its arguments and the thread.
inline void declareQuery(llvm::Function &F) {
  F.setDoesNotAccessMemory();
  F.setDoesNotThrow();
  F.setWillReturn();
}

} // namespace kcc::detail
