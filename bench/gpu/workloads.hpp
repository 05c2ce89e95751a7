#pragma once

#include "driver.hpp"

#include <functional>
#include <span>

namespace bench::gpu {

/// A kernel and its twin on the same inputs. Each call launches and waits.
struct contest {
  std::function<void()> ours, theirs;
  /// Whether their results agree, after one call of each.
  std::function<bool()> agree;
  /// What a call must read and write, where memory alone limits it; else 0.
  double bytes = 0;
};

struct workload {
  const char *name;
  /// `small` asks for a size that suits a check on the simulator.
  std::function<contest(twin other, bool small)> prepare;
};

/// Those of ../kernels.
std::span<const workload> workloads();
/// Those of views, collectives and <kcc/algorithm.hpp>.
std::span<const workload> library_workloads();
/// Those of ../wide/kernels, which enter themselves.
inline std::vector<workload> &everyday_workloads() {
  static std::vector<workload> all;
  return all;
}

} // namespace bench::gpu
