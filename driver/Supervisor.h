// Runs children in such a way that kcc can clean up after an interruption.
#pragma once

#include "driver/ResponseFile.h"
#include "driver/TemporaryFolder.h"

#include <csignal>
#include <functional>

namespace kcc::detail {

/// While this lives, a request to end kcc goes to the child instead. Its destructor then lets the
/// request take effect, so declare it before whatever needs cleaning up.
class ChildSupervisor {
public:
  ChildSupervisor();
  ~ChildSupervisor();
  ChildSupervisor(const ChildSupervisor &) = delete;
  ChildSupervisor &operator=(const ChildSupervisor &) = delete;

  /// Returns the command's exit status, or 128 plus the signal that ended it.
  int run(const Words &Command) {
    return supervise(Command, [] {});
  }
  /// The same for Clang. Its temporary files go into \p Scratch, and if it does not succeed, no
  /// process that it started is left.
  int runCompiler(const Words &Command, TemporaryFolder &Scratch);
  bool wasAskedToStop() const { return StopSignal != 0; }

private:
  int supervise(const Words &Command, const std::function<void()> &PrepareChild);

  sigset_t Awaited{};
  sigset_t OriginalMask{};
  int StopSignal = 0;
  /// The child died of the request. A shell stops its script only if kcc does the same.
  bool MustResignal = false;
};

} // namespace kcc::detail
