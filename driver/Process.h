// Starts other programs. A command is the program's path followed by its arguments.
#pragma once

#include "driver/ResponseFile.h"

namespace kcc::detail {

/// Replaces this process with the command. One that is too long goes into a response file.
[[noreturn]] void become(const Words &Command);

struct CapturedRun {
  bool Succeeded = false;
  /// Standard output and standard error together.
  std::string Output;
};

CapturedRun runAndCapture(const Words &Command);

} // namespace kcc::detail
