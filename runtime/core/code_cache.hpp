// What hangs off the `state` fields of descriptors: each device's loaded form of a kernel or
// module.
#pragma once

#include "runtime/abi/descriptor.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace kcc::detail {

constexpr std::size_t cpu_slot = 0; ///< GPU n has slot n + 1.
constexpr std::size_t max_gpus = 64;

/// Holds one object for each device, made on first use. Later uses take no lock.
class code_cache {
public:
  struct entry {
    virtual ~entry() = default;
  };

  ~code_cache() {
    for (auto &slot : slots_)
      delete slot.load();
  }

  template <class Entry, class... Arguments>
  Entry &get(std::size_t slot, Arguments &...constructor_arguments) {
    if (!slots_[slot].load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!slots_[slot].load())
        slots_[slot] = new Entry(constructor_arguments...);
    }
    return static_cast<Entry &>(*slots_[slot].load(std::memory_order_acquire));
  }

private:
  std::mutex mutex_;
  std::array<std::atomic<entry *>, max_gpus + 1> slots_{};
};

struct kernel_code {
  abi::kernel &descriptor;
  std::uint64_t tag;
  code_cache &module_cache; ///< Shared by the kernels of one object file.
  const char *entry = descriptor.entry;
  std::uint32_t flags = descriptor.flags;
  code_cache cache{};
  /// The same kernel with its fast entry's symbol and flags, if it has one. Only for a GPU.
  std::unique_ptr<kernel_code> fast{};
};

/// Lives until the kernel's library is unloaded.
kernel_code &code_of(abi::kernel &kernel);

/// The name of the kernel with this tag, even if it has been unloaded since.
std::string kernel_name(std::uint64_t tag);

} // namespace kcc::detail
