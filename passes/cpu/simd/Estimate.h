// Guesses whether lanes would be faster than scalar code, in rough units of AVX2 instructions.
#pragma once

#include "passes/cpu/simd/Tactics.h"

#include <llvm/Analysis/ScalarEvolution.h>

namespace kcc::detail::simd {

/// How often a loop is taken to run if nothing says so.
inline constexpr double UnknownTrips = 16;

double scalarCost(const llvm::Instruction &I);

struct Estimate {
  double Scalar = 0, Lanes = 0; ///< For the same threads.
  /// How long the lanes wait for the results of one iteration before they can start the next.
  double Waiting = 0;
  /// The most records that a thread loads in one loop. For 16 lanes, many would fill the cache.
  unsigned Records = 0;
  /// A lone access has no stride, or one follows it only where a test says so, which is beyond
  /// LLVM.
  bool IsIrregular = false;
  bool HasSmallElements = false;

  /// Measured on the everyday kernels, lanes break even at about 1.5 times the scalar estimate: a
  /// gang's many independent loads overlap better than a thread's.
  bool favoursLanes() const { return Lanes < 1.3 * Scalar; }
  /// Then only a measurement can tell. What many transposes cost depends on the processor.
  bool isClose() const { return (Lanes > 0.55 * Scalar || Records > 4) && Lanes < 1.7 * Scalar; }
  /// A second gang could use the processor in that time.
  bool mostlyWaits() const { return Waiting > 0.6 * Lanes; }
};

Estimate estimate(const Flow &Control, const Variations &Known, const Tactics &Plan,
                  llvm::ScalarEvolution &Evolution);

} // namespace kcc::detail::simd
