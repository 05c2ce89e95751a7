#pragma once

#include <span>
#include <string>

namespace kcc::detail {

/// The text of print records, laid out as runtime/abi/device_log.hpp says. Damaged records end it.
std::string format_records(std::span<const unsigned char> records);

} // namespace kcc::detail
