// Finds and reads kcc.toml.
#pragma once

#include "config/Options.h"

namespace kcc::detail {

/// The nearest kcc.toml in the folder of \p SourceFile or above it, or an empty string.
/// Standard input ("-") counts as a file in the working directory.
std::string findConfigFile(const std::string &SourceFile);

/// Applies every key of the file to \p Result. An error starts with "path:line: ".
std::optional<OptionError> applyConfigFile(const std::string &Path, Options &Result);

} // namespace kcc::detail
