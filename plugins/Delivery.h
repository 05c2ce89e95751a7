// Hands the back ends' results to the host's compile.
#pragma once

#include "config/Options.h"

#include <memory>

namespace clang {
class CompilerInstance;
}

namespace kcc::detail {

class Backends;

/// Waits for the back ends, and prints --report.
void printReport(clang::CompilerInstance &Host, Backends &Running, ReportFormat Format);

/// Has the images put into the host's object. The wait for them comes only once Clang has optimised
/// the host's own code.
void embedWhenReady(clang::CompilerInstance &Host, std::shared_ptr<Backends> Running);

} // namespace kcc::detail
