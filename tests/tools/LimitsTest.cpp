// Input far past a limit of docs/limits.md is refused by name, with no work that grows with it.

#include "tests/tools/InstalledKcc.h"

namespace kcc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Limits : public InstalledKcc {
protected:
  /// Any work in proportion to these sizes would run out of memory or processor time.
  const std::string Frugally = "ulimit -v 4000000; ulimit -t 60; ";

  std::string refusal(std::string_view Source, const std::string &Flags = "") const {
    Files.write("app.cpp", Source);
    std::string Message = errors(Frugally + "kcc -c app.cpp " + Flags);
    EXPECT_FALSE(Files.exists("app.o"));
    return Message;
  }
};

TEST_F(Limits, OfAKernel) {
  EXPECT_THAT(refusal("struct Big { int *p[1L << 40]; }; [[kernel]] void k(Big b) {}"),
              AllOf(HasSubstr("8796093022208 bytes"), HasSubstr("4096")));
  EXPECT_THAT(refusal("[[kernel]] void k(int *p) { [[shared]] char a[1L << 40]; *p = a[*p]; }"),
              AllOf(HasSubstr("1099511627776 bytes"), HasSubstr("49152")));
  EXPECT_THAT(refusal("#include <kcc/block.hpp>\n"
                      "[[kernel]] void k() { kcc::fixed_block<65536, 65536>(); }"),
              HasSubstr("1,024 threads"));
}

TEST_F(Limits, OfThePlatform) {
  constexpr std::string_view Kernel = "[[kernel]] void k() {}";
  EXPECT_THAT(refusal(Kernel, "--stack-bytes=99999999999999999999"), HasSubstr("524288"));
  EXPECT_THAT(refusal(Kernel, "--gpu-arch=sm_70"), HasSubstr("sm_75 or newer"));
  EXPECT_THAT(refusal(Kernel, "--target=aarch64-linux-gnu"), HasSubstr("only for x86-64 Linux"));
  EXPECT_THAT(refusal("#include <kcc/kcc.hpp>", "-std=c++17"), HasSubstr("C++20"));
}

TEST_F(Limits, OfALaunch) {
  Files.write("app.cpp", R"(#include <kcc/kcc.hpp>
    #include <cstdio>
    [[kernel]] void nothing() {}
    [[kernel]] void meets() { kcc::sync_grid(); }
    [[kernel]] void endless(int *p) { for (auto [i, j] : kcc::grid2(1L << 40, 1L << 40)) p[i] = j; }
    void attempt(auto action) try { action(); } catch (kcc::error &e) { std::puts(e.what()); }
    int main() {
      attempt([] { kcc::launch({.grid = 1L << 40}, nothing); });
      attempt([] { kcc::launch({.block = {1024, 1024}}, nothing); });
      attempt([] { kcc::launch({.shared_bytes = ~0UL}, nothing); });
      attempt([] { kcc::launch({.grid = 1 << 30}, meets); });
      attempt([] { kcc::buffer<char>(1L << 50); });
      attempt([] { endless(nullptr); });
    })");
  output("kcc --cpu-arch=x86-64 app.cpp");
  for (const std::string &Device : {std::string(), OnSimulator})
    EXPECT_THAT(output("ulimit -t 60; " + Device + "./a.out"),
                testing::MatchesRegex(".*the grid.*limit of .2147483647, 65535, 65535.\n"
                                      ".*1048576 threads; the limit is 1024\n"
                                      ".*shared memory; the limit on.*\n"
                                      ".*must be resident at once.*\n"
                                      ".*out of memory.*\n"
                                      ".*2\\^64 iterations.*\n"));
}

} // namespace
} // namespace kcc::test
