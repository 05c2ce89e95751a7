// What passes that add failures of their own share with markFailures.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace kcc::detail {

/// "std::array<int, 4ul>", "at" and "(unsigned long)" for that member function.
struct Signature {
  std::string Scope, Name, Parameters = {};
  std::string NameWithArguments = {}; ///< Qualified, and with its own template arguments.
};

Signature signatureOf(const llvm::Function &F);

/// Adds a failure at \p B's position and line, and leaves \p B after it. \p Format is as for
/// FailureMarker.
void failIf(llvm::IRBuilderBase &B, llvm::Value *Condition, const llvm::Twine &Format,
            llvm::Value *First, llvm::Value *Second);

} // namespace kcc::detail
