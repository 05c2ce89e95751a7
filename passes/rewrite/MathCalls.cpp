#include "frontend/Library.h"
#include "frontend/Matchers.h"
#include "frontend/Types.h"
#include "passes/rewrite/Rules.h"

using namespace clang;

namespace kcc::detail {

/// The builtin that takes the same arguments to the same result, or an empty string. An overload
/// for mixed types first converts them to the result's type, as the builtin's call will.
static std::string builtinFor(const CallExpr &Call, ASTContext &Context) {
  std::string Name = "__builtin_" + mathFunctionName(Call);
  const unsigned Id = Context.Idents.get(Name).getBuiltinID();
  if (!Id || isHostOnlyFloat(Call.getType()))
    return "";
  ASTContext::GetBuiltinTypeError Unknown{};
  const QualType Type = Context.GetBuiltinType(Id, Unknown);
  const auto *Builtin = Type.isNull() ? nullptr : Type->getAs<FunctionProtoType>();
  // std::hypot also takes three arguments.
  if (!Builtin || Builtin->getNumParams() != Call.getNumArgs() ||
      !Context.hasSameType(Builtin->getReturnType(), Call.getType()))
    return "";
  return Name;
}

void rewriteMathCalls(const Reach &Reached, TokenEditor &Editor) {
  const SourceManager &Sources = Reached.context().getSourceManager();
  Reached.forEachMatch(mathCall(), [&](const DeviceCode &In, const auto &Nodes) {
    const auto &Callee = *Nodes.template getNodeAs<DeclRefExpr>("callee");
    const SourceRange Written = Callee.getSourceRange();
    if (isInTemplate(*In.Definition) || Callee.hasExplicitTemplateArgs() ||
        !Sources.isWrittenInMainFile(Written.getBegin()) ||
        !Sources.isWrittenInMainFile(Written.getEnd()))
      return;
    const std::string Builtin =
        builtinFor(*Nodes.template getNodeAs<CallExpr>("call"), Reached.context());
    const auto First = Editor.find(Written.getBegin()), Last = Editor.find(Written.getEnd());
    if (Builtin.empty() || !First || !Last || !Editor.claim(*Last))
      return;
    Editor.cut(*First, *Last);
    Editor.replace(*Last, Builtin);
  });
}

} // namespace kcc::detail
