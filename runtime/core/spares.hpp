#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace kcc::detail {

/// Up to `Count` objects that wait for their next user. Takes no lock, and never frees them.
template <class T, std::size_t Count> class spares {
public:
  /// Null if there is none.
  T *take() noexcept {
    for (std::atomic<T *> &slot : slots_)
      if (slot.load(std::memory_order_relaxed))
        if (T *found = slot.exchange(nullptr))
          return found;
    return nullptr;
  }

  /// False if there is no room.
  [[nodiscard]] bool keep(T *spare) noexcept {
    for (std::atomic<T *> &slot : slots_)
      if (T *none = nullptr; slot.compare_exchange_strong(none, spare))
        return true;
    return false;
  }

private:
  std::array<std::atomic<T *>, Count> slots_{};
};

} // namespace kcc::detail
