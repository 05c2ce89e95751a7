#pragma once

#include "driver/Installation.h"
#include "driver/ResponseFile.h"

namespace kcc::detail {

/// `kcc run FILE [OPTION]... [-- ARGS]`. Returns the program's status, or a failed build's.
int buildAndRun(const Words &Arguments, const Installation &Kcc);

} // namespace kcc::detail
