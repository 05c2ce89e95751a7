// Stacks, and switching between them without the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" void kcc_switch_stacks(void **saved, void *next);

namespace kcc::detail::cpu {

/// Code that has stopped and can go on, on any thread.
class fiber {
public:
  /// The next switch to this fiber calls `body`, which must never return.
  void start(std::byte *stack_top, void (*body)(void *), void *argument);
  /// Stops the running code as this fiber.
  void switch_to(const fiber &next) { kcc_switch_stacks(&stack_pointer_, next.stack_pointer_); }

private:
  void *stack_pointer_ = nullptr;
};

/// Stacks of one size, each above a guard page. Only the pages that are used take memory.
class stack_set {
public:
  stack_set() = default;
  ~stack_set() { release(); }
  stack_set(const stack_set &) = delete;
  stack_set &operator=(const stack_set &) = delete;

  /// Keeps the stacks that it has if they will do. Throws kcc::error.
  void reserve(std::size_t count, std::uint64_t bytes_each);
  [[nodiscard]] std::byte *top(std::size_t index) const;
  [[nodiscard]] std::size_t reserved_bytes() const { return count_ * stride_; }

private:
  void guard(std::byte *page);
  void release();

  std::byte *base_ = nullptr;
  std::size_t count_ = 0, stride_ = 0;
  std::ptrdiff_t protected_pages_ = 0;
};

} // namespace kcc::detail::cpu
