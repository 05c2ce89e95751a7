#include "runtime/cpu/workers.hpp"

#include "runtime/core/text.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>

namespace kcc::detail::cpu {
namespace {

constexpr unsigned max_workers = 4096;

unsigned affinity_cores() {
  std::array<cpu_set_t, 16> mask{}; // One cpu_set_t stops at 1,024 processors.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0)
    return 1;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

std::optional<unsigned> quota_cores(const std::string &group) {
  std::string quota, period;
  if (!(std::ifstream(group + "/cpu.max") >> quota >> period)) {
    std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  const auto allowed = parse_count(quota), each = parse_count(period);
  if (!allowed || !each || *each == 0)
    return std::nullopt;
  return std::clamp<std::uint64_t>((*allowed + *each - 1) / *each, 1, max_workers);
}

unsigned count_workers() {
  const std::string_view value = environment("KCC_THREADS");
  if (value.empty())
    return std::min(affinity_cores(),
                    cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup").value_or(max_workers));
  const auto count = parse_count(value);
  if (!count || *count == 0 || *count > max_workers)
    fail("KCC_THREADS is '", value, "'; use a number from 1 to ", max_workers);
  return *count;
}

} // namespace

std::optional<unsigned> cgroup_cores(const std::string &membership, const std::string &root) {
  std::optional<unsigned> tightest;
  std::ifstream groups(membership);
  // Each line is "id:controllers:path". Version 2 names no controllers.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && concat(",", controllers, ",").find(",cpu,") == std::string::npos)
      continue;
    for (path += '/'; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      if (const auto cores = quota_cores(concat(root, "/", controllers, path)))
        tightest = std::min(*cores, tightest.value_or(*cores));
    }
  }
  return tightest;
}

unsigned worker_count() {
  static const unsigned count = count_workers();
  return count;
}

std::optional<pthread_t> start_thread(void *(*body)(void *), void *argument) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF})
    sigdelset(&blocked, own);

  pthread_t thread;
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const int problem = pthread_create(&thread, nullptr, body, argument);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return problem ? std::nullopt : std::optional(thread);
}

} // namespace kcc::detail::cpu
