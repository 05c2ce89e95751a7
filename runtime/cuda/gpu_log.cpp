#include "runtime/cuda/gpu_log.hpp"

#include "runtime/core/allocations.hpp"
#include "runtime/core/log.hpp"

namespace kcc::detail::cuda {
namespace {

void fetch(const session &cuda, CUstream stream, void *host, const device_memory &from,
           size_t bytes) {
  cuda.call(&driver::cuMemcpyDtoHAsync_v2, host, address_of(from.get()), bytes, stream);
  cuda.call(&driver::cuStreamSynchronize, stream);
}

} // namespace

gpu_log::gpu_log(backend &device, const session &cuda, CUstream stream)
    : device_(device), header_(allocate_on(device, sizeof(abi::device_log))) {
  store(cuda, stream, nullptr, sizeof(abi::device_log));
}

/// Writes the first `bytes` of an empty log.
void gpu_log::store(const session &cuda, CUstream stream, void *print_data, size_t bytes) const {
  abi::device_log empty{};
  empty.print_data = static_cast<unsigned char *>(print_data);
  empty.print_capacity = print_data ? print_capacity : 0;
  cuda.call(&driver::cuMemcpyHtoDAsync_v2, address_of(header_.get()), &empty, bytes, stream);
  cuda.call(&driver::cuStreamSynchronize, stream);
}

void gpu_log::make_room_to_print(const session &cuda, CUstream stream) {
  if (print_data_)
    return;
  device_memory room = allocate_on(device_, print_capacity);
  store(cuda, stream, room.get(), offsetof(abi::device_log, print_used));
  print_data_ = std::move(room);
}

outcome gpu_log::drain(const session &cuda, CUstream stream) {
  abi::device_log log{};
  fetch(cuda, stream, &log, header_, sizeof log);
  if (!log.failure.claimed && log.print_used == 0 && log.print_dropped == 0)
    return std::nullopt;
  std::vector<unsigned char> records(print_data_ ? std::min(log.print_used, print_capacity) : 0);
  if (!records.empty())
    fetch(cuda, stream, records.data(), print_data_, records.size());
  store(cuda, stream, print_data_.get(), sizeof log);
  return report(log, records);
}

} // namespace kcc::detail::cuda
