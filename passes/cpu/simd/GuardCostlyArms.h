// LLVM turns `near ? sqrt(x) : 0` into a select that computes both arms. As a branch again, a gang
// can skip the costly arm when no lane wants it.
#pragma once

#include <llvm/IR/Function.h>

namespace kcc::detail::simd {

void guardCostlyArms(llvm::Function &Thread);

} // namespace kcc::detail::simd
