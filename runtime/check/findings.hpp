// How the checker words what it finds, and stops the launch.
#pragma once

#include "runtime/check/checker.hpp"

namespace kcc::detail::check {

struct past_access {
  stamp when;
  access_kind kind;
};

// Each ends the block of `self`.
[[noreturn]] void report_race(thread_state &self, std::uintptr_t address, past_access own,
                              past_access earlier);
[[noreturn]] void report_divergence(thread_state &self, const thread_state &other);
[[noreturn]] void report_limit(thread_state &self, const char *message);
/// With the finding that the launch has.
[[noreturn]] void stop(thread_state &self);

/// First lets the others reach a wait: if one writes there, the fault is a race. So it returns if
/// `flags` has abi::may_stop_thread.
void report_uninitialised(thread_state &self, std::uintptr_t address, std::uint32_t place,
                          std::uint32_t flags);

inline constexpr char out_of_memory[] =
    "out of memory for the records of --check; try a smaller input";

/// No exception may pass through a kernel's code.
template <class Step> void guarded(thread_state &self, Step step) noexcept {
  try {
    return step();
  } catch (const std::bad_alloc &) {
    self.launch->memory.clear(); // The message needs room.
  }
  report_limit(self, out_of_memory);
}

} // namespace kcc::detail::check
