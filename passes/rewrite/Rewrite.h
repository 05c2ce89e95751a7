// C++ with kernels in, CUDA source out.
#pragma once

#include "config/Options.h"
#include "frontend/Reach.h"
#include "passes/rewrite/Preamble.h"

namespace kcc::detail {

struct CudaSource {
  std::string Text;
  bool FollowsPreamble = false; ///< If not, the text is complete.
};

/// The translation unit as one CUDA file. Host code stays, since it instantiates the templates.
/// The preamble is left out, if there is a \p Guess and it proves right.
CudaSource rewriteToCuda(llvm::ArrayRef<Kernel> Kernels, const Reach &Reached,
                         const SourceRecord &Record, const Options &Opts, const Preamble *Guess);

} // namespace kcc::detail
