// Reads element accesses and grid loops off the AST, for the checks that compare the two.
#pragma once

#include <clang/AST/StmtCXX.h>

namespace kcc::detail {

/// A parameter, or a member of one, under the name that MemoryArgument gives it.
struct ParameterPath {
  const clang::ParmVarDecl *Root;
  std::string Name;
};

std::optional<ParameterPath> parameterPathOf(const clang::Expr &E);

/// `y[i]` or `v(i, j)`, where y or v is a span, a view or a pointer among the parameters.
struct Subscript {
  ParameterPath Of;
  llvm::SmallVector<const clang::Expr *, 3> Indices;
};

std::optional<Subscript> asSubscript(const clang::Stmt &S);

/// The arguments of the kcc::grid, grid2 or grid3 call that the loop runs over, if it is one.
const clang::CallExpr *gridCallOf(const clang::CXXForRangeStmt &Loop);

/// The loop's variable, or its structured bindings.
llvm::SmallVector<const clang::ValueDecl *, 3> indexVariablesOf(const clang::CXXForRangeStmt &Loop);

} // namespace kcc::detail
