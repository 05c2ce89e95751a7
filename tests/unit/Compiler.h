// Runs the build tree's kcc in a temporary folder.
#pragma once

#include "tests/support/Workspace.h"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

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

  /// Compiles app.cpp, and gives the names of kcc's events in the trace.
  std::set<std::string> eventsOf(const std::string &Flags = "") const {
    output(kcc() + "-ftime-trace -c app.cpp " + Flags);
    std::istringstream Lines(output(R"(grep -oP '"Total kcc \K[^"]*' app.json || true)"));
    std::set<std::string> Names;
    for (std::string Name; std::getline(Lines, Name);)
      Names.insert(Name);
    return Names;
  }

  bool has(const std::string &Program) const {
    return Folder.run("command -v " + Program).succeeded();
  }

  Workspace Folder;
};

} // namespace kcc::test
