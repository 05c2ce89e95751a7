#pragma once

#include "tests/gpusim/isa/lanewise.hpp"

#include <cmath>

namespace gpusim {

/// A binary floating-point format.
struct Format {
  unsigned exponent_bits;
  unsigned fraction_bits;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr Word sign() const { return Word{1} << (exponent_bits + fraction_bits); }
  constexpr Word infinity() const { return low_bits(exponent_bits) << fraction_bits; }
  /// The one NaN that arithmetic gives in formats narrower than `double`.
  constexpr Word canonical_nan() const { return sign() - 1; }

  constexpr Word flush(Word bits) const { return bits & infinity() ? bits : bits & sign(); }
  /// Exact, as no format is wider than `double`.
  double decode(Word bits) const;
  Word encode(double value, Rounding rounding = Rounding::nearest_even) const;
  /// Rounds `significand * 2^exponent`.
  Word encode(bool negative, Word significand, int exponent, Rounding rounding) const;
};

constexpr Format format_of(Type type) {
  if (type.kind == Type::bfloat)
    return {8, 7};
  return type.bits == 16 ? Format{5, 10} : type.bits == 32 ? Format{8, 23} : Format{11, 52};
}

template <class T> T from_bits(Word bits) {
  return std::bit_cast<T>(
      static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits));
}

inline Word to_bits(double value) { return std::bit_cast<Word>(value); }

inline Word to_bits(float value) {
  return std::isnan(value) ? format_of(types::f32).canonical_nan()
                           : std::bit_cast<std::uint32_t>(value);
}

/// The value of an input of any floating-point type.
inline double to_double(Word bits, Type type, bool flush) {
  if (flush)
    bits = format_of(type).flush(bits);
  if (type.bits == 16)
    return format_of(type).decode(bits);
  return type.bits == 32 ? from_bits<float>(bits) : from_bits<double>(bits);
}

/// Applies `.sat` and `.relu`.
template <class T> T limit_result(const Instruction &instruction, T value) {
  if (instruction.saturate)
    return value > 1 ? 1 : value > 0 ? value : 0;
  return instruction.relu && value <= 0 ? 0 : value;
}

/// The smaller or larger value: a NaN loses, and -0 is below +0.
template <class T> T extremum(T a, T b, bool larger) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) ? b : a;
  const bool a_is_less = a == b ? std::signbit(a) : a < b;
  return a_is_less == larger ? b : a;
}

} // namespace gpusim
