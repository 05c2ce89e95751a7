#include "tests/gpusim/isa/formats.hpp"

#include <algorithm>
#include <limits>

namespace gpusim {
namespace {

constexpr Format binary64 = format_of(types::f64);

struct Parts {
  Word significand;
  int exponent;
};

Parts split_finite(const Format &format, Word bits) {
  const int field = static_cast<int>((bits & format.infinity()) >> format.fraction_bits);
  const Word leading_one = Word{field != 0} << format.fraction_bits;
  return {leading_one | (bits & low_bits(format.fraction_bits)),
          std::max(field, 1) - format.bias() - static_cast<int>(format.fraction_bits)};
}

} // namespace

double Format::decode(Word bits) const {
  double magnitude = std::numeric_limits<double>::quiet_NaN();
  if ((bits & infinity()) != infinity()) {
    const Parts parts = split_finite(*this, bits);
    magnitude = std::ldexp(static_cast<double>(parts.significand), parts.exponent);
  } else if ((bits & low_bits(fraction_bits)) == 0) {
    magnitude = std::numeric_limits<double>::infinity();
  }
  return bits & sign() ? -magnitude : magnitude;
}

Word Format::encode(double value, Rounding rounding) const {
  if (std::isnan(value))
    return fraction_bits == binary64.fraction_bits ? to_bits(value) : canonical_nan();
  if (std::isinf(value))
    return (value < 0 ? sign() : 0) | infinity();
  const Parts parts = split_finite(binary64, to_bits(value));
  return encode(std::signbit(value), parts.significand, parts.exponent, rounding);
}

Word Format::encode(bool negative, Word significand, int exponent, Rounding rounding) const {
  const Word sign_bit = negative ? sign() : 0;
  if (significand == 0)
    return sign_bit;
  const int leading = std::max(exponent + 63 - std::countl_zero(significand), 1 - bias());
  // Fixed point, with the result's last place at bit 64 and anything tinier kept as a sticky bit.
  const int shift = 64 - (leading - static_cast<int>(fraction_bits) - exponent);
  const UnsignedWide scaled = shift >= 0 ? UnsignedWide{significand} << shift : 1;
  const auto kept = static_cast<Word>(scaled >> 64), rest = static_cast<Word>(scaled);

  constexpr Word half = Word{1} << 63;
  const bool nearest = rounding == Rounding::nearest_even || rounding == Rounding::nearest_away;
  const bool outward = rounding == (negative ? Rounding::down : Rounding::up);
  const bool tie_goes_up = rounding == Rounding::nearest_away || (kept & 1) != 0;
  const bool up = nearest ? rest > half || (rest == half && tie_goes_up) : outward && rest != 0;

  // The leading one, and any carry out of the fraction, add to the exponent field.
  const Word bits = (static_cast<Word>(leading + bias() - 1) << fraction_bits) + kept + up;
  return sign_bit | std::min(bits, nearest || outward ? infinity() : infinity() - 1);
}

} // namespace gpusim
