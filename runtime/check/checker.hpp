// The runtime's part of --check: finds races, uninitialised reads and divergent barriers.
//
// One thread of the host runs the whole launch, and a clock ticks at each barrier, iteration and
// release. Two accesses race if no rule of the programming model orders them, whichever ran first.
#pragma once

#include "runtime/abi/check.hpp"
#include "runtime/check/arguments.hpp"
#include "runtime/check/history.hpp"
#include "runtime/check/knowledge.hpp"
#include "runtime/check/shadow.hpp"

#include <forward_list>

namespace kcc::detail::check {

struct launch_state;
struct block_state;
struct thread_state;

/// The barriers of one warp, one block or the grid.
struct meeting {
  /// The first to arrive at the one that some now wait at.
  const thread_state *first = nullptr;
  std::uint64_t completed = 0;
  /// When the latest ended. It orders all that the members did before.
  stamp time = 0;
  /// What the members had acquired by then, and what those have that have arrived since.
  knowledge known, gathered;
};

/// What the latest writes of each atomic variable have released.
using release_table = std::unordered_map<std::uintptr_t, knowledge>;

struct thread_state : abi::checked_thread {
  launch_state *launch;
  block_state *block;
  meeting *warp;
  /// The same thread, as its team knows it. Null in code that loops over the threads.
  abi::cpu_thread *scheduled;
  std::uintptr_t stack_top;
  unsigned number;

  stamp mark; ///< What its accesses' stamps have beside the time and the place.
  iteration current;
  stamp loop_start, iteration_start;

  knowledge acquired;
  /// What an acquire fence would add to that, and what its latest release fence released.
  knowledge seen, fenced;

  /// The stamp of its accesses, without a place.
  [[nodiscard]] stamp now() const;
  /// Advances the clock, and gives the new time.
  stamp tick();
  void leave_loop();
};

/// Serves the blocks that one block_runner runs.
struct block_state {
  explicit block_state(launch_state &launch) : launch(launch) {}

  /// Before each block. `body` is null if it loops over its threads. Throws std::bad_alloc.
  void start(const abi::cpu_block &next, abi::cpu_thread_entry body);
  /// In place of `body`.
  void run_thread(const void *arguments, abi::cpu_thread &scheduled);
  /// For a block without a `body`.
  const abi::checked_block &start_all_threads(const char *const *places);
  void pass_wait(abi::wait_kind kind);
  /// It runs from now until it ends or reaches sync_grid.
  void take_turn();
  void advance_written_end();
  thread_state &reset_thread(unsigned index);

  launch_state &launch;
  const abi::cpu_block *geometry = nullptr;
  abi::cpu_thread_entry entry = nullptr;
  std::uint64_t number = 0;
  byte_range shared;
  std::uintptr_t written_end = 0; ///< See abi::checked_thread.
  stamp start_time = 0, turn_time = 0;
  meeting barriers;
  std::vector<meeting> warps;
  std::vector<thread_state> threads;
  release_table released; ///< In shared memory.

  // For a block without a `body`, whose threads' variables lie on one stack or in `storage`.
  abi::checked_block for_loops{};
  std::uintptr_t stack_top = 0;
  byte_range storage;
  /// No thread has gained any knowledge, so each is as it started.
  bool has_plain_threads = false;
};

struct launch_state {
  explicit launch_state(const launch_request &request);

  block_state &add_block() { return blocks.emplace_front(*this); }
  stamp tick() { return clock += one_tick; }

  shadow memory;
  stamp clock = one_tick;
  meeting barriers{.time = one_tick, .known = {}, .gathered = {}};
  const bool has_one_block;
  history past;
  release_table released; ///< In global memory.

  const launch_request &request;
  const argument_memory arguments;
  const std::uint64_t watched_arguments, solitary_arguments;
  std::forward_list<block_state> blocks;

  /// The message for the host. After an uninitialised read, other threads go on and may replace it.
  outcome finding;
  unsigned atomics_since_finding = 0;
};

/// The part of kcc_check_atomic that a plain access has too.
void check_atomic_access(thread_state &self, const void *address, std::uint64_t bytes,
                         std::uint32_t place, std::uint32_t flags);

inline stamp thread_state::now() const { return launch->clock | mark; }
inline stamp thread_state::tick() { return launch->tick(); }

} // namespace kcc::detail::check
