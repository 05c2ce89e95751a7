// One call of each function in the intrinsic table, for kernels and their references to share.
#pragma once

#include <cmath>
#include <complex>
#include <cstdlib>
#include <span>
#include <string_view>

namespace kcc::detail::test {

/// A real function takes the first few. A complex one takes X + iY, then U + iV.
template <class T> struct Arguments {
  T X, Y, U, V;

  std::complex<T> z() const { return {X, Y}; }
  std::complex<T> w() const { return {U, V}; }
  /// Y, for functions that take an integer.
  int n() const { return std::fabs(Y) < T{100000} ? static_cast<int>(Y) : 3; }
};

/// The parts of a complex result, or a result and what is stored through a pointer.
template <class T> struct Results {
  T First, Second;

  Results(T First, T Second = 0) : First(First), Second(Second) {}
  Results(std::complex<T> Z) : First(Z.real()), Second(Z.imag()) {}
};

template <class T> Results<T> callSincos(T X) {
  Results<T> R(0);
  if constexpr (std::is_same_v<T, float>)
    sincosf(X, &R.First, &R.Second);
  else
    sincos(X, &R.First, &R.Second);
  return R;
}

/// Calls \p Function with the address of an \p Out, and returns both of its results.
template <class T, class Out> Results<T> withOutput(auto Function) {
  Out Second{};
  const T First = Function(&Second);
  return {First, static_cast<T>(Second)};
}

/// C leaves the result unspecified outside the range of long.
template <class T> T withinLong(T X) { return std::fabs(X) < T{9e18F} ? X : T{0.5}; }

#define KCC_CASE(Name, ...)                                                                        \
  Visit(#Name, []<class T>([[maybe_unused]] Arguments<T> A) -> Results<T> { return __VA_ARGS__; })
#define KCC_UNARY(Name) KCC_CASE(Name, std::Name(A.X))
#define KCC_BINARY(Name) KCC_CASE(Name, std::Name(A.X, A.Y))
#define KCC_TO_LONG(Name) KCC_CASE(Name, static_cast<T>(std::Name(withinLong(A.X))))
#define KCC_COMPLEX(Name) KCC_CASE(c##Name, std::Name(A.z()))
// For the functions that have no overloads.
#define KCC_BY_TYPE(Double, Float, ...)                                                            \
  static_cast<T>(std::is_same_v<T, float> ? Float(__VA_ARGS__) : Double(__VA_ARGS__))
#define KCC_POSIX(Name, ...) KCC_CASE(Name, KCC_BY_TYPE(Name, Name##f, __VA_ARGS__))

void forEachInexactCase(auto Visit) {
  KCC_UNARY(exp), KCC_UNARY(exp2), KCC_POSIX(exp10, A.X), KCC_UNARY(expm1);
  KCC_UNARY(log), KCC_UNARY(log2), KCC_UNARY(log10), KCC_UNARY(log1p);
  KCC_BINARY(pow), KCC_UNARY(cbrt), KCC_BINARY(hypot);
  KCC_CASE(powi, KCC_BY_TYPE(__builtin_powi, __builtin_powif, A.X, A.n()));
  KCC_UNARY(sin), KCC_UNARY(cos), KCC_CASE(sincos, callSincos(A.X)), KCC_UNARY(tan);
  KCC_UNARY(asin), KCC_UNARY(acos), KCC_UNARY(atan), KCC_BINARY(atan2);
  KCC_UNARY(sinh), KCC_UNARY(cosh), KCC_UNARY(tanh);
  KCC_UNARY(asinh), KCC_UNARY(acosh), KCC_UNARY(atanh);
  KCC_UNARY(erf), KCC_UNARY(erfc), KCC_UNARY(tgamma), KCC_UNARY(lgamma);
  KCC_CASE(lgamma_r, withOutput<T, int>(
                         [&](int *Sign) { return KCC_BY_TYPE(lgamma_r, lgammaf_r, A.X, Sign); }));
}

void forEachToolkitCase(auto Visit) {
  KCC_POSIX(j0, A.X), KCC_POSIX(j1, A.X), KCC_POSIX(y0, A.X), KCC_POSIX(y1, A.X);
}

void forEachExactCase(auto Visit) {
  KCC_UNARY(sqrt), KCC_UNARY(ceil), KCC_UNARY(floor), KCC_UNARY(trunc), KCC_UNARY(round);
  KCC_UNARY(rint), KCC_UNARY(nearbyint);
  KCC_TO_LONG(lround), KCC_TO_LONG(llround), KCC_TO_LONG(lrint), KCC_TO_LONG(llrint);
  KCC_BINARY(fmod), KCC_BINARY(remainder);
  KCC_CASE(remquo, withOutput<T, int>([&](int *LowBits) {
             const T Rest = std::remquo(A.X, A.Y, LowBits);
             *LowBits %= 8;
             return Rest;
           }));
  KCC_UNARY(fabs), KCC_BINARY(copysign), KCC_CASE(fma, std::fma(A.X, A.Y, A.U));
  KCC_BINARY(fmin), KCC_BINARY(fmax), KCC_BINARY(fdim);
  KCC_CASE(abs, static_cast<T>(abs(A.n())));
  KCC_CASE(labs, static_cast<T>(labs(A.n())));
  KCC_CASE(llabs, static_cast<T>(llabs(A.n())));
  KCC_CASE(frexp, withOutput<T, int>([&](int *Exponent) { return std::frexp(A.X, Exponent); }));
  KCC_CASE(modf, withOutput<T, T>([&](T *Whole) { return std::modf(A.X, Whole); }));
  KCC_CASE(ldexp, std::ldexp(A.X, A.n())), KCC_CASE(scalbn, std::scalbn(A.X, A.n()));
  KCC_CASE(scalbln, std::scalbln(A.X, static_cast<long>(withinLong(A.Y))));
  KCC_CASE(ilogb, static_cast<T>(std::ilogb(A.X))), KCC_UNARY(logb);
  KCC_BINARY(nextafter), KCC_BINARY(nexttoward), KCC_POSIX(nan, A.X < 0 ? "" : "1");
}

void forEachComplexCase(auto Visit) {
  KCC_CASE(__muldc3, A.z() * A.w()), KCC_CASE(__divdc3, A.z() / A.w());
  KCC_COMPLEX(abs), KCC_COMPLEX(arg), KCC_COMPLEX(proj), KCC_COMPLEX(sqrt);
  KCC_COMPLEX(exp), KCC_COMPLEX(log), KCC_CASE(cpow, std::pow(A.z(), A.w()));
  KCC_COMPLEX(sin), KCC_COMPLEX(cos), KCC_COMPLEX(tan);
  KCC_COMPLEX(asin), KCC_COMPLEX(acos), KCC_COMPLEX(atan);
  KCC_COMPLEX(sinh), KCC_COMPLEX(cosh), KCC_COMPLEX(tanh);
  KCC_COMPLEX(asinh), KCC_COMPLEX(acosh), KCC_COMPLEX(atanh);
}

/// Runs a case in a kernel. \p In holds all the X, then all the Y, and so on; \p Out likewise.
/// Returns false if this build has no such case.
bool evaluate(std::string_view Case, std::span<const float> In, std::span<float> Out);
bool evaluate(std::string_view Case, std::span<const double> In, std::span<double> Out);

} // namespace kcc::detail::test
