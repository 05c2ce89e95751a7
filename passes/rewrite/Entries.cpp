#include "frontend/Identity.h"
#include "passes/rewrite/Rules.h"

using namespace clang;

namespace kcc::detail {
namespace {

/// The named parameters as the user wrote them, each spelled by \p Spell from its name.
std::string parameterList(const FunctionDecl &Function,
                          llvm::function_ref<std::string(const std::string &, StringRef)> Spell) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  std::vector<std::string> Items;
  for (const ParmVarDecl *Parameter : (Pattern ? Pattern : &Function)->parameters())
    if (!Parameter->getName().empty())
      Items.push_back(
          Spell(Parameter->getNameAsString(), Parameter->isParameterPack() ? "..." : ""));
  return "(" + llvm::join(Items, ", ") + ")";
}

/// Clang rejects these words directly inside a __global__ function, even in discarded code.
bool needsHostFunction(const TokenEditor &Editor, TokenEditor::Position Open,
                       TokenEditor::Position Close) {
  static constexpr StringRef Words[] = {"throw", "try", "asm", "__asm", "__asm__"};
  return llvm::any_of(llvm::seq(Open, Close), [&](TokenEditor::Position Token) {
    return llvm::is_contained(Words, Editor.spelling(Token));
  });
}

std::string entryOpening(const FunctionDecl &Function, bool ThroughHostFunction) {
  const std::string Name = EntryFunctionName.str() + "_" +
                           (Function.getIdentifier() ? Function.getNameAsString() : "operator");
  const std::string Parameters = parameterList(Function, [](const std::string &P, StringRef Dots) {
    return "decltype(" + P + ")" + Dots.str() + " " + P;
  });
  std::string Entry =
      " struct " + EntryClassName.str() + " { static __global__ void " + Name + Parameters + " {";
  if (!ThroughHostFunction)
    return Entry;
  const std::string Arguments = parameterList(Function, [](const std::string &P, StringRef Dots) {
    return "static_cast<decltype(" + P + ") &&>(" + P + ")" + Dots.str();
  });
  return Entry + " " + Name + "_body" + Arguments + "; } static void " + Name + "_body" +
         Parameters + " {";
}

/// __func__ would name the entry.
void keepFunctionName(const Stmt *S, TokenEditor &Editor) {
  if (!S || isa<LambdaExpr>(S))
    return;
  const auto *Name = dyn_cast<PredefinedExpr>(S);
  if (Name && (Name->getIdentKind() == PredefinedIdentKind::Func ||
               Name->getIdentKind() == PredefinedIdentKind::Function))
    if (const auto Token = Editor.find(Name->getLocation()))
      Editor.replace(*Token, "\"" + Name->getFunctionName()->getString() + "\"");
  for (const Stmt *Child : S->children())
    keepFunctionName(Child, Editor);
}

} // namespace

void rewriteEntries(ArrayRef<Kernel> Kernels, TokenEditor &Editor) {
  for (const Kernel &K : Kernels) {
    const auto Open = Editor.find(K.Body->getBeginLoc()), Close = Editor.find(K.Body->getEndLoc());
    if (!Open || !Close) {
      reportDeclarationFault(K.Function->getASTContext().getDiagnostics(),
                             K.Function->getLocation(), DeclarationFault::Precompiled);
      continue;
    }
    keepFunctionName(K.Body, Editor);
    if (!Editor.claim(*Open))
      continue;
    Editor.insertAfter(*Open, entryOpening(*K.Function, needsHostFunction(Editor, *Open, *Close)));
    Editor.insertBefore(*Close, "} }; ");
  }
}

} // namespace kcc::detail
