#include "driver/Supervisor.h"

#include "driver/Process.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <thread>

namespace kcc::detail {
namespace {

bool isIgnored(int Signal) {
  struct sigaction Action{};
  return sigaction(Signal, nullptr, &Action) == 0 && Action.sa_handler == SIG_IGN;
}

std::set<pid_t> children() {
  std::ifstream List("/proc/thread-self/children");
  return {std::istream_iterator<pid_t>(List), {}};
}

/// A signal for kcc's whole group has reached \p Child too, and a second would end Clang in the
/// middle of removing its files. So the child gets a moment to end first. It is not reaped.
void passOn(pid_t Child, int Signal) {
  using namespace std::chrono_literals;
  for (auto Waited = 0ms; Waited < 100ms; Waited += 2ms) {
    siginfo_t Ended{};
    if (waitid(P_PID, Child, &Ended, WEXITED | WNOHANG | WNOWAIT) != 0 || Ended.si_pid == Child)
      return;
    std::this_thread::sleep_for(2ms);
  }
  kill(Child, Signal);
}

/// After a crash, Clang writes a script that repeats it, and tells the user where.
bool holdsCrashReport(const std::filesystem::path &Folder) {
  std::error_code Ignored;
  return std::ranges::any_of(std::filesystem::directory_iterator(Folder, Ignored),
                             [](const auto &File) { return File.path().extension() == ".sh"; });
}

/// Clang does not pass a signal on to its compile, ptxas or the linker. While this lives, those
/// become kcc's children once their parents are gone. A process group would reach them too, but
/// would take them away from the terminal.
class Orphans {
public:
  Orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }
  ~Orphans() { prctl(PR_SET_CHILD_SUBREAPER, 0); }
  Orphans(const Orphans &) = delete;
  Orphans &operator=(const Orphans &) = delete;

  void endAll() const {
    for (std::set<pid_t> Generation; !(Generation = adopted()).empty();) {
      for (pid_t Orphan : Generation)
        passOn(Orphan, SIGTERM);
      for (pid_t Orphan : Generation)
        waitpid(Orphan, nullptr, 0);
    }
  }

private:
  std::set<pid_t> adopted() const {
    std::set<pid_t> Found = children();
    std::erase_if(Found, [&](pid_t Child) { return Inherited.contains(Child); });
    return Found;
  }

  /// A shell's, as after `tee log & exec kcc`.
  const std::set<pid_t> Inherited = children();
};

} // namespace

ChildSupervisor::ChildSupervisor() {
  // An inherited SIG_IGN would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&Awaited);
  for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE})
    if (!isIgnored(Signal))
      sigaddset(&Awaited, Signal);
  sigprocmask(SIG_BLOCK, &Awaited, &OriginalMask);
}

ChildSupervisor::~ChildSupervisor() {
  sigprocmask(SIG_SETMASK, &OriginalMask, nullptr);
  if (MustResignal)
    raise(StopSignal);
}

int ChildSupervisor::runCompiler(const Words &Command, TemporaryFolder &Scratch) {
  const Orphans Left;
  const int Status = supervise(Command, [&] {
    prctl(PR_SET_PDEATHSIG, SIGTERM); // kcc cannot pass SIGKILL on.
    if (Scratch.exists())
      setenv("TMPDIR", Scratch.path().c_str(), /*replace=*/1);
  });
  if (Status != 0 && (wasAskedToStop() || Status > 128))
    Left.endAll();
  MustResignal = wasAskedToStop(); // Even if Clang was just finishing.
  if (Status != 0 && holdsCrashReport(Scratch.path()))
    Scratch.keep();
  return Status;
}

int ChildSupervisor::supervise(const Words &Command, const std::function<void()> &PrepareChild) {
  const pid_t Child = fork();
  if (Child < 0)
    throw systemFailure("cannot run " + Command.front());
  if (Child == 0) {
    try {
      PrepareChild();
      sigprocmask(SIG_SETMASK, &OriginalMask, nullptr);
      become(Command);
    } catch (const std::exception &Error) {
      _exit(reportFailure(Error));
    }
  }

  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    siginfo_t Received;
    if (sigwaitinfo(&Awaited, &Received) < 0 || Received.si_signo == SIGCHLD)
      continue;
    StopSignal = Received.si_signo;
    // The terminal's Ctrl-C and Ctrl-\ have reached the child already.
    if (Received.si_code != SI_KERNEL || StopSignal == SIGHUP)
      passOn(Child, StopSignal);
  }
  if (WIFEXITED(Status))
    return WEXITSTATUS(Status);

  int Signal = WTERMSIG(Status);
  MustResignal = Signal == StopSignal;
  // A shell would have said this, had it started the program itself.
  if (!MustResignal && Signal != SIGINT && Signal != SIGPIPE)
    std::cerr << "kcc: " << Command.front() << ": " << strsignal(Signal) << '\n';
  return 128 + Signal;
}

} // namespace kcc::detail
