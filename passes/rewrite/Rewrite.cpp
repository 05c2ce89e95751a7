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

CudaSource rewriteToCuda(llvm::ArrayRef<Kernel> Kernels, const Reach &Reached,
                         const SourceRecord &Record, const Options &Opts, const Preamble *Guess) {
  TokenEditor Editor(Record);
  rewriteEntries(Kernels, Editor);
  rewriteLoops(Reached, Editor);
  // Weak literals change which overload a call finds, so the host's choice cannot be written in.
  if (Opts.Literals == LiteralRule::Weak)
    rewriteLiterals(Reached, Editor);
  else
    rewriteMathCalls(Reached, Editor);
  separateChevrons(Record, Editor);

  const std::string Prelude = "#define __global__ __attribute__((__global__))\n";
  const std::vector<TextEdit> Edits = Editor.textEdits();
  if (const auto Removals = Guess ? removalOf(*Guess, Record) : std::nullopt)
    if (const std::optional<std::string> Rest = joinWithoutPreamble(Record, Edits, *Removals))
      return {Prelude + *Rest, /*FollowsPreamble=*/true};
  return {Prelude + joinEditedFiles(Record, Edits)};
}

} // namespace kcc::detail
