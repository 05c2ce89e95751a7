// Joins the edited files of a translation unit into one text.
#pragma once

#include "passes/rewrite/TokenEditor.h"

namespace clang {
class FileManager;
}

namespace kcc::detail {

/// The main file with \p Edits applied. An edited header stands in place of its #include, and so
/// does each header on the way to it; all others are still included. Files named by -include come
/// first. The text means the same wherever it is saved.
std::string joinEditedFiles(const SourceRecord &Record, llvm::ArrayRef<TextEdit> Edits);

/// The same, for edits that remove some #includes so that the headers can be read beforehand.
/// Gives nothing if such a header is itself edited.
std::optional<std::string> joinWithoutPreamble(const SourceRecord &Record,
                                               llvm::ArrayRef<TextEdit> Edits,
                                               llvm::ArrayRef<TextEdit> Removals);

/// The operand by which an #include finds this file from anywhere.
std::string quotedPath(const clang::FileManager &Files, llvm::StringRef File);

} // namespace kcc::detail
