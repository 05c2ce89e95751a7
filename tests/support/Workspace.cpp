#include "tests/support/Workspace.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace kcc::test {

namespace fs = std::filesystem;

static std::system_error systemError(const std::string &What, int Code = errno) {
  return {Code, std::generic_category(), What};
}

std::ostream &operator<<(std::ostream &Stream, const CommandResult &Result) {
  return Stream << "status " << Result.Status << "\n--- stdout\n"
                << Result.Out << "--- stderr\n"
                << Result.Err;
}

std::string shellQuote(std::string_view Word) {
  std::string Quoted = "'";
  for (char Letter : Word)
    Quoted += Letter == '\'' ? std::string(R"('\'')") : std::string(1, Letter);
  return Quoted + "'";
}

Workspace::Workspace() {
  std::string Pattern = fs::temp_directory_path() / "kcc-test-XXXXXX";
  if (!mkdtemp(Pattern.data()))
    throw systemError("cannot create " + Pattern);
  Root = fs::canonical(Pattern);
  Folder = Root / "files";
  fs::create_directory(Folder);
}

Workspace::~Workspace() {
  std::error_code Ignored;
  fs::remove_all(Root, Ignored);
}

std::string Workspace::write(const fs::path &Name, std::string_view Contents) const {
  fs::path Path = Folder / Name;
  fs::create_directories(Path.parent_path());
  if (!(std::ofstream(Path, std::ios::binary) << Contents << std::flush))
    throw systemError("cannot write " + Path.string());
  return Path;
}

std::string Workspace::read(const fs::path &Name) const {
  std::ifstream File(Folder / Name, std::ios::binary);
  if (!File)
    throw systemError("cannot read " + Name.string());
  std::ostringstream Contents;
  Contents << File.rdbuf();
  return Contents.str();
}

bool Workspace::exists(const fs::path &Name) const { return fs::exists(Folder / Name); }

CommandResult Workspace::run(const std::string &Command) const {
  std::string Script = "cd " + shellQuote(Folder.string()) +
                       " || exit\nexec </dev/null >../out 2>../err\n" + Command;
  std::string Shell = "/bin/sh", Flag = "-c";
  std::array<char *, 4> Arguments{Shell.data(), Flag.data(), Script.data(), nullptr};
  pid_t Child = 0;
  if (int Code = posix_spawn(&Child, Shell.c_str(), nullptr, nullptr, Arguments.data(), environ))
    throw systemError("cannot start " + Shell, Code);
  int Status = 0;
  while (waitpid(Child, &Status, 0) < 0)
    if (errno != EINTR)
      throw systemError("cannot wait for " + Command);
  return {WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status), read(Root / "out"),
          read(Root / "err")};
}

} // namespace kcc::test
