// An object also depends on files that no #include names: kcc.toml, the plugin, Clang and the
// CUDA toolkit. These flags show them to build tools.
#pragma once

#include "config/Options.h"
#include "driver/CommandLine.h"
#include "driver/Installation.h"

namespace kcc::detail {

/// Adds kcc.toml to the dependency file, and the plugin too where system headers are listed.
Words dependencyFlags(const CommandLine &Line, const Options &Given, const Installation &Kcc);

/// Puts a digest of them all into the preprocessed source, by which compiler caches know a file.
Words fingerprintFlags(const CommandLine &Line, const Options &Given, const Installation &Kcc);

} // namespace kcc::detail
