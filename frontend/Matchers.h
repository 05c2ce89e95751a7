// The named matchers that the checks and the rewrites are built from.
#pragma once

#include <clang/ASTMatchers/ASTMatchers.h>

namespace kcc::detail {

/// A function, or an instantiation of one, that is marked [[kernel]] and has a body.
clang::ast_matchers::DeclarationMatcher kernelDefinition();

/// A range-based for over any of kcc's grid ranges. Binds "loop".
clang::ast_matchers::StatementMatcher gridLoop();

/// A range-based for directly over a call of kcc::grid, grid2, grid3 or range. Binds "loop" and
/// "call".
clang::ast_matchers::StatementMatcher loopOverCall();

/// A call of a C or std:: math function on plain numbers. Binds "call" and "callee".
clang::ast_matchers::StatementMatcher mathCall();

/// Whether this is a mathCall() of a std:: function, whose result follows its arguments' types.
bool isOverloadedMathCall(const clang::CallExpr &Call);

/// The C name of the function that a mathCall() computes: "powf" for std::pow(1.f, 2.f).
std::string mathFunctionName(const clang::CallExpr &Call);

} // namespace kcc::detail
