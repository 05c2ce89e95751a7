// Math on lanes. Which vector functions exist is known only once the code is split into variants.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IRBuilder.h>

namespace kcc::detail::simd {

/// Emits a placeholder for \p Scalar on each lane of the arguments.
llvm::Value *callOnLanes(llvm::IRBuilderBase &B, const llvm::Function &Scalar,
                         llvm::ArrayRef<llvm::Value *> Arguments);

/// Replaces each placeholder by calls of the library's widest version, which may be the scalar one.
void lowerCallsOnLanes(llvm::Module &M, const llvm::TargetLibraryInfoImpl &Library);

} // namespace kcc::detail::simd
