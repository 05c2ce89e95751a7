// Listens to the loop vectoriser, for --report.
#pragma once

#include "passes/cpu/Cpu.h"

namespace kcc::detail {

/// Runs \p Optimise and notes, for each function, whether any loop in it was vectorised.
llvm::StringMap<Vectorisation> watchVectoriser(llvm::LLVMContext &Context,
                                               llvm::function_ref<void()> Optimise);

} // namespace kcc::detail
