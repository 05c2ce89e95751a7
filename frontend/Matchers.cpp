#include "frontend/Matchers.h"

#include "config/Intrinsics.h"
#include "frontend/Kernel.h"
#include "frontend/Library.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace kcc::detail {
namespace {

bool computesOnNumbers(const FunctionDecl &Function) {
  const auto IsNumber = [](QualType Type) {
    return Type->isBuiltinType() && Type->isArithmeticType();
  };
  return Function.getIdentifier() && !isa<CXXMethodDecl>(Function) &&
         (Function.isInStdNamespace() || !cLibraryName(Function).empty()) &&
         findMathFunction(Function.getName()) && Function.getReturnType()->isRealFloatingType() &&
         llvm::all_of(Function.parameters(), [&](auto *P) { return IsNumber(P->getType()); });
}

// AST_MATCHER declares parameters that these matchers do not need.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

AST_MATCHER(FunctionDecl, isMarkedKernel) { return isKernel(Node); }

AST_MATCHER(FunctionDecl, hasOwnConcreteBody) {
  return Node.doesThisDeclarationHaveABody() && !Node.isDependentContext();
}

AST_MATCHER(FunctionDecl, isLibraryMath) { return computesOnNumbers(Node); }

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

bool isOverloadedMathCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  // The double overload is C's own function, which std:: only names.
  return Callee && Name && computesOnNumbers(*Callee) && Name->getFoundDecl()->isInStdNamespace() &&
         llvm::all_of(Callee->parameters(), [&](const ParmVarDecl *P) {
           return Callee->isTemplateInstantiation() || P->getType()->isRealFloatingType();
         });
}

std::string mathFunctionName(const CallExpr &Call) {
  const StringRef Name = Call.getDirectCallee()->getName();
  const bool IsFloatOverload = Call.getDirectCallee()->isInStdNamespace() &&
                               Call.getType()->isSpecificBuiltinType(BuiltinType::Float);
  return (Name + (IsFloatOverload ? "f" : "")).str();
}

} // namespace kcc::detail
