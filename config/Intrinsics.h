// The table in config/intrinsics.toml, whose first lines explain the columns.
#pragma once

#include "config/Options.h"

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kcc::detail {

enum class IntrinsicKind { Elemental, Pure, Inquiry, Impure };
enum class MathProvider { None, Instruction, Kcc, Libm, Libmvec, Libdevice, Libclc, Header };

/// In units in the last place. Zero means exact or correctly rounded.
struct ErrorBound {
  unsigned Float = 0;
  unsigned Double = 0;
};

/// An approximate float version for the GPU.
struct FastVersion {
  unsigned Ulp = 0;
  /// The bound holds for arguments up to this magnitude.
  double Limit = 0;
};

struct Intrinsic {
  std::string Group;
  std::string Name;
  /// Empty if the signature does not depend on T.
  std::string FloatName;
  std::string LlvmName;
  std::string Result;
  std::vector<std::string> Parameters;
  /// The signature as the table spells it.
  std::string Type;
  IntrinsicKind Kind = IntrinsicKind::Impure;

  MathProvider Cpu = MathProvider::None;
  MathProvider Gpu = MathProvider::None;
  MathProvider Uniform = MathProvider::None;
  bool Guarded = false;

  ErrorBound NativeUlp;
  ErrorBound UniformUlp;
  bool Absolute = false;
  std::optional<FastVersion> Fast;

  bool existsIn(MathProfile Profile) const {
    return Profile != MathProfile::Uniform || Uniform != MathProvider::None;
  }
  /// Whether only the CUDA toolkit can supply it on the GPU.
  bool needsToolkit() const {
    return Gpu == MathProvider::Libdevice && Uniform == MathProvider::None;
  }
};

/// The rows of \p Toml in their order, or what is wrong with it.
std::variant<std::vector<Intrinsic>, std::string> parseIntrinsics(std::string_view Toml);

/// The built-in table.
const std::vector<Intrinsic> &intrinsics();

/// The row for a C name such as "exp", "expf" or "expl". Null if kcc does not supply it.
const Intrinsic *findMathFunction(std::string_view CName);

/// The built-in table in Markdown, with its columns aligned for a terminal.
std::string formatIntrinsicTable();

} // namespace kcc::detail
