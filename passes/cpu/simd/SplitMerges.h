// A helper that returns a pair from several places leaves a phi of structs, which no vector holds.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail::simd {

/// Gives each field that is taken from such a phi a phi of its own.
void splitStructMerges(llvm::Function &Thread);

} // namespace kcc::detail::simd
