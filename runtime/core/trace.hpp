// KCC_TRACE: lines on stderr, or a file in the Trace Event format that Perfetto opens.
#pragma once

#include <chrono>
#include <string_view>

namespace kcc::detail {

/// Work that ends now.
struct trace_event {
  std::string_view category, name, device, details;
  std::chrono::steady_clock::time_point start;
};

/// Throws if KCC_TRACE is wrong or its file cannot be made.
bool is_tracing();
void trace(const trace_event &event);

} // namespace kcc::detail
