#include "passes/rewrite/Rewrite.h"

#include "passes/rewrite/Rules.h"
#include "passes/rewrite/SingleFile.h"

namespace kcc::detail {

/// `operator<<<>` is C++, but CUDA lexes it as a launch.
static void separateChevrons(const SourceRecord &Record, TokenEditor &Editor) {
  for (const clang::SourceLocation Shift : Record.ChevronStarts)
    if (const auto Token = Editor.find(Shift))
      Editor.insertAfter(*Token, " ");
}

std::string rewriteToCuda(llvm::ArrayRef<Kernel> Kernels, const Reach &Reached,
                          const SourceRecord &Record, const Options &Opts) {
  TokenEditor Editor(Record);
  rewriteEntries(Kernels, Editor);
  rewriteLoops(Reached, Editor);
  // Weak literals change which overload a call finds, so the host's choice cannot be written in.
  if (Opts.Literals == LiteralRule::Weak)
    rewriteLiterals(Reached, Editor);
  else
    rewriteMathCalls(Reached, Editor);
  separateChevrons(Record, Editor);
  return "#define __global__ __attribute__((__global__))\n" +
         joinEditedFiles(Record, Editor.textEdits());
}

} // namespace kcc::detail
