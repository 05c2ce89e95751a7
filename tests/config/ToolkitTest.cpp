#include "config/Toolkit.h"

#include "tests/support/Workspace.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <optional>

namespace kcc::detail {
namespace {

namespace fs = std::filesystem;

class ToolkitTest : public testing::Test {
protected:
  ToolkitTest() {
    for (const char *Name : {"KCC_CUDA_PATH", "CUDA_PATH", "CUDA_HOME", "PATH"}) {
      const char *Value = std::getenv(Name);
      Saved[Name] = Value ? std::optional<std::string>(Value) : std::nullopt;
      unsetenv(Name);
    }
  }

  ~ToolkitTest() override {
    for (const auto &[Name, Value] : Saved)
      Value ? setenv(Name.c_str(), Value->c_str(), 1) : unsetenv(Name.c_str());
  }

  Toolkit install(const fs::path &Root) {
    Toolkit Parts{Files.write(Root / "bin/ptxas", ""),
                  Files.write(Root / "nvvm/libdevice/libdevice.10.bc", "")};
    fs::permissions(Parts.Ptxas, fs::perms::owner_all);
    return Parts;
  }

  void pointAt(const char *Variable, const fs::path &Folder) {
    setenv(Variable, (Files.path() / Folder).c_str(), 1);
  }

  static void expectFound(const Toolkit &Wanted) {
    Toolkit Found = findToolkit();
    EXPECT_EQ(Found.Ptxas, Wanted.Ptxas);
    EXPECT_EQ(Found.Libdevice, Wanted.Libdevice);
  }

  test::Workspace Files;
  std::map<std::string, std::optional<std::string>> Saved;
};

TEST_F(ToolkitTest, EachVariableBeatsTheOnesAfterIt) {
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH", "KCC_CUDA_PATH"}) {
    pointAt(Variable, Variable);
    expectFound(install(Variable));
  }
}

TEST_F(ToolkitTest, FollowsALinkOnThePath) {
  Toolkit Parts = install("cuda");
  fs::create_symlink(Parts.Ptxas, Files.path() / "ptxas");
  setenv("PATH", ("/nowhere:" + Files.path().string()).c_str(), 1);
  expectFound(Parts);
}

TEST_F(ToolkitTest, KccCudaPathNeverFallsBack) {
  install("whole");
  pointAt("CUDA_PATH", "whole");
  Toolkit Partial = install("partial");
  fs::remove(Partial.Ptxas);
  pointAt("KCC_CUDA_PATH", "partial");
  expectFound({"", Partial.Libdevice});
  setenv("KCC_CUDA_PATH", "none", 1);
  expectFound({});
}

} // namespace
} // namespace kcc::detail
