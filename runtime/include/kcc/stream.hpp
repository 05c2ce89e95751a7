#pragma once

#include <kcc/detail/api.hpp>
#include <kcc/error.hpp>

#include <utility>

struct CUstream_st; // CUstream and cudaStream_t point to this.

namespace kcc {
namespace detail {

class marker;
class queue;
struct handles;

KCC_API void release(marker *handle) noexcept;
KCC_API void release(queue *handle) noexcept;

/// Sole ownership of an object that only the library can see.
template <class T> class owned {
public:
  explicit owned(T *handle = nullptr) noexcept : handle_(handle) {}
  owned(owned &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  owned &operator=(owned &&other) noexcept {
    release(std::exchange(handle_, std::exchange(other.handle_, nullptr)));
    return *this;
  }
  ~owned() { release(handle_); }

  [[nodiscard]] T *get() const noexcept { return handle_; }

private:
  T *handle_;
};

} // namespace detail

/// A point in a stream's work, made by `stream::record`. Move-only.
class event {
  friend struct detail::handles;
  detail::owned<detail::marker> handle_;
};

/// Launches that run in order, on the device that was current when the stream was made.
/// Move-only. Destroying a stream waits for its work.
class stream {
public:
  KCC_API stream();
  /// Wraps a stream of the current GPU's primary context. The caller still owns it.
  KCC_API explicit stream(CUstream_st *native);

  /// Waits for the work so far, and throws any failure in it.
  KCC_API void synchronize();
  [[nodiscard]] KCC_API event record();
  /// Makes later work in this stream come after `point`.
  KCC_API void wait(const event &point);

private:
  friend struct detail::handles;
  detail::owned<detail::queue> handle_;
};

/// Waits for both events, which must belong to one device, and gives the time between them.
[[nodiscard]] KCC_API double elapsed_ms(const event &start, const event &stop);

} // namespace kcc
