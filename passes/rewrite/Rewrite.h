// C++ with kernels in, CUDA source out.
#pragma once

#include "config/Options.h"
#include "frontend/Reach.h"
#include "passes/rewrite/SourceRecord.h"

namespace kcc::detail {

/// The translation unit as one CUDA file. Host code stays, since it instantiates the templates.
std::string rewriteToCuda(llvm::ArrayRef<Kernel> Kernels, const Reach &Reached,
                          const SourceRecord &Record, const Options &Opts);

} // namespace kcc::detail
