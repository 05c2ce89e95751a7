// Joins the edited files of a translation unit into one text.
#pragma once

#include "passes/rewrite/TokenEditor.h"

namespace kcc::detail {

/// The main file with \p Edits applied. An edited header stands in place of its #include, and so
/// does each header on the way to it; all others are still included. Files named by -include come
/// first. The text means the same wherever it is saved.
std::string joinEditedFiles(const SourceRecord &Record, llvm::ArrayRef<TextEdit> Edits);

} // namespace kcc::detail
