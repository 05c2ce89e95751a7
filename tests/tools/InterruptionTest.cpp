// A compile that is interrupted or fails leaves the folder as it was, and no process running.

#include "tests/tools/InstalledKcc.h"

#include <csignal>

namespace kcc::test {
namespace {

using testing::HasSubstr;

/// It includes nothing, since it is compiled dozens of times.
constexpr std::string_view Program = "[[kernel]] void set(int *p) { *p = 1; }\nint main() {}\n";

class Interruption : public InstalledKcc {
protected:
  Interruption() {
    Files.write("work/app.cpp", Program);
    Files.write("work/waits.cpp", "#include \"../ready\"\n");
    Files.write("work/app", "an older program");
    // Each stand-in for a tool writes some of its output, says so, and then takes its time.
    const std::string Tool = R"(#!/bin/sh
      while [ "$1" != -o ]; do shift; done
      rm -f "$2"; echo partial >"$2"
      [ -z "$TOOL_FAILS" ] || exit 1
      : <../ready
      exec sleep 600)";
    Files.write("cuda/bin/ptxas", Tool);
    Files.write("linker", Tool);
    output("chmod +x cuda/bin/ptxas linker && mkfifo ready && mkdir work/tmp");
  }

  const std::string Setting = R"(cd work; export TMPDIR="$PWD/tmp" KCC_CUDA_PATH="$PWD/../cuda"
    )";
  const std::string Kcc = "kcc --cpu-arch=x86-64 ";
  const std::string Sources = "./app.cpp\n./tmp\n./waits.cpp\n";

  std::string listing() const { return output("cd work && find . -mindepth 1 | LC_ALL=C sort"); }

  /// Sends the signal once something has opened the pipe. Gives kcc's status.
  int interrupt(const std::string &Command, int Signal, bool WholeGroup) const {
    const CommandResult Result = run(Setting + "setsid env --default-signal " + Command + R"( &
      exec 3>../ready
      kill -)" + std::to_string(Signal) +
                                     (WholeGroup ? " -$!" : " $!") + R"(
      wait $!; status=$?
      if kill -KILL -$! 2>/dev/null; then echo a process is left; fi
      exit $status)");
    EXPECT_EQ(Result.Out, "") << Command;
    return Result.Status;
  }

  void expectCleanEnd(const std::string &Command, const std::string &Left) const {
    for (const int Signal : {SIGINT, SIGTERM, SIGHUP}) {
      // A terminal signals the whole group, and a build tool often only kcc.
      for (const bool WholeGroup : {false, true}) {
        SCOPED_TRACE(Command + ", signal " + std::to_string(Signal) +
                     (WholeGroup ? ", group" : ""));
        EXPECT_EQ(interrupt(Command, Signal, WholeGroup), 128 + Signal);
        EXPECT_EQ(listing(), Left);
      }
    }
  }
};

TEST_F(Interruption, WhileParsing) {
  for (const char *Arguments : {"-c waits.cpp", "waits.cpp -o app", "--emit=ptx waits.cpp -o app"})
    expectCleanEnd(Kcc + Arguments, "./app\n" + Sources);
  expectCleanEnd("kcc run waits.cpp", "./app\n" + Sources);
  EXPECT_EQ(Files.read("work/app"), "an older program");
}

TEST_F(Interruption, WhilePtxasRuns) {
  for (const char *Arguments : {"-c app.cpp", "app.cpp -o app"})
    expectCleanEnd(Kcc + "--gpu-arch=sm_80 " + Arguments, "./app\n" + Sources);
  expectCleanEnd("kcc run --gpu-arch=sm_80 app.cpp", "./app\n" + Sources);
  EXPECT_EQ(Files.read("work/app"), "an older program");
}

TEST_F(Interruption, WhileLinking) {
  expectCleanEnd("kcc run --cpu-arch=x86-64 --ld-path=../linker app.cpp", "./app\n" + Sources);
  expectCleanEnd(Kcc + "--ld-path=../linker app.cpp -o app", Sources);
}

TEST_F(Interruption, AnIgnoredSignalStaysIgnored) {
  EXPECT_EQ(output(Setting + R"(nohup kcc -c waits.cpp &
    exec 3>../ready; kill -HUP $!; echo 'int x;' >&3; exec 3>&-; wait $! && ls waits.o)"),
            "waits.o\n");
}

TEST_F(Interruption, KillingKccEndsClang) {
  // The pipe closes when the last process that holds it has ended.
  output(Setting + R"({ kcc -c waits.cpp & exec 3>../ready; kill -KILL $!; exec >&-; sleep 5 &
    } | timeout 4 cat)");
  EXPECT_EQ(output("ls work"), "app\napp.cpp\ntmp\nwaits.cpp\n");
}

TEST_F(Interruption, AFailedToolLeavesNothing) {
  const std::string Failing = Setting + "TOOL_FAILS=1 " + Kcc;
  EXPECT_THAT(errors(Failing + "--gpu-arch=sm_80 app.cpp -o app"), HasSubstr("ptxas"));
  EXPECT_THAT(errors(Failing + "--emit=cubin app.cpp -o app"), HasSubstr("ptxas"));
  EXPECT_EQ(Files.read("work/app"), "an older program");
  EXPECT_THAT(errors(Failing + "--ld-path=../linker app.cpp -o app"), HasSubstr("linker"));
  EXPECT_EQ(listing(), Sources);
}

TEST_F(Interruption, ARefusedKernelLeavesNothing) {
  Files.write("work/app.cpp", "[[kernel]] void k(int **p) { *p = new int; }\nint main() {}");
  for (const char *Arguments : {"-c app.cpp", "app.cpp", "-S app.cpp", "--emit=ptx app.cpp -o x"})
    EXPECT_THAT(errors(Setting + Kcc + Arguments), HasSubstr("kcc-heap-allocation"));
  EXPECT_EQ(listing(), "./app\n" + Sources);
}

TEST_F(Interruption, TheOutputCannotBeTheSource) {
  for (const char *Mode : {"", "-c", "-E", "--emit=cuda"})
    EXPECT_THAT(errors(Setting + Kcc + Mode + " app.cpp -o ./app.cpp"), HasSubstr("would be lost"));
  EXPECT_EQ(Files.read("work/app.cpp"), Program);
}

TEST_F(Interruption, ACrashKeepsItsReport) {
  Files.write("work/app.cpp", "#pragma clang __debug crash\n");
  EXPECT_THAT(run(Setting + "kcc -c app.cpp").Err, HasSubstr("work/tmp/kcc-"));
  EXPECT_THAT(output("ls work/tmp/*"), testing::MatchesRegex("app-.*cpp\napp-.*sh\n"));
}

TEST_F(Interruption, CompilingNeedsNoTemporaryFolder) {
  output(Setting + "TMPDIR=missing " + Kcc + "-c app.cpp && test -s app.o");
  EXPECT_THAT(errors(Setting + "TMPDIR=missing kcc run app.cpp"), HasSubstr("in missing"));
}

} // namespace
} // namespace kcc::test
