#include "config/Intrinsics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace kcc::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto parseRows(const std::string &Rows) {
  return parseIntrinsics(R"toml([[group]]
title = "Some"
type = "T(T)"
kind = "elemental"
cpu = "libm"
gpu = "libdevice"
uniform = "libclc"
rows = [)toml" + Rows + "]");
}

std::string problemWith(const std::string &Rows) {
  auto Parsed = parseRows(Rows);
  const auto *Problem = std::get_if<std::string>(&Parsed);
  return Problem ? *Problem : "accepted";
}

TEST(IntrinsicTable, ARowOverridesItsGroup) {
  const auto Table = std::get<std::vector<Intrinsic>>(parseRows(
      R"x({ name = "a" }, { name = "b", type = "int(T, T*)", uniform = "none", ulp = { native = [3, 2] } })x"));
  ASSERT_EQ(Table.size(), 2U);
  EXPECT_EQ(Table[0].FloatName, "af");
  EXPECT_TRUE(Table[0].existsIn(MathProfile::Uniform));
  EXPECT_EQ(Table[1].Result, "int");
  EXPECT_THAT(Table[1].Parameters, ElementsAre("T", "T*"));
  EXPECT_EQ(Table[1].Cpu, MathProvider::Libm);
  EXPECT_EQ(Table[1].NativeUlp.Float, 3U);
  EXPECT_EQ(Table[1].NativeUlp.Double, 2U);
  EXPECT_FALSE(Table[1].existsIn(MathProfile::Uniform));
  EXPECT_TRUE(Table[1].existsIn(MathProfile::Fast));
}

TEST(IntrinsicTable, AMistakeIsNamedWithItsLine) {
  EXPECT_EQ(problemWith(R"({ name = "a", cpus = "kcc" })"), "line 8: unknown key 'cpus'");
  EXPECT_EQ(problemWith(R"({ name = "a", cpu = "mkl" })"), "line 8: 'cpu' is missing or invalid");
  EXPECT_EQ(problemWith(R"({ name = "a", type = "T" })"), "line 8: 'type' is missing or invalid");
  EXPECT_EQ(problemWith(R"({ kind = "pure" })"), "line 8: 'name' is missing or invalid");
  EXPECT_EQ(problemWith(R"({ name = "a", ulp = { native = [1] } })"),
            "line 8: 'ulp' is missing or invalid");
  EXPECT_EQ(problemWith(R"({ name = "a", ulp = { natve = [1, 1] } })"),
            "line 8: unknown key 'natve'");
  EXPECT_EQ(problemWith("{ name = 'a' },\n{ name = 'a' }"), "line 9: a second row for 'a'");
  EXPECT_EQ(problemWith(""), "line 1: a group has no rows");
  EXPECT_THAT(problemWith("{"), HasSubstr("line 8: "));
}

TEST(IntrinsicTable, FindsEveryCNameOfARow) {
  const std::pair<const char *, const char *> Names[]{{"exp", "exp"},
                                                      {"expf", "exp"},
                                                      {"expl", "exp"},
                                                      {"erf", "erf"},
                                                      {"erff", "erf"},
                                                      {"modf", "modf"},
                                                      {"modfl", "modf"},
                                                      {"ceil", "ceil"},
                                                      {"ceill", "ceil"},
                                                      {"cexpf", "cexp"},
                                                      {"__divsc3", "__divdc3"},
                                                      {"lgammaf_r", "lgamma_r"},
                                                      {"lgammal_r", "lgamma_r"},
                                                      {"llabs", "llabs"}};
  for (auto [CName, Row] : Names) {
    ASSERT_NE(findMathFunction(CName), nullptr) << CName;
    EXPECT_EQ(findMathFunction(CName)->Name, Row);
  }
}

TEST(IntrinsicTable, DoesNotClaimOtherNames) {
  for (const char *Name : {"", "f", "expff", "mod", "absf", "beta", "print", "kcc::print"})
    EXPECT_EQ(findMathFunction(Name), nullptr) << Name;
}

TEST(IntrinsicTable, TheManualShowsIt) {
  std::ostringstream Manual;
  Manual << std::ifstream(KCC_NUMERICS_PAGE).rdbuf();
  EXPECT_TRUE(Manual.str().ends_with("\n\n" + formatIntrinsicTable()))
      << "replace the tables at the end of docs/numerics.md with the output of `kcc intrinsics`";
}

} // namespace
} // namespace kcc::detail
