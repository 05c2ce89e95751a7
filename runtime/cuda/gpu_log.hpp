#pragma once

#include "runtime/abi/device_log.hpp"
#include "runtime/core/backend.hpp"
#include "runtime/cuda/context.hpp"

namespace kcc::detail::cuda {

/// A device_log in a GPU's memory. One stream or plain call uses it at a time, so that a failure
/// reaches the wait that it belongs to.
class gpu_log {
public:
  gpu_log(backend &device, const session &cuda, CUstream stream);

  [[nodiscard]] abi::device_log *address() const {
    return static_cast<abi::device_log *>(header_.get());
  }
  /// Most kernels never print, so the buffer comes late. Leaves a recorded failure as it is.
  void make_room_to_print(const session &cuda, CUstream stream);
  /// Likewise for a phased kernel's frame.
  void make_room_for_frame(const session &cuda, CUstream stream, size_t bytes);
  /// Reports the contents and empties the log. The stream must be idle.
  [[nodiscard]] outcome drain(const session &cuda, CUstream stream);

  /// Before each launch that uses it.
  void expect(std::uint32_t kernel_flags);

private:
  struct unpin {
    backend *owner;
    void operator()(std::uint32_t *word) const noexcept {
      owner->deallocate_pinned(reinterpret_cast<std::byte *>(word));
    }
  };

  void store(const session &cuda, CUstream stream, void *print_data, size_t bytes);

  backend &device_;
  /// Pinned, so that a failing kernel can set it and the others cost no copy. May be null.
  std::unique_ptr<std::uint32_t, unpin> alarm_;
  bool must_fetch_ = false; ///< Since the last drain, a kernel may have left news and no alarm.
  // If a wait fails, a copy may still be using these. They outlive the device memory, whose
  // release waits for the device.
  abi::device_log sent_{}, received_{};
  std::vector<unsigned char> records_;
  device_memory header_, print_data_, frame_;
  size_t frame_bytes_ = 0;
};

} // namespace kcc::detail::cuda
