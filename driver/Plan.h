// Turns a kcc command line into the Clang command that carries it out. Nothing here runs anything.
#pragma once

#include "driver/CommandLine.h"
#include "driver/Installation.h"

namespace kcc::detail {

/// The command, program first. Throws a Failure if kcc's own options are wrong.
Words planCompile(const CommandLine &Line, const Installation &Kcc);

/// The command with which `kcc run` builds \p Program.
Words planRunBuild(CommandLine Line, const std::string &Program, const Installation &Kcc);

} // namespace kcc::detail
