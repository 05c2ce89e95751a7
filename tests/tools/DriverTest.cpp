// The driver on programs without kernels, where it must behave as clang++ does.

#include "tests/tools/InstalledKcc.h"

#include <algorithm>
#include <csignal>

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Driver : public InstalledKcc {
protected:
  Driver() {
    Files.write("plain.cpp", "int main() { return 0; }\n");
    std::filesystem::create_directory(Files.path() / "tmp");
  }

  bool leftTemporaryFiles() const { return !std::filesystem::is_empty(Files.path() / "tmp"); }
};

TEST_F(Driver, AnswersAsClangDoes) {
  for (std::string Arguments :
       {"", "--version", "-v", "-dumpmachine", "-E plain.cpp", "-E -", "-MM plain.cpp",
        "plain.cpp -o", "-c missing.cpp", "--no-such-flag plain.cpp", "-c plain.cpp -lz"}) {
    // The line markers count the predefined macros, which differ between standards.
    CommandResult Ours = run("kcc -P -w " + Arguments), Theirs = run("$CLANG -P -w " + Arguments);
    EXPECT_EQ(testing::PrintToString(Ours), testing::PrintToString(Theirs)) << Arguments;
  }
}

TEST_F(Driver, WarnsInNoMode) {
  Files.write("header.hpp", "int f();\n");
  Files.write("code.S", "nop\n");
  for (std::string Arguments :
       {"-c plain.cpp", "plain.o", "-S plain.cpp", "-E plain.cpp", "-M plain.cpp", "header.hpp",
        "-fsyntax-only plain.cpp", "-MD -x c++ - <plain.cpp", "-c -x c plain.cpp", "-c code.S",
        "-shared -fPIC plain.cpp", "-static plain.cpp", "-r plain.o"})
    output("kcc -Werror --math=fast " + Arguments);
}

TEST_F(Driver, DefaultsToCxx20) {
  const std::string Query = "echo __cplusplus | kcc -E -P -x c++ - ";
  EXPECT_THAT(output(Query), HasSubstr("202002L"));
  EXPECT_THAT(output(Query + "-std=c++17"), HasSubstr("201703L"));
}

TEST_F(Driver, PrintsItsPlanWithoutRunningIt) {
  CommandResult Result = run("kcc -### --math=fast plain.cpp");
  EXPECT_TRUE(Result.succeeded()) << Result;
  EXPECT_THAT(Result.Err, AllOf(HasSubstr(Prefix + "/lib/kcc/kcc.so"), HasSubstr("math=fast"),
                                HasSubstr(Prefix + "/lib/libkcc.so")));
  EXPECT_FALSE(Files.exists("a.out"));
}

TEST_F(Driver, FindsItsPrefixThroughALink) {
  EXPECT_THAT(output(R"(ln -s "$prefix/bin/kcc" c++ && ./c++ -### plain.cpp 2>&1)"),
              HasSubstr(Prefix + "/include"));
}

TEST_F(Driver, AProgramWithoutKernelsDoesNotNeedTheRuntime) {
  EXPECT_THAT(output("kcc plain.cpp && readelf -d a.out"),
              AllOf(HasSubstr("libc.so"), Not(HasSubstr("libkcc"))));
}

TEST_F(Driver, TakesAResponseFileLongerThanACommandLine) {
  // Linux limits one argument to 128 KiB.
  Files.write("flags", "--math=fast -E -P -x c++ - -DLONG=" + std::string(200'000, 'x'));
  EXPECT_EQ(std::ranges::count(output("echo LONG | kcc @flags"), 'x'), 200'000);
}

TEST_F(Driver, HelpFitsAScreen) {
  std::string Help = output("kcc --help");
  EXPECT_THAT(Help, AllOf(HasSubstr("--math=native|uniform|fast"), HasSubstr("kcc run"),
                          Not(HasSubstr("emit-output"))));
  EXPECT_LE(std::ranges::count(Help, '\n'), 24);
  EXPECT_LE(std::stoi(output("kcc --help | wc -L")), 80);
}

TEST_F(Driver, ListsTheIntrinsics) { EXPECT_THAT(output("kcc intrinsics"), HasSubstr("atan2")); }

TEST_F(Driver, DoctorShowsThePartsAndTheDevices) {
  EXPECT_THAT(output("KCC_CUDA_PATH=none kcc doctor"),
              AllOf(HasSubstr("clang version 22."), HasSubstr(Prefix + "/lib/kcc/kcc.so (loads)"),
                    HasSubstr("ptxas:     not found"), HasSubstr("chosen device: cpu")));
}

TEST_F(Driver, DoctorFindsABrokenPlugin) {
  CommandResult Result = run(R"(cp -a "$prefix" 'a copy' && echo >'a copy/lib/kcc/kcc.so'
                                'a copy/bin/kcc' doctor)");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Out, HasSubstr("a copy/lib/kcc/kcc.so (does not load)"));
}

TEST_F(Driver, RunPassesArgumentsInputAndStatus) {
  Files.write("echo.cpp", R"(#include <cstdio>
    int main(int count, char **words) {
      std::printf("%s|%s|%c|%d", words[1], words[2], std::getchar(), __OPTIMIZE__ + EXTRA);
      return 40 + count;
    })");
  CommandResult Result = run("echo x | TMPDIR=tmp kcc run echo.cpp -DEXTRA=2 -- 'a b' --help");
  EXPECT_EQ(Result.Status, 43) << Result;
  EXPECT_EQ(Result.Out, "a b|--help|x|3");
  EXPECT_FALSE(leftTemporaryFiles());
}

TEST_F(Driver, RunCleansUpAfterAFailedBuild) {
  Files.write("wrong.cpp", "int main() { return x; }");
  EXPECT_THAT(errors("TMPDIR=tmp kcc run wrong.cpp"), HasSubstr("wrong.cpp:1:"));
  EXPECT_FALSE(leftTemporaryFiles());
}

TEST_F(Driver, RunCleansUpAfterASignal) {
  Files.write("signal.cpp", R"(#include <csignal>
    #include <unistd.h>
    int main(int count, char **) {
      kill(count == 1 ? getppid() : getpid(), count == 1 ? SIGTERM : SIGKILL);
      sleep(60);
    })");
  EXPECT_EQ(run("TMPDIR=tmp kcc run signal.cpp").Status, 128 + SIGTERM);
  EXPECT_EQ(run("TMPDIR=tmp kcc run signal.cpp -- itself").Status, 128 + SIGKILL);
  EXPECT_FALSE(leftTemporaryFiles());
}

} // namespace
} // namespace kcc::test
