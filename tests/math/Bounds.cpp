#include "tests/math/Bounds.h"

#include "tests/math/Reference.h"
#include "tests/math/Samples.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

namespace kcc::detail::test {
namespace {

using Wide = long double;
constexpr Wide Wrong = std::numeric_limits<Wide>::infinity();

/// How one function is judged.
struct Rule {
  Wide Bound = 0;
  /// Errors count units in the last place of at least this.
  Wide Floor = 0;
  /// Errors count units in the last place of the complex result's magnitude.
  bool ByMagnitude = false;
  bool SignedZeros = true;
};

template <class T> Wide errorInUlps(T Actual, Wide Expected, Wide Floor, bool SignedZeros) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(Expected) || std::isnan(Actual))
    return std::isnan(Expected) && std::isnan(Actual) ? 0 : Wrong;
  if (SignedZeros && Floor == 0 && std::signbit(Actual) != std::signbit(Expected))
    return Wrong;
  // Infinity counts as the number after the largest, unless the right value is far beyond that.
  const Wide Beyond = std::ldexp(Wide{1}, Limits::max_exponent);
  if (std::fabs(Expected) > 2 * Beyond || (Expected == 0 && Floor == 0))
    return Actual == static_cast<T>(Expected) ? 0 : Wrong;
  const Wide Size = std::clamp<Wide>(std::max(std::fabs(Expected), Floor), Limits::min(), Beyond);
  return std::fabs(std::clamp<Wide>(Actual, -Beyond, Beyond) -
                   std::clamp(Expected, -Beyond, Beyond)) /
         std::ldexp(Wide{Limits::epsilon()}, std::ilogb(Size));
}

bool isComplex(const Intrinsic &Row) { return Row.Type.find('C') != std::string::npos; }

int arityOf(const Intrinsic &Row) {
  int Arity = 0;
  for (const std::string &Type : Row.Parameters)
    Arity += Type == "C" ? 2 : Type.ends_with('*') ? 0 : 1;
  return Arity;
}

template <class T> bool isApproximate(const Intrinsic &Row, Target On) {
  return On.Profile == MathProfile::Fast && Row.Fast && sizeof(T) == 4 && On.IsGpu;
}

template <class T> Rule ruleFor(const Intrinsic &Row, Target On) {
  const bool Uniform = On.Profile == MathProfile::Uniform;
  const ErrorBound Bound = Uniform ? Row.UniformUlp : Row.NativeUlp;
  Rule R{.Bound = static_cast<Wide>(sizeof(T) == 4 ? Bound.Float : Bound.Double),
         .Floor = Row.Absolute ? Wide{1} : 0,
         .ByMagnitude = isComplex(Row) && arityOf(Row) == 4,
         .SignedZeros = On.Profile != MathProfile::Fast};
  if (isApproximate<T>(Row, On) && Row.Fast) {
    R.Bound = Row.Fast->Ulp;
    R.Floor = 1;
  }
  if (Row.Name == "fmin" || Row.Name == "fmax")
    R.SignedZeros = false; // C leaves the choice open. ValuesTest.cpp pins it under uniform.
  return R;
}

/// Whether the bound applies, as docs/numerics.md sets out.
template <class T>
bool isCovered(const Intrinsic &Row, Target On, Arguments<T> A, Results<Wide> Expected) {
  if (isApproximate<T>(Row, On) && Row.Fast && !(std::fabs(A.X) <= Row.Fast->Limit))
    return false;
  const bool Finite =
      std::isfinite(A.X) && std::isfinite(A.Y) && std::isfinite(A.U) && std::isfinite(A.V);
  if (Row.Name == "cpow")
    return Finite && std::abs(A.w()) * std::abs(std::log(A.z())) < 4;
  if (Row.Name == "__muldc3") {
    const Wide Largest =
        Wide{std::fmax(std::fabs(A.X), std::fabs(A.Y))} * std::fmax(std::fabs(A.U), std::fabs(A.V));
    return !std::isfinite(Largest) || Largest < std::numeric_limits<T>::max() / 2;
  }
  if (Row.Name == "powi")
    return std::abs(A.n()) <= 8 &&
           std::fpclassify(static_cast<T>(Expected.First)) != FP_SUBNORMAL &&
           std::fpclassify(static_cast<T>(1 / Expected.First)) != FP_SUBNORMAL;
  if (Row.Name.starts_with("lgamma"))
    return !(A.X < 0 && std::fabs(Expected.First) < 1e-5);
  return true;
}

