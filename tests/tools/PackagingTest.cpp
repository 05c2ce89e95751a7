// The Debian package, the man page, the completion and the advice on a wrong Clang.

#include "tests/tools/InstalledKcc.h"

#include <sstream>

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Packaging : public InstalledKcc {
protected:
  /// What bash offers for the last of \p Words.
  std::string complete(const std::string &Words) const {
    Files.write("complete.sh", R"sh(source "$1/share/bash-completion/completions/kcc"
      COMP_WORDS=(kcc "${@:2}") COMP_CWORD=$(($# - 1))
      _kcc kcc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      printf %s "${COMPREPLY[*]}")sh");
    return output(R"(bash complete.sh "$prefix" )" + Words);
  }
};

TEST_F(Packaging, TheDebianPackageWorksWithoutTheBuildTree) {
  if (!has("dpkg-shlibdeps"))
    GTEST_SKIP() << "needs dpkg-dev";
  const CommandResult Packed =
      run("cpack --config " + shellQuote(KCC_BUILD_FOLDER "/CPackConfig.cmake") + " -B .");
  ASSERT_TRUE(Packed.succeeded()) << Packed;
  EXPECT_THAT(output("dpkg-deb --field kcc_*.deb Depends"),
              AllOf(HasSubstr("clang-22"), HasSubstr("libclang-cpp22"), HasSubstr("libllvm22"),
                    HasSubstr("libstdc++6")));
  output("dpkg-deb --extract kcc_*.deb root");
  EXPECT_THAT(Files.read("root/usr/lib/pkgconfig/kcc.pc"), Not(HasSubstr("-isystem")));
  EXPECT_EQ(output(R"(root/usr/bin/kcc "$source"/examples/cmake/*.cpp && ./a.out)"), "12 24 36\n");
  EXPECT_THAT(output("ldd a.out root/usr/bin/kcc root/usr/lib/kcc/kcc.so && "
                     "root/usr/bin/kcc -### a.out 2>&1 && cat root/usr/lib/cmake/kcc/*"),
              Not(HasSubstr(KCC_BUILD_FOLDER "/")));
}

TEST_F(Packaging, TheManPageHasEveryOption) {
  if (!has("man"))
    GTEST_SKIP() << "needs man";
  const std::string Page = output(R"(LC_ALL=C man --warnings -l "$prefix/share/man/man1/kcc.1")");
  std::istringstream Options(complete("--"));
  int Count = 0;
  for (std::string Option; Options >> Option; ++Count)
    EXPECT_TRUE(Option.starts_with("--help") || Page.find(Option) != std::string::npos) << Option;
  EXPECT_GT(Count, 9);
}

TEST_F(Packaging, BashCompletesCommandsOptionsAndValues) {
  Files.write("draft.cpp", "");
  EXPECT_EQ(complete("d"), "doctor draft.cpp");
  EXPECT_EQ(complete("--ma"), "--math");
  EXPECT_EQ(complete("--math ="), "native uniform fast");
  EXPECT_EQ(complete("--casting = sa"), "safe same_kind");
  EXPECT_EQ(complete("--emit p"), "ptx");
  EXPECT_EQ(complete("--report = j"), "json");
  EXPECT_EQ(complete("run d"), "") << "bash then offers files";
}

TEST_F(Packaging, DoctorWarnsOfAnotherClangOnThePath) {
  Files.write("old/clang++", "#!/bin/sh\necho 14.0.6\n");
  EXPECT_THAT(output("chmod +x old/clang++ && PATH=old:$PATH kcc doctor"),
              AllOf(HasSubstr("is version 14.0.6, and the plugin was built for 22."),
                    HasSubstr("give -fplugin to " KCC_CLANG)));
  EXPECT_THAT(output("PATH=$(dirname $CLANG):$PATH kcc doctor"), Not(HasSubstr("Note:")));
}

} // namespace
} // namespace kcc::test
