// Kernels together with the host's other tools and modes.
#include "tests/unit/Compiler.h"

using kcc::test::Compiler;
using testing::AllOf;
using testing::HasSubstr;

namespace {

constexpr std::string_view Squares = R"([[kernel]] void square(std::span<int> Values, int Extra) {
  for (auto I : kcc::grid(Values.size() + Extra)) {
    const int Before = Values[I];
    Values[I] = Before * Before;
  }
}
int main(int Count, char **) {
  std::vector<int> Values{7};
  square(Values, Count - 1);
  std::printf("%d %d\n", Values[0], int(kcc::stats().launches));
})";

TEST_F(Compiler, OtherCompilersLinkAKernelOnlyWhenAskedToRunItSerially) {
  writeApp(Squares);
  const std::string Gcc = "g++ -std=c++20 -w app.cpp -I" KCC_BUILD_TREE "/include -L" KCC_BUILD_TREE
                          "/lib -lkcc -Wl,-rpath," KCC_BUILD_TREE "/lib";
  EXPECT_THAT(failure(Gcc), HasSubstr("compile_this_file_with_kcc_or_define_KCC_SERIAL"));
  EXPECT_EQ(output(Gcc + " -DKCC_SERIAL && ./a.out"), "49 0\n");
}

TEST_F(Compiler, HostOnlyModesStillLaunch) {
  writeApp(Squares);
  for (const char *Flags :
       {"-O2 -ffast-math --coverage -fsanitize=undefined", "-O1 -save-temps -g"})
    EXPECT_EQ(output(kcc() + Flags + " app.cpp && ./a.out"), "49 1\n") << Flags;
}

TEST_F(Compiler, UsesAPrecompiledHeaderButPutsNoKernelInOne) {
  Folder.write(
      "common.h",
      "#include <kcc/kcc.hpp>\n"
      "inline int sum(int N) { int S = 0; for (int I : kcc::range(N)) S += I; return S; }");
  Folder.write("app.cpp", "[[kernel]] void k(std::span<int> V) { V[0] = sum(V[0]); }\n"
                          "int main() { std::vector<int> V{5}; k(V); std::printf(\"%d\", V[0]); }");
  EXPECT_EQ(output(kcc() + "-x c++-header common.h -o common.pch && " + kcc() +
                   "-include-pch common.pch app.cpp && ./a.out"),
            "10");
  Folder.write("kernels.h", "[[kernel]] inline void k() {}");
  EXPECT_THAT(failure(kcc() + "-x c++-header kernels.h -o kernels.pch"),
              HasSubstr("precompiled header"));
}

TEST_F(Compiler, AddressSanitizerSeesAKernelsOverflow) {
  writeApp(Squares);
  EXPECT_EQ(output(kcc() + "-O1 -g -fsanitize=address app.cpp && KCC_DEVICE=cpu ./a.out"),
            "49 1\n");
  EXPECT_THAT(failure("KCC_DEVICE=cpu ./a.out past-the-end"),
              AllOf(HasSubstr("heap-buffer-overflow"), HasSubstr("app.cpp:4")));
}

TEST_F(Compiler, GdbStopsInAKernelAndShowsItsVariables) {
  if (!has("gdb"))
    GTEST_SKIP() << "gdb is not installed";
  writeApp(Squares);
  EXPECT_THAT(
      output(kcc() +
             "-g app.cpp && KCC_DEVICE=cpu gdb -nx -batch -iex 'set debuginfod enabled off' "
             "-ex 'break app.cpp:5' -ex run -ex 'info locals' -ex 'print Extra' ./a.out"),
      AllOf(HasSubstr("Before = 7"), HasSubstr("I = 0"), HasSubstr("$1 = 0")));
}

TEST_F(Compiler, StackBytesDecidesHowDeepAGpuThreadRecurses) {
  writeApp(
      R"(int depth(int N) { volatile int Frame[16] = {N}; return N == 0 ? 0 : depth(N - 1) + 1 + Frame[1]; }
[[kernel]] void k(std::span<int> V) { V[0] = depth(V[0]); }
int main() try { std::vector<int> V{500}; k(V); std::printf("%d", V[0]); } catch (const kcc::error &) { return 1; })");
  const std::string Run =
      " app.cpp && KCC_DEVICE=cuda LD_LIBRARY_PATH=" KCC_BUILD_TREE "/tests/gpusim ./a.out";
  EXPECT_THAT(failure(kcc() + Run), HasSubstr("stack"));
  EXPECT_EQ(output(kcc() + "--stack-bytes=100000" + Run), "500");
}

} // namespace
