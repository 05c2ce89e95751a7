// Undoes two forms of LLVM's in which no stride shows. It spells `long(int(k) + 4)` as shifts of a
// 64-bit number, and it may compute one value in both arms of a branch.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail::simd {

void exposeStrides(llvm::Function &Thread);

} // namespace kcc::detail::simd
