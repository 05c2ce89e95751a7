// Before AVX-512, a masked store is many times slower than a plain one on some processors. No other
// thread sees a block's stack, so there the whole vector can be loaded, blended and stored.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail {

/// Must come after every pass that lets the threads' accesses pass one another, since each new
/// store also writes its neighbours' elements back.
void blendLocalStores(llvm::Function &F);

} // namespace kcc::detail
