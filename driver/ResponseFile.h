// Response files (@FILE), with the quoting rules of Clang and GCC on Unix.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace kcc::detail {

using Words = std::vector<std::string>;

/// Replaces each @FILE with the file's words, nested ones too. One that cannot be read as UTF-8
/// text stays as it is, for Clang to read or report.
Words expandResponseFiles(const Words &Arguments);

/// The text of a response file that holds \p Arguments.
std::string formatResponseFile(std::span<const std::string> Arguments);

} // namespace kcc::detail
