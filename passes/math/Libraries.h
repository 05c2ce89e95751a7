// Links what a module uses of kcc's math library, libclc and libdevice.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace llvm {
class GlobalObject;
class Module;
} // namespace llvm

namespace kcc::detail {

/// A library function's symbol is one of these, then its C name.
namespace math_prefix {
inline constexpr llvm::StringLiteral Kcc = "__kcc_math_";
inline constexpr llvm::StringLiteral Fast = "__kcc_fast_";
inline constexpr llvm::StringLiteral Guard = "__kcc_guard_";
inline constexpr llvm::StringLiteral Libclc = "__libclc_";
inline constexpr llvm::StringLiteral Libdevice = "__nv_";
/// How a guard names the function that it guards. No library defines these.
inline constexpr llvm::StringLiteral Unguarded = "__kcc_unguarded_";
} // namespace math_prefix

class MathLinker {
public:
  /// \p Libdevice is a path, or empty.
  MathLinker(llvm::Module &M, std::string Libdevice, unsigned GpuArch)
      : M(M), Libdevice(std::move(Libdevice)), GpuArch(GpuArch) {}

  /// Links one of the libraries whose functions the module declares; false if there is none.
  /// The new code may call further math.
  llvm::Expected<bool> linkNext();

  /// Gives all that was linked internal linkage and a new name. The optimiser may then change a
  /// function's signature, and a later MathLinker will not mistake it for the library's.
  void finish();

private:
  llvm::Error link(llvm::StringRef Bitcode, llvm::StringRef Name, llvm::StringRef Wanted);
  llvm::Error linkLibdevice(llvm::StringRef Wanted);

  llvm::Module &M;
  std::string Libdevice;
  unsigned GpuArch;
  std::vector<llvm::GlobalObject *> Linked;
};

} // namespace kcc::detail
