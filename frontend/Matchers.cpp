#include "frontend/Matchers.h"

#include "config/Intrinsics.h"
#include "frontend/Kernel.h"
#include "frontend/Library.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace kcc::detail {
namespace {

// AST_MATCHER declares parameters that these matchers do not need.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

AST_MATCHER(FunctionDecl, isMarkedKernel) { return isKernel(Node); }

AST_MATCHER(FunctionDecl, hasOwnConcreteBody) {
  return Node.doesThisDeclarationHaveABody() && !Node.isDependentContext();
}

AST_MATCHER(FunctionDecl, isLibraryMath) {
  const auto IsNumber = [](QualType Type) {
    return Type->isBuiltinType() && Type->isArithmeticType();
  };
  return Node.getIdentifier() && !isa<CXXMethodDecl>(Node) &&
         (Node.isInStdNamespace() || !cLibraryName(Node).empty()) &&
         findMathFunction(Node.getName()) && Node.getReturnType()->isRealFloatingType() &&
         llvm::all_of(Node.parameters(), [&](auto *P) { return IsNumber(P->getType()); });
}

#pragma GCC diagnostic pop

} // namespace

DeclarationMatcher kernelDefinition() {
  return functionDecl(isMarkedKernel(), hasOwnConcreteBody());
}

StatementMatcher gridLoop() {
  const auto GridRange =
      recordType(hasDeclaration(cxxRecordDecl(hasName("::kcc::detail::grid_range"))));
  return cxxForRangeStmt(hasRangeInit(hasType(hasUnqualifiedDesugaredType(GridRange))))
      .bind("loop");
}

StatementMatcher loopOverCall() {
  const auto Maker =
      functionDecl(hasAnyName("::kcc::grid", "::kcc::grid2", "::kcc::grid3", "::kcc::range"));
  return cxxForRangeStmt(unless(hasInitStatement(anything())),
                         hasRangeInit(ignoringImplicit(callExpr(callee(Maker)).bind("call"))))
      .bind("loop");
}

StatementMatcher mathCall() {
  return callExpr(callee(functionDecl(isLibraryMath())),
                  callee(expr(ignoringImpCasts(declRefExpr().bind("callee")))))
      .bind("call");
}

std::string mathFunctionName(const CallExpr &Call) {
  const StringRef Name = Call.getDirectCallee()->getName();
  const bool IsFloatOverload = Call.getDirectCallee()->isInStdNamespace() &&
                               Call.getType()->isSpecificBuiltinType(BuiltinType::Float);
  return (Name + (IsFloatOverload ? "f" : "")).str();
}

} // namespace kcc::detail
