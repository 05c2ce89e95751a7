// The fixture of the tests that use kcc as a user does, from a prefix that was installed and moved.
#pragma once

#include "tests/support/Workspace.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace kcc::test {

/// Prints 42. It includes little, so it compiles quickly.
constexpr std::string_view SmallProgram = R"(#include <cstdio>
  #include <span>
  [[kernel]] void twice(std::span<int> values) { values[0] *= 2; }
  int main() { int values[] = {21}; twice(values); std::printf("%d", values[0]); })";

class InstalledKcc : public testing::Test {
protected:
  /// Runs \p Command with kcc on PATH, $CLANG as the stock compiler, $source as kcc's sources,
  /// the CPU as the device, and a ccache of its own.
  CommandResult run(const std::string &Command) const {
    return Files.run("prefix=" + shellQuote(Prefix) + " CLANG=" + shellQuote(KCC_CLANG) +
                     " source=" + shellQuote(KCC_SOURCE_FOLDER) + R"(
      export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig" KCC_DEVICE=cpu
      unset LD_LIBRARY_PATH CXXFLAGS MAKEFLAGS $(env | grep -oE '^(CCACHE|CMAKE)_[A-Z_]*')
      export CCACHE_DIR="$PWD/../ccache" CCACHE_CONFIGPATH=/dev/null
      )" + Command);
  }

  /// The standard output of a command that must succeed without a warning.
  std::string output(const std::string &Command) const {
    CommandResult Result = run(Command);
    EXPECT_TRUE(Result.succeeded() && Result.Err.empty()) << Command << '\n' << Result;
    return Result.Out;
  }

  /// The standard error of a command that must fail, and not by crashing.
  std::string errors(const std::string &Command) const {
    CommandResult Result = run(Command);
    EXPECT_EQ(Result.Status, 1) << Command << '\n' << Result;
    return Result.Err;
  }

  bool has(const std::string &Tool) const { return run("command -v " + Tool).succeeded(); }

  /// Skips the rest of the test if there is no clangd.
  void expectClangdToAccept(const std::string &File) const {
    if (!has("clangd-22"))
      GTEST_SKIP() << "needs clangd-22";
    EXPECT_THAT(run("clangd-22 --check-locations=false --check=" + File).Err,
                testing::HasSubstr("All checks completed, 0 errors"));
  }

  /// Goes before a command.
  const std::string OnSimulator =
      "LD_LIBRARY_PATH=" + shellQuote(KCC_SIMULATOR_FOLDER) + " KCC_DEVICE=cuda ";
  const std::string Prefix = std::filesystem::canonical(KCC_MOVED_PREFIX);
  Workspace Files;
};

} // namespace kcc::test
