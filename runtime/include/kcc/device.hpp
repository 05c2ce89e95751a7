#pragma once

#include <kcc/detail/api.hpp>
#include <kcc/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kcc {
namespace detail {

class backend;
struct handles;

struct totals {
  std::uint64_t launches;
  std::uint64_t bytes_to_device;
  std::uint64_t bytes_to_host;
};

} // namespace detail

/// The CPU or one GPU. Valid for the life of the process.
class device {
public:
  [[nodiscard]] std::string name() const { return c_name(); }
  [[nodiscard]] KCC_API bool is_gpu() const noexcept;

  friend bool operator==(device, device) noexcept = default;

private:
  friend struct detail::handles;
  explicit device(detail::backend *handle) noexcept : handle_(handle) {}
  [[nodiscard]] KCC_API const char *c_name() const noexcept;

  detail::backend *handle_;
};

namespace detail {

KCC_API std::size_t device_count();
KCC_API device device_at(std::size_t index);

} // namespace detail

/// The GPUs in the driver's order, then the CPU.
[[nodiscard]] inline std::vector<device> devices() {
  std::vector<device> all;
  all.reserve(detail::device_count());
  for (std::size_t i = 0; i < detail::device_count(); ++i)
    all.push_back(detail::device_at(i));
  return all;
}

/// This thread's device: the one that KCC_DEVICE chooses, until `set_device` is called.
[[nodiscard]] KCC_API device current_device();
KCC_API void set_device(device chosen);

/// Waits for all kcc work on the current device, and throws any failure in it.
KCC_API void synchronize();

/// Totals for the whole process.
[[nodiscard]] KCC_API detail::totals stats() noexcept;

} // namespace kcc
