// Arguments for the math tests, and the way to run a case on them.
#pragma once

#include "tests/math/Cases.h"

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace kcc::detail::test {

template <class T> using Samples = std::vector<Arguments<T>>;
template <class T> using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T> std::vector<T> withBothSigns(std::initializer_list<T> Magnitudes) {
  std::vector<T> Values{std::numeric_limits<T>::quiet_NaN()};
  for (T Magnitude : Magnitudes)
    Values.insert(Values.end(), {Magnitude, -Magnitude});
  return Values;
}

template <class T> std::vector<T> specialValues() {
  using Limits = std::numeric_limits<T>;
  const T LogMax = std::log(Limits::max());
  return withBothSigns<T>({0,
                           Limits::denorm_min(),
                           Limits::min() / 3,
                           Limits::min(),
                           Limits::epsilon(),
                           std::nextafter(T{0.5}, T{0}),
                           0.5,
                           std::nextafter(T{1}, T{0}),
                           1,
                           1 + Limits::epsilon(),
                           1.5,
                           std::numbers::pi_v<T> / 2,
                           2,
                           2.5,
                           3,
                           10,
                           LogMax,
                           LogMax + T{0.5},
                           LogMax + 10,
                           1 / Limits::epsilon() + 1,
                           std::sqrt(Limits::max()),
                           Limits::max(),
                           Limits::infinity()});
}

/// Mixes all bit patterns with the ranges in which functions change their method or overflow.
template <class T> T randomValue(std::mt19937_64 &Random) {
  const auto Within = [&](double Limit) {
    return (static_cast<double>(Random() >> 11) * 0x1p-52 - 1) * Limit;
  };
  const double Sign = Random() % 2 == 0 ? 1 : -1;
  switch (Random() % 8) {
  case 0: {
    const T Any = std::bit_cast<T>(static_cast<BitsOf<T>>(Random()));
    return std::isnan(Any) ? T{0} : Any; // Signalling NaNs are not covered.
  }
  case 1:
    return static_cast<T>(Sign * std::exp2(Within(30)));
  case 2:
    return static_cast<T>(Within(1));
  case 3:
    return static_cast<T>(Within(4));
  case 4:
    return static_cast<T>(Within(30));
  case 5:
    return static_cast<T>(Within(1.2 * std::numeric_limits<T>::max_exponent));
  case 6:
    return static_cast<T>(std::round(Within(3)) + Sign * std::exp2(Within(20) - 20));
  default:
    return static_cast<T>(std::round(Within(50)) * std::numbers::pi / 2);
  }
}

/// KCC_MATH_SAMPLES asks for a longer run.
inline int randomSampleCount() {
  const char *Count = std::getenv("KCC_MATH_SAMPLES");
  return Count ? std::stoi(Count) : 1500;
}

/// Every combination of special values for \p Arity arguments, then seeded random ones.
template <class T> Samples<T> makeSamples(int Arity) {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> Special =
      Arity <= 2 ? specialValues<T>() : withBothSigns<T>({0, 1, Limits::max(), Limits::infinity()});
  const auto ValuesFor = [&](int Position) {
    return Position < Arity ? Special : std::vector<T>{1};
  };
  Samples<T> All;
  for (T X : ValuesFor(0))
    for (T Y : ValuesFor(1))
      for (T U : ValuesFor(2))
        for (T V : ValuesFor(3))
          All.push_back({X, Y, U, V});
  std::mt19937_64 Random(Arity); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  for (int I = randomSampleCount(); I > 0; --I)
    All.push_back({randomValue<T>(Random), randomValue<T>(Random), randomValue<T>(Random),
                   randomValue<T>(Random)});
  return All;
}

/// Empty if this build has no such case.
template <class T> std::vector<Results<T>> runCase(std::string_view Case, const Samples<T> &All) {
  std::vector<T> In;
  for (T Arguments<T>::*Member :
       {&Arguments<T>::X, &Arguments<T>::Y, &Arguments<T>::U, &Arguments<T>::V})
    for (const Arguments<T> &A : All)
      In.push_back(A.*Member);
  std::vector<T> Out(2 * All.size());
  std::vector<Results<T>> Collected;
  if (evaluate(Case, In, Out))
    for (std::size_t I = 0; I < All.size(); ++I)
      Collected.emplace_back(Out[I], Out[All.size() + I]);
  return Collected;
}

} // namespace kcc::detail::test
