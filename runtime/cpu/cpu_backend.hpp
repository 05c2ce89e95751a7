#pragma once

#include "runtime/core/backend.hpp"

namespace kcc::detail::cpu {

backend &device();

} // namespace kcc::detail::cpu
