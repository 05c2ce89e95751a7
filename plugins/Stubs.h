// The host body of a kernel, which launches it.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace clang {
class FunctionDecl;
}

namespace kcc::detail {

/// void(unsigned KernelIndex, ...), with the address of each parameter. Embedding turns each call
/// into one of kcc_launch_kernel.
inline constexpr llvm::StringLiteral StubMarker = "kcc.launch";

class StubBuilder {
public:
  /// Replaces the body of the file's kernel number \p Index by a call of StubMarker.
  void install(clang::FunctionDecl &Function, unsigned Index);

private:
  clang::FunctionDecl *Marker = nullptr;
};

} // namespace kcc::detail
