// Counts work for kcc::stats and logs it for KCC_TRACE.
#pragma once

#include "runtime/core/backend.hpp"

#include <chrono>

namespace kcc::detail {

/// Made just before a piece of work, and told what it was once that is done.
class activity {
public:
  /// Throws if KCC_TRACE is wrong.
  explicit activity(const backend &device);

  void launched(const launch_request &request, bool in_stream) const;
  void uploaded(std::size_t bytes) const;
  void downloaded(std::size_t bytes) const;
  void copied_within(std::size_t bytes) const;

private:
  void trace_copy(const char *direction, std::size_t bytes) const;

  const backend &device_;
  std::optional<std::chrono::steady_clock::time_point> start_; ///< Only when tracing.
};

/// The backend's copies, counted and traced.
void upload(backend &device, void *to, const void *host, std::size_t bytes);
void download(backend &device, void *host, const void *from, std::size_t bytes);

} // namespace kcc::detail
