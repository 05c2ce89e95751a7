#include "frontend/Overwrites.h"

#include "frontend/Evaluation.h"
#include "frontend/Library.h"
#include "frontend/Subscripts.h"

#include <clang/Analysis/Analyses/ExprMutationAnalyzer.h>

using namespace clang;

namespace kcc::detail {
namespace {

/// The target of an assignment that replaces the whole element.
const Expr *assignedTarget(const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  if (const auto *Builtin = E ? dyn_cast<BinaryOperator>(E->IgnoreImplicit()) : nullptr)
    return Builtin->getOpcode() == BO_Assign ? Builtin->getLHS()->IgnoreParens() : nullptr;
  const auto *Call = E ? dyn_cast<CXXOperatorCallExpr>(E->IgnoreImplicit()) : nullptr;
  return Call && Call->getOperator() == OO_Equal && Call->getDirectCallee()->isTrivial()
             ? Call->getArg(0)->IgnoreParens()
             : nullptr;
}

class OverwriteFinder {
public:
  explicit OverwriteFinder(const Kernel &K)
      : Context(K.Function->getASTContext()), Mutations(*K.Body, Context) {}

  /// The statements of a block that run whenever it is entered, unless the thread fails.
  SmallVector<const Stmt *> unconditionalStatements(const Stmt &Body) const {
    const auto *Block = dyn_cast<CompoundStmt>(&Body);
    if (!Block)
      return {&Body};
    SmallVector<const Stmt *> Statements;
    for (const Stmt *S : Block->body()) {
      Statements.push_back(S);
      if (llvm::any_of(evaluationOf(*S, Context).Statements,
                       llvm::IsaPred<ReturnStmt, ContinueStmt, GotoStmt>))
        break;
    }
    return Statements;
  }

  bool coversAll(const CXXForRangeStmt &Loop, const CallExpr &Grid, const Subscript &Element) {
    const auto Variables = indexVariablesOf(Loop);
    if (Element.Indices.size() != Variables.size() || Grid.getNumArgs() != Variables.size() ||
        Mutations.isMutated(Element.Of.Root) || Context.getTypeSize(Variables[0]->getType()) < 64)
      return false;
    return llvm::all_of(llvm::enumerate(Variables), [&](const auto &Axis) {
      const auto *Index =
          dyn_cast<DeclRefExpr>(Element.Indices[Axis.index()]->IgnoreParenImpCasts());
      return Index && Index->getDecl() == Axis.value() &&
             Axis.value()->getType()->isIntegerType() && !Mutations.isMutated(Axis.value()) &&
             isExtent(*Grid.getArg(Axis.index()), Element, Axis.index());
    });
  }

private:
  bool isExtent(const Expr &Bound, const Subscript &Element, uint64_t Axis) {
    const Expr *E = Bound.IgnoreParenImpCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr)
      return Local->isLocalVarDecl() && Local->hasInit() && Local->getType()->isIntegerType() &&
             Context.getTypeSize(Local->getType()) == 64 && !Mutations.isMutated(Local) &&
             isExtent(*Local->getInit(), Element, Axis);
    const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
    const auto Object = Call ? parameterPathOf(*Call->getImplicitObjectArgument()) : std::nullopt;
    if (!Object || Object->Root != Element.Of.Root || Object->Name != Element.Of.Name ||
        !Call->getMethodDecl() || !Call->getMethodDecl()->getIdentifier())
      return false;
    if (Call->getMethodDecl()->getName() == "size")
      return Element.Indices.size() == 1;
    return Call->getMethodDecl()->getName() == "extent" &&
           Call->getArg(0)->getIntegerConstantExpr(Context) == llvm::APSInt::getUnsigned(Axis);
  }

  ASTContext &Context;
  ExprMutationAnalyzer Mutations;
};

void markOverwritten(const ParameterPath &Path, KernelDescription &Description) {
  const auto IsNamed = [&](const MemoryArgument &M) {
    return M.Name == Path.Name && M.ParameterIndex == Path.Root->getFunctionScopeIndex();
  };
  // A member can hide one of the same name in a base class.
  if (llvm::count_if(Description.Memory, IsNamed) == 1)
    llvm::find_if(Description.Memory, IsNamed)->IsFullyWritten = true;
}

} // namespace

void findOverwrites(const Kernel &K, KernelDescription &Description) {
  OverwriteFinder Finder(K);
  for (const Stmt *Outer : Finder.unconditionalStatements(*K.Body)) {
    const auto *Loop = dyn_cast<CXXForRangeStmt>(Outer);
    const CallExpr *Grid = Loop ? gridCallOf(*Loop) : nullptr;
    if (!Grid)
      continue;
    for (const Stmt *Inner : Finder.unconditionalStatements(*Loop->getBody())) {
      const Expr *Target = assignedTarget(*Inner);
      const std::optional<Subscript> Element = Target ? asSubscript(*Target) : std::nullopt;
      if (Element && Finder.coversAll(*Loop, *Grid, *Element))
        markOverwritten(Element->Of, Description);
    }
  }
}

} // namespace kcc::detail
