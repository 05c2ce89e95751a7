// Casts between floating-point numbers and 128-bit integers, which NVPTX cannot compile.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace kcc::detail {

/// Replaces them with calls to kcc's math library, which remains to be linked.
void lowerWideCasts(llvm::Module &M);

} // namespace kcc::detail
