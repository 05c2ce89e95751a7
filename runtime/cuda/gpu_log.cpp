#include "runtime/cuda/gpu_log.hpp"

#include "runtime/core/allocations.hpp"
#include "runtime/core/log.hpp"

#include <utility>

namespace kcc::detail::cuda {
namespace {

void fetch(const session &cuda, CUstream stream, void *host, const device_memory &from,
           size_t bytes) {
  cuda.call(&driver::cuMemcpyDtoHAsync_v2, host, address_of(from.get()), bytes, stream);
  cuda.call(&driver::cuStreamSynchronize, stream);
}

} // namespace

gpu_log::gpu_log(backend &device, const session &cuda, CUstream stream)
    : device_(device),
      alarm_(reinterpret_cast<std::uint32_t *>(device.allocate_pinned(sizeof(std::uint32_t))),
             {&device}),
      header_(allocate_on(device, sizeof(abi::device_log))) {
  if (alarm_)
    *alarm_ = 0;
  sent_.failure.alarm = alarm_.get();
  store(cuda, stream, nullptr, sizeof(abi::device_log));
}

/// Writes the first `bytes` of an empty log.
void gpu_log::store(const session &cuda, CUstream stream, void *print_data, size_t bytes) {
  sent_.print_data = static_cast<unsigned char *>(print_data);
  sent_.print_capacity = print_data ? print_capacity : 0;
  cuda.call(&driver::cuMemcpyHtoDAsync_v2, address_of(header_.get()), &sent_, bytes, stream);
  cuda.call(&driver::cuStreamSynchronize, stream);
}

void gpu_log::make_room_to_print(const session &cuda, CUstream stream) {
  if (print_data_)
    return;
  device_memory room = allocate_on(device_, print_capacity);
  store(cuda, stream, room.get(), offsetof(abi::device_log, print_used));
  print_data_ = std::move(room);
}

void gpu_log::make_room_for_frame(const session &cuda, CUstream stream, size_t bytes) {
  if (bytes <= frame_bytes_)
    return;
  device_memory room = allocate_on(device_, bytes);
  sent_.frame = static_cast<abi::serial_frame *>(room.get());
  cuda.call(&driver::cuMemcpyHtoDAsync_v2,
            address_of(header_.get()) + offsetof(abi::device_log, frame),
            static_cast<const void *>(&sent_.frame), sizeof(void *), stream);
  // Earlier kernels of the stream may still be using the old one.
  cuda.call(&driver::cuStreamSynchronize, stream);
  frame_ = std::move(room);
  frame_bytes_ = bytes;
}

void gpu_log::expect(std::uint32_t kernel_flags) {
  const bool gives_alarm = alarm_ && (kernel_flags & abi::sets_alarm);
  must_fetch_ |= (kernel_flags & abi::prints) || ((kernel_flags & abi::can_fail) && !gives_alarm);
}

outcome gpu_log::drain(const session &cuda, CUstream stream) {
  const bool has_failed = alarm_ && std::exchange(*alarm_, 0) != 0;
  if (!std::exchange(must_fetch_, false) && !has_failed)
    return std::nullopt;
  fetch(cuda, stream, &received_, header_, sizeof received_);
  if (!received_.failure.claimed && received_.print_used == 0 && received_.print_dropped == 0)
    return std::nullopt;
  records_.resize(print_data_ ? std::min(received_.print_used, print_capacity) : 0);
  if (!records_.empty())
    fetch(cuda, stream, records_.data(), print_data_, records_.size());
  store(cuda, stream, print_data_.get(), sizeof sent_);
  return report(received_, records_);
}

} // namespace kcc::detail::cuda
