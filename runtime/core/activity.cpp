#include "runtime/core/activity.hpp"

#include "runtime/core/text.hpp"
#include "runtime/core/trace.hpp"

#include <kcc/device.hpp>

namespace kcc::detail {
namespace {

std::atomic<std::uint64_t> launches, bytes_to_device, bytes_to_host;

} // namespace

activity::activity(const backend &device) : device_(device) {
  if (is_tracing())
    start_ = std::chrono::steady_clock::now();
}

void activity::launched(const launch_request &request, bool in_stream) const {
  ++launches;
  const bool is_fast = request.code.entry != request.code.descriptor.entry;
  if (start_)
    trace({"launch", request.code.descriptor.name, device_.label,
           concat("grid ", request.shape.grid, ", block ", request.shape.block, ", ",
                  request.shape.shared_bytes, " shared bytes", in_stream ? ", in a stream" : "",
                  is_fast ? ", fast entry" : ""),
           *start_});
}

void activity::uploaded(std::size_t bytes) const {
  bytes_to_device += bytes;
  trace_copy("to device", bytes);
}

void activity::downloaded(std::size_t bytes) const {
  bytes_to_host += bytes;
  trace_copy("to host", bytes);
}

void activity::copied_within(std::size_t bytes) const { trace_copy("within device", bytes); }

void activity::trace_copy(const char *direction, std::size_t bytes) const {
  if (start_)
    trace({"copy", direction, device_.label, concat(bytes, " bytes"), *start_});
}

void upload(backend &device, void *to, const void *host, std::size_t bytes) {
  const activity work(device);
  device.upload(to, host, bytes);
  work.uploaded(bytes);
}

void download(backend &device, void *host, const void *from, std::size_t bytes) {
  const activity work(device);
  device.download(host, from, bytes);
  work.downloaded(bytes);
}

} // namespace kcc::detail

kcc::detail::totals kcc::stats() noexcept {
  return {detail::launches, detail::bytes_to_device, detail::bytes_to_host};
}
