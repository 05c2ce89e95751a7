// kcc [OPTION]... FILE...
#pragma once

#include "driver/CommandLine.h"
#include "driver/Installation.h"

namespace kcc::detail {

/// Returns Clang's status. If that is a failure, no partial output or temporary file is left.
int compile(const CommandLine &Line, const Installation &Kcc);

} // namespace kcc::detail
