#pragma once

#include "driver/Installation.h"

#include <ostream>

namespace kcc::detail {

/// `kcc doctor`. Returns whether kcc can compile; a missing toolkit or GPU is no fault.
bool describeInstallation(const Installation &Kcc, std::ostream &Out);

} // namespace kcc::detail
