// The order in which lanes that have parted take their turns.
#pragma once

#include "tests/gpusim/program.hpp"

namespace gpusim {

/// Sets the `turn` of each instruction, so that it comes after all that lead to it and a loop ends
/// before its exits start. Lanes then meet where a GPU's would, wherever the text has each part.
void number_turns(Function &function);

} // namespace gpusim
