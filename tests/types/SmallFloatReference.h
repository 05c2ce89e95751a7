// The 16-bit formats worked out from their definition, with none of the code under test.
#pragma once

#include <kcc/half.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

template <class T> class Reference {
  static constexpr int FractionBits = std::is_same_v<T, kcc::half> ? 10 : 7;
  static constexpr int Bias = std::is_same_v<T, kcc::half> ? 15 : 127;
  static constexpr unsigned Sign = 0x8000;

public:
  static constexpr unsigned Infinity = (2 * Bias + 1) << FractionBits;

  /// The value of each pattern up to Infinity, which stands for the next power of two.
  static const std::vector<long double> &magnitudes() {
    static const std::vector<long double> Table = [] {
      std::vector<long double> Values;
      for (unsigned Bits = 0; Bits <= Infinity; ++Bits) {
        const int Exponent = static_cast<int>(Bits >> FractionBits);
        const unsigned Fraction = Bits % (1U << FractionBits) + (Exponent ? 1U << FractionBits : 0);
        Values.push_back(std::ldexp(static_cast<long double>(Fraction),
                                    std::max(Exponent, 1) - Bias - FractionBits));
      }
      return Values;
    }();
    return Table;
  }

  static long double valueOf(T X) {
    const unsigned Bits = std::bit_cast<uint16_t>(X), Rest = Bits & ~Sign;
    const long double Size = Rest < Infinity    ? magnitudes()[Rest]
                             : Rest == Infinity ? INFINITY
                                                : NAN;
    return Bits & Sign ? -Size : Size;
  }

  static T nearest(long double X) {
    const std::vector<long double> &Table = magnitudes();
    const long double Size = std::fabs(X);
    auto Bits = static_cast<unsigned>(std::ranges::lower_bound(Table, Size) - Table.begin());
    if (std::isnan(X)) {
      Bits = Infinity + 1;
    } else if (Bits > Infinity) {
      Bits = Infinity;
    } else if (Bits > 0) {
      const long double Middle = (Table[Bits - 1] + Table[Bits]) / 2;
      Bits -= Size < Middle || (Size == Middle && Bits % 2 == 1);
    }
    return std::bit_cast<T>(static_cast<uint16_t>(Bits | (std::signbit(X) ? Sign : 0)));
  }

  /// The same bits, or two NaNs.
  static bool same(T A, T B) {
    return std::bit_cast<uint16_t>(A) == std::bit_cast<uint16_t>(B) ||
           (std::isnan(valueOf(A)) && std::isnan(valueOf(B)));
  }

  static std::vector<T> everyPattern() {
    std::vector<T> All;
    for (unsigned Bits = 0; Bits <= UINT16_MAX; ++Bits)
      All.push_back(std::bit_cast<T>(static_cast<uint16_t>(Bits)));
    return All;
  }
};
