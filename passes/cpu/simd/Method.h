// How a gang carries out each instruction. The check, the estimate and the code all follow this.
#pragma once

#include "passes/cpu/simd/Variations.h"
#include "passes/support/Functions.h"

namespace kcc::detail::simd {

enum class Method {
  Skip,        ///< A hint to the optimiser, or a field that comes with its struct.
  Once,        ///< One scalar instruction serves all lanes.
  Pattern,     ///< The same, for lane 0 of a strided value.
  Vector,      ///< The same instruction on vectors.
  Library,     ///< A math function, which may have a vector version.
  LastLane,    ///< A store of different values to one address.
  Contiguous,  ///< A load or store of neighbouring elements, in either direction.
  Butterfly,   ///< The same in another order, since the index has bits flipped.
  Interleaved, ///< A load or store of a local array; see OwnArrays.h.
  Scattered,   ///< Any other load or store.
  ByLane,      ///< Once for each active lane, in order.
};

/// For any instruction but a phi or a terminator.
Method methodOf(llvm::Instruction &I, const Variations &Known);

/// The `index ^ bits` by which \p Access picks an element, where the bits are uniform. Or null.
llvm::Instruction *butterflyOf(llvm::Instruction &Access, const Variations &Known);

/// Whether \p I makes a floating-point number of a 64-bit integer that rises from lane to lane.
bool convertsLongIndex(const llvm::Instruction &I, const Variations &Known);

/// Why lanes cannot run this loop in step, or an empty string.
llvm::StringRef findObstacle(const Flow &Control, const Variations &Known);

/// Leaves out the code that reports a failure, whose atomic waits for nobody and changes no result.
FunctionSet calleesUnlessFailing(llvm::Function &Root);

} // namespace kcc::detail::simd
