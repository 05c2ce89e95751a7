#include "runtime/check/findings.hpp"

#include "runtime/core/text.hpp"

namespace kcc::detail::check {
namespace {

dim3 position(std::uint64_t number, dim3 extents) {
  return {number % extents.x, number / extents.x % extents.y, number / extents.x / extents.y};
}

std::string name_thread(const launch_state &launch, std::uint64_t block, unsigned thread) {
  const shape &extents = launch.request.shape;
  return concat("thread ", position(thread, extents.block), " of block ",
                position(block, extents.grid));
}

std::string name_iteration(const iteration &which) {
  const auto [i, j, k] =
      std::array{static_cast<std::int64_t>(which.i), static_cast<std::int64_t>(which.j),
                 static_cast<std::int64_t>(which.k)};
  return which.rank == 1   ? concat("iteration ", k)
         : which.rank == 2 ? concat("iteration (", j, ", ", k, ")")
                           : concat("iteration (", i, ", ", j, ", ", k, ")");
}

std::string name_memory(const thread_state &self, std::uintptr_t address) {
  const byte_range shared = self.block->shared;
  return shared.contains({address, address + 1})
             ? concat("shared memory (byte ", address - shared.begin, ")")
             : self.launch->arguments.name_of(address);
}

std::string describe(const thread_state &self, past_access access) {
  const launch_state &launch = *self.launch;
  const iteration within = launch.past.iteration_of(access.when);
  const std::string thread =
      name_thread(launch, launch.past.block_of(access.when), thread_of(access.when));
  return concat(access.kind == plain_write    ? "a write"
                : access.kind == plain_read   ? "a read"
                : access.kind == atomic_write ? "an atomic write"
                                              : "an atomic read",
                " at ", self.places[place_of(access.when)], " by ",
                access.when & roaming ? name_iteration(within)
                : within.rank != 0    ? concat(thread, " in ", name_iteration(within))
                                      : thread);
}

std::string describe_wait(const thread_state &waiter) {
  return concat(name_thread(*waiter.launch, waiter.block->number, waiter.number), " waits at ",
                waiter.places[waiter.wait_place]);
}

void record(thread_state &self, std::uint32_t place, std::string_view message) {
  launch_state &launch = *self.launch;
  const shape &extents = launch.request.shape;
  launch.finding = concat("kernel '", launch.request.code.descriptor.name, "' failed",
                          place != 0 ? concat(" at ", self.places[place]) : "", ": ", message,
                          " [block ", position(self.block->number, extents.grid), ", thread ",
                          position(self.number, extents.block), "]");
}

} // namespace

void report_race(thread_state &self, std::uintptr_t address, past_access own, past_access earlier) {
  record(self, place_of(own.when),
         concat("data race on ", name_memory(self, address), ": ", describe(self, own), ", and ",
                describe(self, earlier)));
  stop(self);
}

void report_divergence(thread_state &self, const thread_state &other) {
  if (!self.launch->finding)
    record(self, self.wait_place,
           concat("divergent barriers: ", describe_wait(self), ", but ", describe_wait(other)));
  stop(self);
}

void report_uninitialised(thread_state &self, std::uintptr_t address, std::uint32_t place,
                          std::uint32_t flags) {
  if (!self.launch->finding)
    record(self, place, "a read of uninitialised " + name_memory(self, address));
  if (self.scheduled)
    self.scheduled->wait(self.scheduled, abi::wait_kind::block, 0, 0);
  self.must_stop = true;
  if (!(flags & abi::may_stop_thread))
    stop(self);
}

void report_limit(thread_state &self, const char *message) {
  record(self, 0, message);
  stop(self);
}

void stop(thread_state &self) {
  self.block->geometry->abandon(self.block->geometry);
  __builtin_unreachable();
}

} // namespace kcc::detail::check
