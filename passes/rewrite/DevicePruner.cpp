#include "frontend/Identity.h"
#include "frontend/TopLevel.h"
#include "passes/rewrite/CudaCompile.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace kcc::detail {
namespace {

class DevicePruner : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override { Semantics = &S; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      forEachFunctionIn(*D, [&](FunctionDecl &Function) { handle(Function); });
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override { handle(*Function); }

private:
  void handle(FunctionDecl &Function) {
    // These would refuse a throw in a lambda, say. The host parse has judged all such code.
    Semantics->DeviceDeferredDiags.clear();
    if (Function.isDependentContext() || !Function.doesThisDeclarationHaveABody())
      return;
    if (Function.hasAttr<CUDAGlobalAttr>())
      keepEntry(Function);
    else
      emitOnlyIfReached(Function);
  }

  static void keepEntry(FunctionDecl &Entry) {
    const auto *Twin = dyn_cast_or_null<FunctionDecl>(Entry.getParentFunctionOrMethod());
    if (!Twin || Entry.hasAttr<AsmLabelAttr>())
      return;
    ASTContext &Context = Entry.getASTContext();
    Entry.addAttr(AsmLabelAttr::CreateImplicit(Context, entrySymbol(identityOf(*Twin))));
    Entry.addAttr(UsedAttr::CreateImplicit(Context));
  }

  static void emitOnlyIfReached(FunctionDecl &Function) {
    Function.dropAttrs<UsedAttr, RetainAttr, ConstructorAttr, DestructorAttr>();
    if (!Function.isInlined())
      Function.setImplicitlyInline();
    if (Function.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition)
      Function.setTemplateSpecializationKind(TSK_ImplicitInstantiation);
  }

  Sema *Semantics = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> createDevicePruner() { return std::make_unique<DevicePruner>(); }

} // namespace kcc::detail
