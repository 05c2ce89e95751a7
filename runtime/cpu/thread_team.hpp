// The general path for barriers: each thread of a block has a stack, and can wait anywhere.
#pragma once

#include "runtime/abi/descriptor.hpp"
#include "runtime/cpu/fiber.hpp"

#include <string>
#include <vector>

namespace kcc::detail::cpu {

class thread_team {
public:
  /// Makes every thread of `block` ready to start at `entry`. Throws kcc::error.
  void prepare(const void *arguments, const abi::cpu_block &block, abi::cpu_thread_entry entry,
               std::uint64_t stack_bytes);
  /// Runs the threads until all have returned. Gives false if they wait for one another for good.
  [[nodiscard]] bool run();
  /// After run has given false: who waits where.
  [[nodiscard]] std::string describe_deadlock() const;

  [[nodiscard]] std::size_t reserved_bytes() const { return stacks_.reserved_bytes(); }

private:
  static constexpr unsigned warp_size = 32;

  struct thread : abi::cpu_thread {
    thread_team *team = nullptr;
    fiber state;
    std::uint32_t value = 0, source_lane = 0, result = 0;
    abi::wait_kind waits_at{};
  };

  struct warp {
    std::uint32_t live = 0;  ///< A bit for each lane that exists and has not returned.
    std::uint32_t kinds = 0; ///< A bit for each wait_kind at which some lane waits.
  };

  static void run_thread(void *address);
  static std::uint32_t wait(abi::cpu_thread *, abi::wait_kind, std::uint32_t, std::uint32_t);
  void run_warp(std::size_t index);
  void pass_turn(fiber &from);
  void exchange();

  const void *arguments_ = nullptr;
  const abi::cpu_block *block_ = nullptr;
  abi::cpu_thread_entry entry_ = nullptr;
  stack_set stacks_;
  std::vector<thread> threads_;
  std::vector<warp> warps_;
  fiber scheduler_;

  // The warp whose turn it is.
  warp *warp_ = nullptr;
  thread *lanes_ = nullptr;
  std::uint32_t lanes_to_run_ = 0;
};

} // namespace kcc::detail::cpu
