// Expressions that a seed chooses at compile time, so that kcc compiles them like written code.
#pragma once

#include "tests/math/Cases.h"

#include <algorithm>
#include <cstdint>

namespace kcc::detail::test {

constexpr std::uint64_t nextSeed(std::uint64_t Seed) {
  return Seed * 6364136223846793005U + 1442695040888963407U;
}

/// An argument or a constant. The optimiser folds whatever has only constants below it.
template <std::uint64_t Seed, class T> T randomLeaf(Arguments<T> In) {
  constexpr auto Constant = static_cast<T>(static_cast<double>(Seed >> 48) / 7001 - 4);
  const T Choices[]{In.X, In.Y, In.U, In.V, Constant, Constant};
  return Choices[(Seed >> 33) % std::size(Choices)];
}

template <std::uint64_t Seed, int Depth, class T> T randomExpression(Arguments<T> In) {
  if constexpr (Depth == 0) {
    return randomLeaf<Seed>(In);
  } else {
    const T A = randomExpression<nextSeed(Seed + 1), Depth - 1>(In);
    const T B = randomExpression<nextSeed(Seed * 3), Depth - 1>(In);
    const T C = randomLeaf<nextSeed(Seed * 5)>(In);
    // clang-format off
    switch (constexpr int Choice = (Seed >> 33) % 16; Choice) {
    case 0: return A + B;
    case 1: return A * B;
    case 2: return A * B + C;
    case 3: return A * B - C * A;
    case 4: return A / B;
    case 5: { const T Product = A * C; return Product - B; }
    case 6: return std::sqrt(std::fabs(A)) - 1 / B;
    case 7: return std::sin(A) * std::cos(B) + C;
    case 8: return std::exp(-std::fabs(A)) + std::log(std::fabs(B) + 1);
    case 9: return std::pow(std::fabs(A), std::tanh(B));
    case 10: return std::fmin(A, B) + std::max(B, C);
    case 11: return static_cast<T>(static_cast<int>(A * 1000)) / 1000 + B;
    case 12: return static_cast<T>(static_cast<std::uint64_t>(A)) * B;
    case 13: return static_cast<float>(A) * static_cast<float>(C) + static_cast<float>(B);
    case 14: return (std::complex<T>(A, B) * std::complex<T>(B, C) / std::complex<T>(C, A)).real();
    default: return std::fmod(A, B) + std::atan2(A, C);
    }
    // clang-format on
  }
}

} // namespace kcc::detail::test
