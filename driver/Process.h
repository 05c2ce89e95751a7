// Starts other programs. A command is the program's path followed by its arguments.
#pragma once

#include "driver/ResponseFile.h"

#include <csignal>

namespace kcc::detail {

/// Replaces kcc with Clang, which so gets its signals and gives its status.
[[noreturn]] void becomeCompiler(const Words &Command);

struct CapturedRun {
  bool Succeeded = false;
  /// Standard output and standard error together.
  std::string Output;
};

CapturedRun runAndCapture(const Words &Command);

/// While this lives, a request to end kcc goes to the child instead, so that kcc can clean up.
/// Its destructor then lets the request take effect.
class ChildSupervisor {
public:
  ChildSupervisor();
  ~ChildSupervisor();
  ChildSupervisor(const ChildSupervisor &) = delete;
  ChildSupervisor &operator=(const ChildSupervisor &) = delete;

  /// Returns the command's exit status, or 128 plus the signal that ended it.
  int run(const Words &Command);
  bool wasAskedToStop() const { return StopSignal != 0; }

private:
  sigset_t Awaited{};
  sigset_t OriginalMask{};
  int StopSignal = 0;
  /// The child died of the request. A shell stops its script only if kcc does the same.
  bool MustResignal = false;
};

} // namespace kcc::detail
