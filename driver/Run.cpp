#include "driver/Run.h"

#include "driver/Failure.h"
#include "driver/Plan.h"
#include "driver/Process.h"

#include <algorithm>
#include <cstdlib>

namespace kcc::detail {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
public:
  TemporaryFolder() {
    const char *Chosen = std::getenv("TMPDIR");
    const std::string Parent = Chosen && *Chosen ? Chosen : "/tmp";
    std::string Pattern = fs::absolute(Parent) / "kcc-run-XXXXXX";
    if (!mkdtemp(Pattern.data()))
      throw systemFailure("cannot create a folder in " + Parent);
    Path = Pattern;
  }
  ~TemporaryFolder() {
    std::error_code Ignored;
    fs::remove_all(Path, Ignored);
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  const fs::path &path() const { return Path; }

private:
  fs::path Path;
};

/// The program is named after its source, for its own messages and for profilers.
fs::path programName(const CommandLine &Line) {
  return Line.Inputs.empty() ? "program" : fs::path(Line.Inputs.front().Path).stem();
}

} // namespace

int buildAndRun(const Words &Arguments, const Installation &Kcc) {
  auto Separator = std::ranges::find(Arguments, "--");
  const CommandLine Line = scanCommandLine(Words(Arguments.begin(), Separator));

  // In this order, so that the folder is gone before a signal can end kcc.
  ChildSupervisor Children;
  TemporaryFolder Folder;

  Words Program{Folder.path() / programName(Line)};
  if (Separator != Arguments.end())
    Program.insert(Program.end(), Separator + 1, Arguments.end());

  Words Build = planRunBuild(Line, Program.front(), Kcc);
  // Clang's own temporary files then go with the folder, even if it is interrupted.
  Build.insert(Build.begin(), {"/usr/bin/env", "TMPDIR=" + Folder.path().string()});
  if (int Status = Children.run(Build); Status != 0 || Line.OnlyPrintsCommands)
    return Status;
  return Children.wasAskedToStop() ? EXIT_FAILURE : Children.run(Program);
}

} // namespace kcc::detail
