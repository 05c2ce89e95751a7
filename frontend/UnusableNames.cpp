#include "config/Intrinsics.h"
#include "frontend/Library.h"
#include "frontend/Refusals.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

using namespace clang;

namespace kcc::detail {
namespace {

/// In the order of the global-variable message.
enum class GlobalFault { Mutable, Dynamic, ThreadLocal, Undefined };

std::optional<GlobalFault> findFault(const VarDecl &Variable) {
  if (isShared(Variable))
    return std::nullopt;
  if (Variable.getTLSKind() != VarDecl::TLS_None)
    return GlobalFault::ThreadLocal;
  const ASTContext &Context = Variable.getASTContext();
  const QualType Type = Variable.getType();
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool HasState = !Class || !Class->hasDefinition() || !Class->isEmpty();
  if (!Type->isReferenceType() && HasState &&
      (!Type.isConstant(Context) || (Class && Class->hasDefinition() && Class->hasMutableFields())))
    return GlobalFault::Mutable;
  const VarDecl *Initialised = Variable.getInitializingDeclaration();
  if (!Initialised || !Initialised->hasInit())
    return GlobalFault::Undefined;
  if (!Initialised->hasConstantInitialization())
    return GlobalFault::Dynamic;
  return std::nullopt;
}

bool allocates(const FunctionDecl &Function) {
  static constexpr StringRef Names[] = {"aligned_alloc",  "calloc",       "free",
                                        "malloc",         "operator_new", "operator_delete",
                                        "posix_memalign", "realloc"};
  if (Function.isReplaceableGlobalAllocationFunction() ||
      llvm::is_contained(Names, cLibraryName(Function)))
    return true;
  // libstdc++ ships these members compiled, so their own allocations cannot be seen.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && !Method->isDefined() && Method->getParent()->isInStdNamespace() &&
         Method->getParent()->getIdentifier() && Method->getParent()->getName() == "basic_string";
}

bool isHostInstruction(const FunctionDecl &Function) {
  static constexpr StringRef Prefixes[] = {"cpu_",    "frame_address", "return_address",
                                           "setjmp",  "longjmp",       "readcyclecounter",
                                           "unwind_", "flt_rounds",    "set_flt_rounds"};
  if (const unsigned Builtin = Function.getBuiltinID())
    return Function.getASTContext().BuiltinInfo.isTSBuiltin(Builtin) ||
           llvm::any_of(Prefixes,
                        [&](StringRef P) { return cLibraryName(Function).starts_with(P); });
  // The wrappers of <immintrin.h> and its kin.
  return Function.hasAttr<TargetAttr>() && Function.hasAttr<AlwaysInlineAttr>() &&
         !isUserCode(Function);
}

/// Builtins such as __builtin_popcount become instructions; ones such as __builtin_puts, calls.
bool needsNoDefinition(const FunctionDecl &Function) {
  const Builtin::Context &Builtins = Function.getASTContext().BuiltinInfo;
  const unsigned Builtin = Function.getBuiltinID();
  if (!Builtin)
    return Function.isTrivial();
  const StringRef Name = cLibraryName(Function);
  return (!Builtins.isLibFunction(Builtin) && !Builtins.isPredefinedLibFunction(Builtin)) ||
         Builtins.isInStdNamespace(Builtin) || Name.starts_with("nan") || Name.starts_with("is") ||
         Name.starts_with("signbit") || Name.starts_with("creal") || Name.starts_with("cimag") ||
         Name.starts_with("conj") || Name.starts_with("va_");
}

bool isInEigen(const DeviceCode *Code) {
  return Code && (isInNamespace(*Code->Definition, "Eigen") || isInEigen(Code->Caller));
}

void checkFunction(const Reach &Reached, const DeviceCode &In, const FunctionDecl &Function,
                   SourceLocation Where, const Options &Opts) {
  const auto RefuseByName = [&](Check Failed) {
    Reached.report(In, Where, Failed, [&](auto &Message) { Message << displayName(Function); });
  };
  if (isKernel(Function))
    return RefuseByName(Check::KernelInKernel);
  if (allocates(Function))
    return Reached.report(In, Where, Check::HeapAllocation);
  if (cLibraryName(Function).starts_with("alloca"))
    return Reached.report(In, Where, Check::DynamicStack);
  if (isHostInstruction(Function))
    return reportHostInstruction(Reached, In, Where, displayName(Function));
  if (const Intrinsic *Math = findMathFunction(cLibraryName(Function));
      Math && !Math->existsIn(Opts.Math))
    return RefuseByName(Check::UnavailableMath);
  if (!Function.isDefined() && !isSuppliedByDevice(Function) && !needsNoDefinition(Function) &&
      !Function.isPureVirtual())
    RefuseByName(Check::UndefinedFunction);
}

} // namespace

void reportHostInstruction(const Reach &Reached, const DeviceCode &In, SourceLocation Where,
                           StringRef Name) {
  // Eigen would give hundreds of these, all with one cure: blame the line that enters it.
  const DeviceCode *Blamed = &In;
  const bool FromEigen = isInEigen(&In);
  while (Blamed->Caller && isInEigen(Blamed)) {
    Where = Blamed->CalledAt;
    Blamed = Blamed->Caller;
  }
  Reached.report(*Blamed, Where, Check::HostInstruction,
                 [&](auto &Message) { Message << !Name.empty() << Name << FromEigen; });
}

void refuseUnusableNames(const Reach &Reached, const Options &Opts) {
  for (const DeviceCode &Code : Reached.code())
    for (const Use &U : Code.Uses) {
      if (const auto *Function = dyn_cast<FunctionDecl>(U.Target))
        checkFunction(Reached, Code, *Function, U.Where, Opts);
      else if (const std::optional<GlobalFault> Fault = findFault(*cast<VarDecl>(U.Target)))
        Reached.report(Code, U.Where, Check::GlobalVariable, [&](auto &Message) {
          Message << displayName(*U.Target) << static_cast<int>(*Fault);
        });
    }
}

} // namespace kcc::detail
