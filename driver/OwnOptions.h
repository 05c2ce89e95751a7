// kcc's own flags, read with CLI11 from the option table.
#pragma once

#include "config/Options.h"
#include "driver/ResponseFile.h"

namespace kcc::detail {

struct OwnOptions {
  /// "name=value" for each option given. The plugin combines them with kcc.toml.
  Words PluginArguments;
  /// What the flags alone say.
  Options Values;
};

/// Throws a Failure if a value is missing or wrong.
OwnOptions parseOwnOptions(const Words &Flags);

std::string helpText();

} // namespace kcc::detail
