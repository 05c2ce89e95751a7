#include "plugins/Stubs.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace kcc::detail {

static FunctionDecl *declareMarker(ASTContext &Context) {
  FunctionProtoType::ExtProtoInfo Variadic;
  Variadic.Variadic = true;
  auto *Marker = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), {}, {}, &Context.Idents.get("kcc_launch"),
      Context.getFunctionType(Context.VoidTy, {Context.UnsignedIntTy}, Variadic), nullptr,
      SC_Extern);
  Marker->setParams({ParmVarDecl::Create(Context, Marker, {}, {}, nullptr, Context.UnsignedIntTy,
                                         nullptr, SC_None, nullptr)});
  Marker->setImplicit();
  Marker->addAttr(AsmLabelAttr::CreateImplicit(Context, StubMarker));
  return Marker;
}

static Expr *addressOf(ValueDecl &Named, SourceLocation Where) {
  ASTContext &Context = Named.getASTContext();
  const QualType Type = Named.getType().getNonReferenceType();
  auto *Name = DeclRefExpr::Create(Context, {}, {}, &Named, false, Where, Type, VK_LValue);
  return UnaryOperator::Create(Context, Name, UO_AddrOf, Context.getPointerType(Type), VK_PRValue,
                               OK_Ordinary, Where, false, {});
}

void StubBuilder::install(FunctionDecl &Function, unsigned Index) {
  ASTContext &Context = Function.getASTContext();
  if (!Marker)
    Marker = declareMarker(Context);
  const SourceRange Body = Function.getBody()->getSourceRange();
  SmallVector<Expr *> Arguments{IntegerLiteral::Create(Context, llvm::APInt(32, Index),
                                                       Context.UnsignedIntTy, Body.getBegin())};
  for (ParmVarDecl *Parameter : Function.parameters())
    Arguments.push_back(addressOf(*Parameter, Body.getBegin()));
  auto *Name = DeclRefExpr::Create(Context, {}, {}, Marker, false, Body.getBegin(),
                                   Marker->getType(), VK_LValue);
  auto *Callee = ImplicitCastExpr::Create(Context, Context.getPointerType(Marker->getType()),
                                          CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue, {});
  Stmt *Launch =
      CallExpr::Create(Context, Callee, Arguments, Context.VoidTy, VK_PRValue, Body.getBegin(), {});
  Function.setBody(CompoundStmt::Create(Context, Launch, {}, Body.getBegin(), Body.getEnd()));
  // Sema infers these from the original body, but the launch returns, or throws.
  Function.dropAttrs<InferredNoReturnAttr, NoThrowAttr>();
}

} // namespace kcc::detail
