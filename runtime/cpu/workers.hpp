// How many threads run blocks, and the threads themselves.
#pragma once

#include <pthread.h>

#include <optional>
#include <string>

namespace kcc::detail::cpu {

/// KCC_THREADS, or the cores that this process may use. The launching thread is one of them.
unsigned worker_count();

/// The tightest CPU quota, in whole cores, of a process's control groups and their ancestors.
/// `membership` names a file like /proc/self/cgroup, and `root` is where the groups are mounted.
std::optional<unsigned> cgroup_cores(const std::string &membership, const std::string &root);

/// Starts a thread that leaves the program's signals to other threads.
std::optional<pthread_t> start_thread(void *(*body)(void *), void *argument);

} // namespace kcc::detail::cpu
