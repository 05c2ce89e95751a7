#include "tests/math/Reference.h"

#include <map>

#include <mpfr.h>

namespace kcc::detail::test {
namespace {

using Wide = long double;

class Precise {
public:
  explicit Precise(Wide Initial = 0) {
    mpfr_init2(Value, std::numeric_limits<Wide>::digits);
    mpfr_set_ld(Value, Initial, MPFR_RNDN);
  }
  Precise(const Precise &) = delete;
  Precise &operator=(const Precise &) = delete;
  ~Precise() { mpfr_clear(Value); }

  operator mpfr_ptr() { return Value; }

private:
  mpfr_t Value;
};

Wide withMpfr(auto Function, auto &&...Inputs) {
  Precise Result;
  Function(Result, Inputs..., MPFR_RNDN);
  return mpfr_get_ld(Result, MPFR_RNDN);
}

Results<Wide> logGamma(Wide X) {
  int Sign = 0;
  const Wide Logarithm = withMpfr(mpfr_lgamma, &Sign, Precise(X));
  return {Logarithm, static_cast<Wide>(Sign)};
}

template <class T> Reference<T> inexactReference(std::string_view Case) {
  using A = Arguments<T>;
  const auto Unary = [](auto Function) -> Reference<T> {
    return [=](A In) { return withMpfr(Function, Precise(In.X)); };
  };
  const auto Binary = [](auto Function) -> Reference<T> {
    return [=](A In) { return withMpfr(Function, Precise(In.X), Precise(In.Y)); };
  };
#define UNARY(Name) {#Name, Unary(mpfr_##Name)}
  std::map<std::string_view, Reference<T>> All{
      UNARY(exp),   UNARY(exp2),  UNARY(exp10), UNARY(expm1), UNARY(log),  UNARY(log2),
      UNARY(log10), UNARY(log1p), UNARY(cbrt),  UNARY(sin),   UNARY(cos),  UNARY(tan),
      UNARY(asin),  UNARY(acos),  UNARY(atan),  UNARY(sinh),  UNARY(cosh), UNARY(tanh),
      UNARY(asinh), UNARY(acosh), UNARY(atanh), UNARY(erf),   UNARY(erfc), UNARY(j0),
      UNARY(j1),    UNARY(y0),    UNARY(y1)};
#undef UNARY
  All["pow"] = Binary(mpfr_pow);
  All["hypot"] = Binary(mpfr_hypot);
  All["atan2"] = Binary(mpfr_atan2);
  All["tgamma"] = Unary(mpfr_gamma);
  All["lgamma"] = [](A In) { return logGamma(In.X).First; };
  All["lgamma_r"] = [](A In) { return logGamma(In.X); };
  All["powi"] = [](A In) { return withMpfr(mpfr_pow_si, Precise(In.X), In.n()); };
  All["sincos"] = [](A In) {
    return Results<Wide>(withMpfr(mpfr_sin, Precise(In.X)), withMpfr(mpfr_cos, Precise(In.X)));
  };
  return All[Case];
}

} // namespace

template <class T> Reference<T> referenceFor(std::string_view Case) {
  Reference<T> Found = inexactReference<T>(Case);
  forEachExactCase([&](std::string_view Name, auto Function) {
    if (Name == Case)
      Found = [=](Arguments<T> A) {
        const Results<T> Exact = Function(A);
        return Results<Wide>(Exact.First, Exact.Second);
      };
  });
  forEachComplexCase([&](std::string_view Name, auto Function) {
    if (Name == Case)
      Found = [=](Arguments<T> A) { return Function(Arguments<Wide>{A.X, A.Y, A.U, A.V}); };
  });
  return Found;
}

template Reference<float> referenceFor(std::string_view);
template Reference<double> referenceFor(std::string_view);

} // namespace kcc::detail::test
