#include "frontend/Subscripts.h"

#include "frontend/Library.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace kcc::detail {

std::optional<ParameterPath> parameterPathOf(const Expr &Written) {
  const Expr *E = Written.IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl()))
      return ParameterPath{Parameter, Parameter->getNameAsString()};
  const auto *Member = dyn_cast<MemberExpr>(E);
  std::optional<ParameterPath> Path =
      Member && !Member->isArrow() ? parameterPathOf(*Member->getBase()) : std::nullopt;
  if (Path)
    Path->Name += "." + Member->getMemberDecl()->getNameAsString();
  return Path;
}

std::optional<Subscript> asSubscript(const Stmt &S) {
  if (const auto *Builtin = dyn_cast<ArraySubscriptExpr>(&S)) {
    const std::optional<ParameterPath> Path = parameterPathOf(*Builtin->getBase());
    if (Path && Builtin->getBase()->IgnoreParenImpCasts()->getType()->isPointerType())
      return Subscript{*Path, {Builtin->getIdx()}};
  }
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
  if (!Call || !Call->isLValue() ||
      (Call->getOperator() != OO_Subscript && Call->getOperator() != OO_Call))
    return std::nullopt;
  const QualType Type = Call->getArg(0)->getType();
  const std::optional<ParameterPath> Path = parameterPathOf(*Call->getArg(0));
  if (!Path || (!asSpecialisation(Type, "std", "span") && !asSpecialisation(Type, "kcc", "view")))
    return std::nullopt;
  return Subscript{*Path, {Call->arg_begin() + 1, Call->arg_end()}};
}

const CallExpr *gridCallOf(const CXXForRangeStmt &Loop) {
  const auto *Call = dyn_cast<CallExpr>(Loop.getRangeInit()->IgnoreImplicit());
  const bool IsGrid =
      Call && llvm::any_of(std::array{"grid", "grid2", "grid3"}, [&](StringRef Name) {
        return isKccFunction(Call->getCalleeDecl(), Name);
      });
  return IsGrid ? Call : nullptr;
}

SmallVector<const ValueDecl *, 3> indexVariablesOf(const CXXForRangeStmt &Loop) {
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(Loop.getLoopVariable()))
    return {Decomposition->bindings().begin(), Decomposition->bindings().end()};
  return {Loop.getLoopVariable()};
}

} // namespace kcc::detail
