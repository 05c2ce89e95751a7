// What the compiler says about array code, and the PTX that it makes of it.
#include "tests/support/Workspace.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace kcc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

CommandResult compile(const std::string &Flags, const std::string &Code) {
  const Workspace Files;
  Files.write("a.cpp", "#include <kcc/array.hpp>\nusing kcc::array, kcc::cast;\n" + Code);
  return Files.run(shellQuote(KCC_COMPILER) + " " + Flags + " a.cpp");
}

TEST(ArrayCompile, WrongTypesGetOneShortErrorEach) {
  const CommandResult Result = compile("-fsyntax-only -fno-caret-diagnostics", R"(
    void f(array<int, 1> &i, array<unsigned, 1> &u, array<float, 1> &x, array<double, 1> &d) {
      x = d * i, i += u, u = 1, i = cast<int>(x);
      i = x * 2;
      u += i;
      i = 0.5;
      x & x;
    })");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Err,
              HasSubstr("'same_kind<float, int>': this assignment is against same_kind"));
  EXPECT_THAT(Result.Err, HasSubstr("'same_kind<long, unsigned int>'"));
  EXPECT_THAT(Result.Err, HasSubstr("'same_kind<double, int>'"));
  EXPECT_THAT(Result.Err, HasSubstr("float, float>': this operation does not take these element"));
  EXPECT_THAT(Result.Err, Not(HasSubstr("a.cpp:5:"))); // The line that keeps the rules.
  EXPECT_LE(std::ranges::count(Result.Err, '\n'), 4 * 6) << Result; // Six lines an error.
}

TEST(ArrayCompile, OnlyLossyPairsOfCastsRemain) {
  const auto Ptx = [](const std::string &Type, const std::string &Through) {
    const CommandResult Result =
        compile("--emit=ptx", "void f(array<" + Type + ", 1> &a, array<" + Type +
                                  ", 1> &b) { b = cast<" + Type + ">(cast<" + Through + ">(a)); }");
    EXPECT_THAT(Result.Out, HasSubstr("assign_linear")) << Result;
    return Result.Out;
  };
  EXPECT_THAT(Ptx("float", "double"), Not(HasSubstr("f64")));
  EXPECT_THAT(Ptx("double", "float"), HasSubstr("cvt.rn.f32.f64"));
}

TEST(ArrayCompile, SmallTypesUseTheGpusOwnInstructions) {
  const CommandResult Result = compile("--emit=ptx --gpu-arch=sm_90", R"(
    template <class T> [[kernel]] void update(std::span<T> x, std::span<const T> y) {
      for (auto i : kcc::grid(x.size())) x[i] *= -y[i];
    }
    template void update(std::span<kcc::half>, std::span<const kcc::half>);
    template void update(std::span<kcc::bfloat16>, std::span<const kcc::bfloat16>);
    template void update(std::span<kcc::vec<float, 4>>, std::span<const kcc::vec<float, 4>>);)");
  EXPECT_THAT(Result.Out, HasSubstr("mul.rn.f16")) << Result;
  EXPECT_THAT(Result.Out, HasSubstr("mul.rn.bf16"));
  EXPECT_THAT(Result.Out, HasSubstr("st.global.v"));
  EXPECT_THAT(Result.Out, Not(HasSubstr("ld.global.b32")));
}

} // namespace
} // namespace kcc::test
