// Where kcc's parts are. The build tree has the same layout as an installed prefix.
#pragma once

#include <filesystem>

namespace kcc::detail {

struct Installation {
  std::filesystem::path Prefix;
  std::filesystem::path Clang;

  std::filesystem::path includeFolder() const { return Prefix / "include"; }
  std::filesystem::path libraryFolder() const { return Prefix / "lib"; }
  std::filesystem::path runtime() const { return libraryFolder() / "libkcc.so"; }
  std::filesystem::path staticRuntime() const { return libraryFolder() / "libkcc.a"; }
  std::filesystem::path fingerprintHeader() const { return libraryFolder() / "kcc/fingerprint.h"; }
  std::filesystem::path plugin() const { return libraryFolder() / "kcc/kcc.so"; }

  /// The system's own search paths already cover such a prefix.
  bool isSystem() const { return Prefix == "/usr"; }
};

} // namespace kcc::detail
