#pragma once

#include <kcc/detail/api.hpp>

#include <string>

namespace kcc::detail {

/// For `kcc doctor`: the CPU, the driver, each GPU, the chosen device, and why a GPU is not in
/// use. One fact to a line. Problems are part of the text.
KCC_API std::string describe_devices() noexcept;

} // namespace kcc::detail
