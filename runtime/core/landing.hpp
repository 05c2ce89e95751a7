#pragma once

#include "runtime/core/backend.hpp"

namespace kcc::detail {

/// Host memory in which results arrive from a GPU, before they go to their places. Middle sizes
/// come from the device's pool of pinned memory, which the driver fills without a copy of its own.
class landing {
public:
  static constexpr std::size_t pooled_bytes = 4 << 20;

  landing(backend &device, std::size_t bytes) : device_(device) {
    constexpr std::size_t worth_pinning = 64 << 10;
    if (bytes >= worth_pinning && bytes <= pooled_bytes) {
      pinned_ = device.landings.take();
      if (!pinned_)
        pinned_ = device.allocate_pinned(pooled_bytes);
    }
    if (!pinned_)
      plain_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  }
  ~landing() {
    if (pinned_ && !device_.landings.keep(pinned_))
      device_.deallocate_pinned(pinned_);
  }
  landing(const landing &) = delete;
  landing &operator=(const landing &) = delete;

  [[nodiscard]] std::byte *get() const { return pinned_ ? pinned_ : plain_.get(); }

private:
  backend &device_;
  std::byte *pinned_ = nullptr;
  std::unique_ptr<std::byte[]> plain_;
};

} // namespace kcc::detail
