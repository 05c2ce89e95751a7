// Every name of <kcc/array.hpp> and <kcc/math.hpp> in kcc 0.1.
#include "../Check.h"

#include <kcc/array.hpp>
#include <kcc/math.hpp>

#include <sstream>

// NOLINTBEGIN(misc-unused-using-decls): they only have to exist.
namespace functions {
using kcc::abs, kcc::acos, kcc::acosh, kcc::arg, kcc::asin, kcc::asinh, kcc::assoc_laguerre,
    kcc::assoc_legendre, kcc::atan, kcc::atan2, kcc::atanh, kcc::beta, kcc::cbrt, kcc::ceil,
    kcc::comp_ellint_1, kcc::comp_ellint_2, kcc::comp_ellint_3, kcc::conj, kcc::copysign, kcc::cos,
    kcc::cosh, kcc::cyl_bessel_i, kcc::cyl_bessel_j, kcc::cyl_bessel_k, kcc::cyl_neumann,
    kcc::ellint_1, kcc::ellint_2, kcc::ellint_3, kcc::erf, kcc::erfc, kcc::exp, kcc::exp10,
    kcc::exp2, kcc::expint, kcc::expm1, kcc::fabs, kcc::fdim, kcc::floor, kcc::fma, kcc::fmax,
    kcc::fmin, kcc::fmod, kcc::fpclassify, kcc::hermite, kcc::hypot, kcc::ilogb, kcc::imag,
    kcc::isfinite, kcc::isgreater, kcc::isgreaterequal, kcc::isinf, kcc::isless, kcc::islessequal,
    kcc::islessgreater, kcc::isnan, kcc::isnormal, kcc::isunordered, kcc::j0, kcc::j1, kcc::jn,
    kcc::laguerre, kcc::ldexp, kcc::legendre, kcc::lerp, kcc::lgamma, kcc::llrint, kcc::llround,
    kcc::log, kcc::log10, kcc::log1p, kcc::log2, kcc::logb, kcc::lrint, kcc::lround, kcc::maximum,
    kcc::minimum, kcc::nearbyint, kcc::nextafter, kcc::nexttoward, kcc::pow, kcc::powi, kcc::proj,
    kcc::real, kcc::remainder, kcc::riemann_zeta, kcc::rint, kcc::round, kcc::scalbln, kcc::scalbn,
    kcc::sigmoid, kcc::signbit, kcc::sin, kcc::sinh, kcc::sph_bessel, kcc::sph_legendre,
    kcc::sph_neumann, kcc::sqrt, kcc::tan, kcc::tanh, kcc::tgamma, kcc::trunc, kcc::where, kcc::y0,
    kcc::y1, kcc::yn;
} // namespace functions
// NOLINTEND(misc-unused-using-decls)

extern "C" void source_arrays() {
  using floats = std::vector<float>;
  kcc::array<float, 2> a({2, 2}, floats{1, -4, 9, -16}), out({2, 2});
  out = where(a > 0, sqrt(a), -a) * 2.0;
  CHECK(out.to_vector() == floats{2, 8, 6, 32} && out.size() == 4 && out.extent(1) == 2);
  out += a.transpose();
  kcc::assign(out.slice(0, 0, 1), kcc::map([](float x) { return x + 1; }, a.view().slice(0, 1, 2)));
  CHECK(out.to_vector() == floats{10, -15, 2, 16});
  CHECK(kcc::sum(out) == 13 && kcc::min(out) == -15 && kcc::max(out) == 16);
  CHECK(kcc::sum(out, 0).to_vector() == floats{12, 1});
  CHECK(kcc::inclusive_scan(out).to_vector() == floats{10, -5, -3, 13});

  std::ostringstream text;
  text << kcc::eval(kcc::cast<int>(a)).slice(0, 0, 1);
  CHECK(text.str() == "[[ 1, -4]]");
  const std::span<const float> flat = a;
  const kcc::view<float, 2> shaped = a;
  CHECK(flat.data() == shaped.data());
}
