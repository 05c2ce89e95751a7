#include "driver/Process.h"

#include "driver/Failure.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace kcc::detail {
namespace {

std::vector<char *> argumentPointers(const Words &Command) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Command)
    Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

/// A file that needs no removing, and that child processes inherit.
struct MemoryFile {
  int Descriptor = memfd_create("kcc", 0);

  MemoryFile() {
    if (Descriptor < 0)
      throw systemFailure("cannot create a temporary file");
  }
  ~MemoryFile() { close(Descriptor); }
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;

  std::string path() const { return "/proc/self/fd/" + std::to_string(Descriptor); }
};

} // namespace

void become(const Words &Command) {
  const std::string &Program = Command.front();
  execv(Program.c_str(), argumentPointers(Command).data());
  if (errno != E2BIG)
    throw systemFailure("cannot run " + Program);

  // The user's response files held more than a command line does.
  MemoryFile Arguments;
  if (!(std::ofstream(Arguments.path())
        << formatResponseFile(std::span(Command).subspan(1)) << std::flush))
    throw systemFailure("cannot write a response file");
  const Words Short{Program, "@" + Arguments.path()};
  execv(Program.c_str(), argumentPointers(Short).data());
  throw systemFailure("cannot run " + Program);
}

CapturedRun runAndCapture(const Words &Command) {
  MemoryFile Log;
  posix_spawn_file_actions_t Redirections;
  posix_spawn_file_actions_init(&Redirections);
  posix_spawn_file_actions_adddup2(&Redirections, Log.Descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Redirections, Log.Descriptor, STDERR_FILENO);
  pid_t Child = 0;
  int Error = posix_spawn(&Child, Command.front().c_str(), &Redirections, nullptr,
                          argumentPointers(Command).data(), environ);
  posix_spawn_file_actions_destroy(&Redirections);
  if (Error != 0)
    return {false, systemFailure("cannot run " + Command.front(), Error).what()};

  int Status = 0;
  bool Succeeded = waitpid(Child, &Status, 0) == Child && Status == 0;
  std::ostringstream Output;
  Output << std::ifstream(Log.path()).rdbuf();
  return {Succeeded, Output.str()};
}

} // namespace kcc::detail
