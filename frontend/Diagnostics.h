// Reports the checks of Checks.def through Clang's diagnostics engine.
#pragma once

#include <clang/Basic/Diagnostic.h>

namespace kcc::detail {

enum class Check {
#define KCC_CHECK(Identifier, Name, Level, Message) Identifier,
#include "frontend/Checks.def"
};

/// Stream the message's arguments and any fix-it into the result.
clang::DiagnosticBuilder report(clang::DiagnosticsEngine &Diags, clang::SourceLocation Where,
                                Check Failed);

void note(clang::DiagnosticsEngine &Diags, clang::SourceLocation Where, const llvm::Twine &Text);

/// For a fault of the options, the environment or kcc itself.
void reportError(clang::DiagnosticsEngine &Diags, const llvm::Twine &Text,
                 clang::SourceLocation Where = {});

/// The first word on a line that the device compile names, or nowhere if the host never read it.
clang::SourceLocation locate(const clang::SourceManager &Sources, llvm::StringRef File,
                             unsigned Line);

} // namespace kcc::detail
