#include "driver/Compile.h"

#include "driver/Plan.h"
#include "driver/Process.h"
#include "driver/Supervisor.h"

namespace kcc::detail {
namespace {

namespace fs = std::filesystem;

/// Nothing for a device, a pipe or a missing file.
std::optional<fs::file_time_type> timeWritten(const fs::path &File) {
  std::error_code Error;
  if (!fs::is_regular_file(fs::symlink_status(File, Error)))
    return std::nullopt;
  return fs::last_write_time(File, Error);
}

} // namespace

int compile(const CommandLine &Line, const Installation &Kcc) {
  const Words Command = planCompile(Line, Kcc);
  if (Line.OnlyPreprocesses || Line.OnlyPrintsCommands || Line.Inputs.empty())
    become(Command); // It starts no other process and makes no temporary file.

  ChildSupervisor Children;
  TemporaryFolder Scratch;
  const fs::path Output = Line.Output.value_or("a.out");
  const auto Before = timeWritten(Output);
  const int Status = Children.runCompiler(Command, Scratch);
  // Clang renames a finished file into place, but a linker writes its own there, and make would
  // take half a program for a new one.
  if (Status != 0 && Line.links() && (Children.wasAskedToStop() || Status > 128))
    if (const auto After = timeWritten(Output); After && After != Before) {
      std::error_code Ignored;
      fs::remove(Output, Ignored);
    }
  return Status;
}

} // namespace kcc::detail