template <class T>
Wide errorOf(const Intrinsic &Row, const Rule &R, Results<T> Actual, Results<Wide> Expected) {
  const Wide Magnitude = std::hypot(Expected.First, Expected.Second);
  // Annex G asks only that such a product or quotient has an infinite part.
  if (R.ByMagnitude && Magnitude > 4 * Wide{std::numeric_limits<T>::max()})
    return std::isinf(Actual.First) || std::isinf(Actual.Second) ? 0 : Wrong;
  const Wide Floor = R.ByMagnitude && Magnitude > 0 ? Magnitude : R.Floor;
  const bool Signed = R.SignedZeros && !R.ByMagnitude;
  // The sign of a part is open where the other part is NaN.
  const auto Part = [&](T Value, Wide Right, Wide Other) {
    return std::isnan(Other) && isComplex(Row)
               ? errorInUlps(std::fabs(Value), std::fabs(Right), Floor, Signed)
               : errorInUlps(Value, Right, Floor, Signed);
  };
  const Wide First = Part(Actual.First, Expected.First, Expected.Second);
  if (!isComplex(Row) && Row.Name != "sincos" && !std::isfinite(Expected.First))
    return First;
  return std::max(First, Part(Actual.Second, Expected.Second, Expected.First));
}

template <class T> void checkBound(const Intrinsic &Row, Target On) {
  const Reference<T> RightValue = referenceFor<T>(Row.Name);
  ASSERT_TRUE(RightValue) << "Cases.h lacks this row of the table";
  const Samples<T> All = makeSamples<T>(arityOf(Row));
  const std::vector<Results<T>> Actual = runCase(Row.Name, All);
  if (Actual.empty() && Row.needsToolkit())
    GTEST_SKIP() << "needs the CUDA toolkit, and a profile other than uniform";
  ASSERT_EQ(Actual.size(), All.size());

  const Rule R = ruleFor<T>(Row, On);
  Wide Worst = 0;
  int Covered = 0;
  int Failures = 0;
  std::ostringstream Examples;
  Examples.precision(std::numeric_limits<T>::max_digits10);
  for (std::size_t I = 0; I < All.size(); ++I) {
    const Arguments<T> A = All[I];
    const Results<Wide> Expected = RightValue(A);
    if (!isCovered(Row, On, A, Expected))
      continue;
    ++Covered;
    const Wide Error = errorOf(Row, R, Actual[I], Expected);
    Worst = std::max(Worst, Error);
    if (Error > R.Bound && ++Failures <= 4)
      Examples << "\n  (" << A.X << ", " << A.Y << ", " << A.U << ", " << A.V << ") gave ("
               << Actual[I].First << ", " << Actual[I].Second << "), not (" << Expected.First
               << ", " << Expected.Second << ")";
  }
  testing::Test::RecordProperty(sizeof(T) == 4 ? "float" : "double", std::to_string(Worst));
  EXPECT_GT(Covered, 40);
  EXPECT_LE(Worst, R.Bound) << Failures << " failures for " << 8 * sizeof(T)
                            << " bits:" << Examples.str();
}

} // namespace

std::vector<std::string> suppliedFunctions() {
  std::vector<std::string> Names;
  for (const Intrinsic &Row : intrinsics())
    if (Row.Cpu != MathProvider::Header)
      Names.push_back(Row.Name);
  return Names;
}

void checkBounds(const Intrinsic &Row, Target On) {
  checkBound<float>(Row, On);
  if (!testing::Test::IsSkipped())
    checkBound<double>(Row, On);
}

} // namespace kcc::detail::test
