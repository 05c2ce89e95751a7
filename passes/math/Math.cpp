// Chooses who supplies each math function, and repeats until the suppliers' own calls are met.
#include "passes/math/Math.h"

#include "passes/math/Calls.h"
#include "passes/math/Libraries.h"
#include "passes/math/Uniform.h"
#include "passes/math/WideCasts.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetOptions.h>

using namespace llvm;

namespace kcc::detail {
namespace {

enum class Stage { Common, Gpu };

bool differsByDevice(const Intrinsic &Row) { return Row.Cpu != Row.Gpu; }

class MathLowering {
public:
  MathLowering(Module &M, Stage When, const Options &Opts, const Toolkit &Tools)
      : M(M), When(When), Profile(Opts.Math), HasLibdevice(!Tools.Libdevice.empty()),
        Linker(M, Tools.Libdevice, Opts.ptxArch()) {}

  Error run() {
    freeMathNames();
    lowerWideCasts(M);
    for (bool Again = true; Again;) {
      lowerOperations();
      if (Error E = lowerDeclarations())
        return E;
      if (Error E = Linker.linkNext().moveInto(Again))
        return E;
    }
    Linker.finish();
    keepFmaFused(M);
    if (Profile == MathProfile::Uniform)
      makeArithmeticUniform(M);
    return Error::success();
  }

private:
  /// Empty if the choice belongs to a later stage.
  std::optional<MathProvider> providerOf(const Intrinsic &Row) const {
    if (Profile == MathProfile::Uniform)
      return Row.Uniform;
    if (When == Stage::Common && differsByDevice(Row))
      return std::nullopt;
    return Row.Gpu == MathProvider::Libdevice && !HasLibdevice ? Row.Uniform : Row.Gpu;
  }

  /// Renames the user's own definitions, so that LLVM does not take them for the C library's and
  /// no library call binds to them.
  void freeMathNames() {
    for (GlobalValue &Value : M.global_values())
      if (!Value.isDeclaration() && findMathFunction(Value.getName()))
        Value.setName("user_" + Value.getName().str());
  }

  void lowerOperations() {
    SmallVector<std::pair<Instruction *, MathFunction>> Work;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (std::optional<MathFunction> Math = MathFunction::computedBy(I))
          if (std::optional<MathProvider> Provider = providerOf(*Math->Row);
              Provider && Provider != MathProvider::Instruction)
            Work.emplace_back(&I, *Math);
    for (auto [Operation, Math] : Work)
      replaceWithCall(*Operation, Math);
  }

  Error lowerDeclarations() {
    for (Function &F : make_early_inc_range(M)) {
      StringRef Name = F.getName();
      const bool Unguarded = Name.consume_front(math_prefix::Unguarded);
      std::optional<MathFunction> Math =
          Unguarded ? MathFunction::named(Name) : MathFunction::declaredBy(F);
      if (!Math)
        continue;
      if (When == Stage::Gpu && Profile == MathProfile::Fast && Math->IsFloat && Math->Row->Fast)
        redirectApproximateCalls(F, math_prefix::Fast + Math->cName());
      if (F.use_empty())
        F.eraseFromParent();
      else if (Error E = lowerDeclaration(F, *Math, Math->Row->Guarded && !Unguarded))
        return E;
    }
    return Error::success();
  }

  Error lowerDeclaration(Function &F, MathFunction Math, bool Guarded) {
    const std::optional<MathProvider> Provider = providerOf(*Math.Row);
    if (!Provider) {
      markPure(F);
      // The CPU's function with a long double name takes 80-bit numbers.
      redirect(F, Math.cName());
    } else if (Provider == MathProvider::None) {
      return createStringError(
          "'" + Math.cName() +
          (Profile == MathProfile::Uniform
               ? "' has no version for --math=uniform"
               : "' needs libdevice from the CUDA toolkit, which was not found"));
    } else if (Provider == MathProvider::Instruction) {
      replaceWithIntrinsic(F, Math);
    } else {
      redirect(F, prefixFor(*Provider, Guarded) + Math.cName());
    }
    return Error::success();
  }

  static StringRef prefixFor(MathProvider Provider, bool Guarded) {
    if (Guarded)
      return math_prefix::Guard;
    if (Provider == MathProvider::Kcc)
      return math_prefix::Kcc;
    return Provider == MathProvider::Libdevice ? math_prefix::Libdevice : math_prefix::Libclc;
  }

  Module &M;
  Stage When;
  MathProfile Profile;
  bool HasLibdevice;
  MathLinker Linker;
};

} // namespace

Error lowerCommonMath(Module &M, const Options &Opts) {
  return MathLowering(M, Stage::Common, Opts, {}).run();
}

bool isLoweredPerDevice(const Function &Declaration) {
  std::optional<MathFunction> Math = MathFunction::declaredBy(Declaration);
  return Math && differsByDevice(*Math->Row);
}

Error lowerGpuMath(Module &M, const Options &Opts, const Toolkit &Tools) {
  return MathLowering(M, Stage::Gpu, Opts, Tools).run();
}

void configureMath(TargetOptions &Target, const Options &Opts) {
  // Never Fast, which would also fuse the libraries' arithmetic; under --math=fast the user's
  // instructions carry their own licence. The rest are written with .rn, which ptxas cannot fuse.
  Target.AllowFPOpFusion =
      Opts.Math == MathProfile::Uniform ? FPOpFusion::Strict : FPOpFusion::Standard;
}

} // namespace kcc::detail
