// Runs the build tree's kcc in a temporary folder.
#pragma once

#include "tests/support/Workspace.h"

#include <gmock/gmock.h>

namespace kcc::test {

class Compiler : public testing::Test {
protected:
  static std::string kcc() { return shellQuote(KCC_DRIVER) + " --cpu-arch=x86-64 "; }

  /// Writes app.cpp, whose first line includes kcc's header.
  void writeApp(std::string_view Source) const {
    Folder.write("app.cpp", "#include <kcc/kcc.hpp>\n" + std::string(Source));
  }

  /// The standard output of a command that must succeed.
  std::string output(const std::string &Command) const {
    const CommandResult Result = Folder.run(Command);
    EXPECT_TRUE(Result.succeeded()) << Command << "\n" << Result;
    return Result.Out;
  }

  /// The standard error of a command that must fail.
  std::string failure(const std::string &Command) const {
    const CommandResult Result = Folder.run(Command);
    EXPECT_EQ(Result.Status, 1) << Command << "\n" << Result;
    return Result.Err;
  }

  bool has(const std::string &Program) const {
    return Folder.run("command -v " + Program).succeeded();
  }

  Workspace Folder;
};

} // namespace kcc::test
