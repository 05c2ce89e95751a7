#pragma once

#include "runtime/cpu/grid_job.hpp"

namespace kcc::detail::cpu {

struct job_slot;

/// While it lives, the process's worker threads help with `job`. Its destructor waits for the
/// blocks that they have started. The workers start on first use, and again in a forked child.
class shared_job {
public:
  explicit shared_job(grid_job &job);
  ~shared_job();
  shared_job(const shared_job &) = delete;
  shared_job &operator=(const shared_job &) = delete;

private:
  job_slot *slot_; ///< Null where so many threads are launching that this one works alone.
};

} // namespace kcc::detail::cpu
