// Edits source token by token, wherever the tokens came from.
#pragma once

#include "passes/rewrite/SourceRecord.h"

#include <map>
#include <optional>

namespace kcc::detail {

/// New text for a range of one file.
struct TextEdit {
  clang::CharSourceRange Range;
  std::string Text;
};

/// `# 12 "file.cpp"` on a line of its own: what follows stands where \p Where does.
std::string lineMarker(const clang::SourceManager &Sources, clang::SourceLocation Where);

/// An edit inside a macro's expansion replaces the whole use of the macro by its edited tokens.
/// No edit moves a token to another line: lines identify lambdas and locate failures.
class TokenEditor {
public:
  using Position = size_t;

  explicit TokenEditor(const SourceRecord &Record) : Record(Record) {}

  /// Fails for a token of a precompiled header or a module, which this compile never lexed.
  std::optional<Position> find(clang::SourceLocation Token) const;

  std::string spelling(Position Token) const;
  /// The original text of these tokens, on one line.
  std::string spelling(Position First, Position Last) const;

  void insertBefore(Position Token, const llvm::Twine &Text);
  void insertAfter(Position Token, const llvm::Twine &Text);
  void replace(Position Token, const llvm::Twine &Text);

  /// Removes the tokens from \p First to \p Last and returns their text, on one line.
  std::string cut(Position First, Position Last);

  /// True only the first time: all instantiations of a template lead to the same tokens.
  bool claim(Position Token) { return !std::exchange(Edits[Token].IsClaimed, true); }

  std::vector<TextEdit> textEdits() const;

private:
  struct Edit {
    std::string Before, After;
    std::optional<std::string> Replacement;
    bool IsClaimed = false;
  };

  std::string editedSpelling(Position Token) const;
  /// Advances \p Last to the last token of the macro use that it is in.
  TextEdit expandMacro(Position &Last) const;

  const SourceRecord &Record;
  std::map<Position, Edit> Edits;
};

} // namespace kcc::detail
