// The fixture of the tests that use kcc as a user does, from a prefix that was installed and moved.
#pragma once

#include "tests/support/Workspace.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace kcc::test {

class InstalledKcc : public testing::Test {
protected:
  /// Runs \p Command with kcc on PATH, $CLANG as the stock compiler, and the CPU as the device.
  CommandResult run(const std::string &Command) const {
    return Files.run("prefix=" + shellQuote(Prefix) + " CLANG=" + shellQuote(KCC_CLANG) + R"(
      export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig" KCC_DEVICE=cpu
      unset LD_LIBRARY_PATH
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

  const std::string Prefix = std::filesystem::canonical(KCC_MOVED_PREFIX);
  Workspace Files;
};

} // namespace kcc::test
