#include "frontend/Diagnostics.h"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/Twine.h>

using namespace clang;

namespace kcc::detail {

DiagnosticBuilder report(DiagnosticsEngine &Diags, SourceLocation Where, Check Failed) {
  switch (Failed) {
#define KCC_CHECK(Identifier, Name, Level, Message)                                                \
  case Check::Identifier:                                                                          \
    return Diags.Report(                                                                           \
        Where, Diags.getCustomDiagID(DiagnosticsEngine::Level, Message " [kcc-" Name "]"));
#include "frontend/Checks.def"
  }
  llvm_unreachable("every check has a row");
}

void note(DiagnosticsEngine &Diags, SourceLocation Where, const llvm::Twine &Text) {
  Diags.Report(Where, Diags.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << Text.str();
}

void reportError(DiagnosticsEngine &Diags, const llvm::Twine &Text, SourceLocation Where) {
  Diags.Report(Where, Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << Text.str();
}

SourceLocation locate(const SourceManager &Sources, StringRef File, unsigned Line) {
  const OptionalFileEntryRef Entry = Sources.getFileManager().getOptionalFileRef(File);
  const FileID Found = File == "<stdin>" ? Sources.getMainFileID()
                       : Entry           ? Sources.translateFile(*Entry)
                                         : FileID();
  if (Found.isInvalid() || Line == 0)
    return {};
  const SourceLocation Start = Sources.translateLineCol(Found, Line, 1);
  return Start.getLocWithOffset(std::strspn(Sources.getCharacterData(Start), " \t"));
}

} // namespace kcc::detail
