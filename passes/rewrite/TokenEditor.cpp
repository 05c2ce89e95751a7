#include "passes/rewrite/TokenEditor.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

using namespace clang;

namespace kcc::detail {

std::string lineMarker(const SourceManager &Sources, SourceLocation Where) {
  const PresumedLoc Place = Sources.getPresumedLoc(Where);
  return "\n# " + std::to_string(Place.getLine()) + " \"" + Lexer::Stringify(Place.getFilename()) +
         (Sources.isInSystemHeader(Where) ? "\" 3\n" : "\"\n");
}

std::optional<TokenEditor::Position> TokenEditor::find(SourceLocation Token) const {
  // From the end, because the user's code follows the libraries.
  const auto Found = std::find(Record.Tokens.rbegin(), Record.Tokens.rend(), Token);
  if (Found == Record.Tokens.rend())
    return std::nullopt;
  return Record.Tokens.rend() - Found - 1;
}

std::string TokenEditor::spelling(Position Token) const {
  const SourceLocation Where = Record.Tokens[Token];
  if (const auto Pragma = Record.Pragmas.find(Where); Pragma != Record.Pragmas.end())
    return "_Pragma(\"" + Lexer::Stringify(Pragma->second) + "\")";
  SmallString<64> Buffer;
  return Record.PP->getSpelling(Record.PP->getSourceManager().getSpellingLoc(Where), Buffer).str();
}

std::string TokenEditor::spelling(Position First, Position Last) const {
  return llvm::join(llvm::map_range(llvm::seq_inclusive(First, Last),
                                    [&](Position Token) { return spelling(Token); }),
                    " ");
}

void TokenEditor::insertBefore(Position Token, const Twine &Text) {
  Edits[Token].Before += Text.str();
}

void TokenEditor::insertAfter(Position Token, const Twine &Text) {
  Edits[Token].After.insert(0, Text.str());
}

void TokenEditor::replace(Position Token, const Twine &Text) {
  Edits[Token].Replacement = Text.str();
}

std::string TokenEditor::cut(Position First, Position Last) {
  std::string Text;
  for (Position Token = First; Token <= Last; ++Token) {
    Text += (Token == First ? "" : " ") + editedSpelling(Token);
    Edits[Token] = {"", "", "", /*IsClaimed=*/true};
  }
  return Text;
}

std::string TokenEditor::editedSpelling(Position Token) const {
  const auto Found = Edits.find(Token);
  if (Found == Edits.end())
    return spelling(Token);
  const Edit &E = Found->second;
  return E.Before + E.Replacement.value_or(spelling(Token)) + E.After;
}

TextEdit TokenEditor::expandMacro(Position &Last) const {
  Preprocessor &PP = *Record.PP;
  const SourceManager &Sources = PP.getSourceManager();
  const SourceLocation Begin = Sources.getExpansionLoc(Record.Tokens[Last]);
  const auto Belongs = [&](SourceLocation Token) {
    return Sources.getExpansionLoc(Token) == Begin;
  };
  Position First = Last;
  while (First > 0 && Belongs(Record.Tokens[First - 1]))
    --First;
  while (Last + 1 < Record.Tokens.size() && Belongs(Record.Tokens[Last + 1]))
    ++Last;

  const std::string SameLine = lineMarker(Sources, Begin);
  SourceLocation End = Begin;
  std::string Text;
  std::set<std::string> StillMacros;
  for (Position Token = First; Token <= Last; ++Token) {
    End = std::max(End, Sources.getExpansionRange(Record.Tokens[Token]).getEnd());
    const std::string Word = spelling(Token);
    const auto Name = PP.getIdentifierTable().find(Word);
    if (Name != PP.getIdentifierTable().end() && PP.getMacroDefinitionAtLoc(Name->second, Begin))
      StillMacros.insert(Word);
    Text += editedSpelling(Token) + (StringRef(Word).contains('\n') ? SameLine : " ");
  }

  // Names that the preprocessor left alone, as in `#define f(x) f(x, 0)`, must not expand now.
  std::string Opening, Closing;
  for (const std::string &Name : StillMacros) {
    Opening += (Twine("\n#pragma push_macro(\"") + Name + "\")\n#undef " + Name).str();
    Closing += "\n#pragma pop_macro(\"" + Name + "\")";
  }
  // Later uses of __COUNTER__ must keep their values.
  for (const SourceLocation Use : Record.CounterUses)
    if (const SourceLocation At = Sources.getExpansionLoc(Use); !(At < Begin) && !(End < At))
      Closing += "\n#if __COUNTER__\n#endif";
  const bool KeepsLine =
      Closing.empty() && Sources.getPresumedLineNumber(Begin) == Sources.getPresumedLineNumber(End);
  return {CharSourceRange::getTokenRange(Begin, End),
          (Opening.empty() ? "" : Opening + SameLine) + Text +
              (KeepsLine ? "" : Closing + lineMarker(Sources, End))};
}

std::vector<TextEdit> TokenEditor::textEdits() const {
  std::vector<TextEdit> Result;
  for (auto Next = Edits.begin(); Next != Edits.end();) {
    Position Last = Next->first;
    const SourceLocation Where = Record.Tokens[Last];
    if (Where.isMacroID()) {
      Result.push_back(expandMacro(Last));
    } else {
      // A token can start with a line splice, which its spelling leaves out.
      const SourceManager &Sources = Record.PP->getSourceManager();
      const CharSourceRange Range = CharSourceRange::getTokenRange(Where);
      const bool IsSpliced =
          Lexer::getSourceText(Range, Sources, Record.PP->getLangOpts()).starts_with("\\");
      std::string Text = editedSpelling(Last);
      // In `return::exp(x)` or `return.5`, new text would join the word before it.
      const char *Start = Sources.getCharacterData(Where);
      if (Sources.getFileOffset(Where) != 0 && isAsciiIdentifierContinue(Start[-1]))
        Text.insert(0, " ");
      Result.push_back({Range, (IsSpliced ? "\\\n" : "") + Text});
    }
    Next = Edits.upper_bound(Last);
  }
  return Result;
}

} // namespace kcc::detail
