// Runs each stage of the math lowering alone on a few lines of IR.
#include "config/Intrinsics.h"
#include "passes/math/Math.h"
#include "passes/math/MathFunction.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace kcc::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Options optionsFor(MathProfile Profile) {
  Options Opts;
  Opts.Math = Profile;
  return Opts;
}

class MathLowering : public testing::Test {
protected:
  void parse(const std::string &Code) {
    llvm::SMDiagnostic Problem;
    M = llvm::parseAssemblyString("target triple = \"nvptx64-nvidia-cuda\"\n" + Code, Problem,
                                  Context);
    if (!M)
      throw std::runtime_error(Problem.getMessage().str());
  }

  /// A module that refers to each function of \p Profile, for both types.
  void referToAll(MathProfile Profile, bool WithToolkit) {
    parse("");
    for (const Intrinsic &Row : intrinsics()) {
      if (Row.Cpu == MathProvider::Header || !Row.existsIn(Profile) ||
          (Row.needsToolkit() && !WithToolkit))
        continue;
      for (bool IsFloat : {false, !Row.FloatName.empty()}) {
        const MathFunction Math{&Row, IsFloat};
        auto *F = cast<llvm::Constant>(
            M->getOrInsertFunction(Math.cName(), Math.type(Context)).getCallee());
        M->insertGlobalVariable(new llvm::GlobalVariable(
            F->getType(), true, llvm::GlobalValue::InternalLinkage, F, "use"));
      }
    }
  }

  /// These two return the error's message, or nothing.
  std::string lowerCommon(MathProfile Profile = MathProfile::Native) {
    return verified(lowerCommonMath(*M, optionsFor(Profile)));
  }
  std::string lowerGpu(MathProfile Profile = MathProfile::Native, const Toolkit &Tools = {}) {
    return verified(lowerGpuMath(*M, optionsFor(Profile), Tools));
  }

  std::vector<std::string> undefined() const {
    std::vector<std::string> Names;
    for (const llvm::Function &F : *M)
      if (F.isDeclaration() && !F.isIntrinsic() && !F.use_empty())
        Names.push_back(F.getName().str());
    return Names;
  }

  /// The text of one function, or of all of them.
  std::string text(llvm::StringRef Name = {}) const {
    std::string Text;
    for (const llvm::Function &F : *M)
      if (!F.isDeclaration() && (Name.empty() || F.getName() == Name))
        llvm::raw_string_ostream(Text) << F;
    return Text;
  }

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;

private:
  std::string verified(llvm::Error E) {
    std::string Problems = toString(std::move(E));
    llvm::raw_string_ostream Stream(Problems);
    verifyModule(*M, &Stream);
    return Problems;
  }
};

constexpr const char *CallsSinAndFrem = R"(
  define float @f(float %x) {
    %s = call afn float @llvm.sin.f32(float %x)
    %r = frem float %s, %x
    ret float %r
  })";

TEST_F(MathLowering, LeavesOnlyPerDeviceFunctionsUndefined) {
  referToAll(MathProfile::Native, true);
  ASSERT_EQ(lowerCommon(), "");
  EXPECT_THAT(undefined(), testing::IsSupersetOf({"erf", "expf", "lgamma_r"}));
  for (const std::string &Name : undefined())
    EXPECT_TRUE(isLoweredPerDevice(*M->getFunction(Name))) << Name;
}

TEST_F(MathLowering, TheGpuNeedsNoToolkit) {
  for (MathProfile Profile : {MathProfile::Native, MathProfile::Fast}) {
    referToAll(Profile, false);
    ASSERT_EQ(lowerCommon(Profile), "");
    ASSERT_EQ(lowerGpu(Profile), "");
    EXPECT_THAT(undefined(), IsEmpty());
    for (const llvm::GlobalValue &Value : M->global_values())
      EXPECT_TRUE(Value.isDeclaration() || Value.hasLocalLinkage()) << Value.getName().str();
  }
}

TEST_F(MathLowering, TheGpuUsesLibdeviceWhereItIsInstalled) {
  const Toolkit Tools = findToolkit();
  if (Tools.Libdevice.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  referToAll(MathProfile::Native, true);
  ASSERT_EQ(lowerCommon(), "");
  ASSERT_EQ(lowerGpu(MathProfile::Native, Tools), "");
  EXPECT_THAT(undefined(), IsEmpty());
  EXPECT_THAT(text(), HasSubstr("@kcc_nv_expf("));
  EXPECT_THAT(text(), Not(HasSubstr("libclc")));
}

TEST_F(MathLowering, UniformLeavesNothingToADevice) {
  referToAll(MathProfile::Uniform, false);
  ASSERT_EQ(lowerCommon(MathProfile::Uniform), "");
  EXPECT_THAT(undefined(), IsEmpty());
  const std::string Code = text();
  for (const char *Choice : {"fmuladd", "fpmath", "nvvm", " afn ", " contract ", " nsz ", " frem ",
                             " fptosi ", " fptoui ", "llvm.minnum", "llvm.maxnum", "llvm.exp",
                             "llvm.log", "llvm.sin", "llvm.pow", "addrspace", "convergent"})
    EXPECT_EQ(Code.find(Choice), std::string::npos) << Choice;
}

TEST_F(MathLowering, UniformFixesTheUsersArithmetic) {
  parse(R"(
    define i32 @f(float %x) {
      %a = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
      %b = fmul fast float %a, %x
      %c = fptoui float %b to i32
      ret i32 %c
    })");
  ASSERT_EQ(lowerCommon(MathProfile::Uniform), "");
  EXPECT_THAT(text("f"), HasSubstr("@llvm.fma.f32("));
  EXPECT_THAT(text("f"), HasSubstr("fmul float"));
  EXPECT_THAT(text("f"), HasSubstr("@llvm.fptoui.sat.i32.f32("));
}

TEST_F(MathLowering, OnlyFastIsApproximate) {
  parse(CallsSinAndFrem);
  ASSERT_EQ(lowerGpu(), "");
  for (const char *Inexact : {"llvm.sin", " frem ", "approx"})
    EXPECT_THAT(text(), Not(HasSubstr(Inexact)));

  parse(CallsSinAndFrem);
  ASSERT_EQ(lowerGpu(MathProfile::Fast), "");
  EXPECT_THAT(text(), HasSubstr("@llvm.nvvm.sin.approx.f("));
}

TEST_F(MathLowering, FastKeepsComplexFunctionsAccurate) {
  parse("@use = constant ptr @cexpf\n declare { float, float } @cexpf(ptr)");
  ASSERT_EQ(lowerCommon(MathProfile::Fast), "");
  ASSERT_EQ(lowerGpu(MathProfile::Fast), "");
  EXPECT_EQ(text().find("approx"), std::string::npos);
}

TEST_F(MathLowering, ASecondRunChangesNothing) {
  parse(CallsSinAndFrem);
  ASSERT_EQ(lowerGpu(), "");
  const std::string Once = text();
  ASSERT_EQ(lowerGpu(), "");
  EXPECT_EQ(text(), Once);
}

TEST_F(MathLowering, SplitsVectorsAndWidensHalves) {
  parse(R"(
    define { <2 x half>, <2 x i32> } @f(<2 x half> %x) {
      %e = call <2 x half> @llvm.exp2.v2f16(<2 x half> %x)
      %p = call { <2 x half>, <2 x i32> } @llvm.frexp.v2f16.v2i32(<2 x half> %e)
      ret { <2 x half>, <2 x i32> } %p
    })");
  ASSERT_EQ(lowerGpu(), "");
  EXPECT_THAT(undefined(), IsEmpty());
  EXPECT_EQ(M->getFunction("kcc_math_exp2f")->getNumUses(), 2U);
  EXPECT_EQ(M->getFunction("kcc_math_frexpf")->getNumUses(), 2U);
}

TEST_F(MathLowering, LongDoubleNamesAreTheDoubleFunctions) {
  parse(R"(
    declare double @erfl(double) convergent
    define double @f(double %x) {
      %r = call double @erfl(double %x) convergent
      ret double %r
    })");
  ASSERT_EQ(lowerCommon(), "");
  ASSERT_THAT(undefined(), ElementsAre("erf"));
  const llvm::Function &Erf = *M->getFunction("erf");
  EXPECT_TRUE(Erf.doesNotAccessMemory() && Erf.isSpeculatable());
  EXPECT_FALSE(cast<llvm::CallInst>(Erf.user_back())->isConvergent());
}

TEST_F(MathLowering, LgammaAvoidsTheGlobalSign) {
  parse("@use = constant ptr @lgammaf\n declare float @lgammaf(float)");
  ASSERT_EQ(lowerCommon(), "");
  EXPECT_THAT(undefined(), ElementsAre("lgammaf_r"));
}

TEST_F(MathLowering, AUsersOwnFunctionStaysTheirs) {
  parse(R"(
    define internal double @hypot(double %x, double %y) { ret double 42.0 }
    define internal float @_Z3expf(float %x) { ret float 42.0 }
    declare double @cabs(ptr byval({ double, double }))
    define double @f(ptr %z) {
      %a = call double @cabs(ptr byval({ double, double }) %z)
      %h = call double @hypot(double %a, double %a)
      %e = call float @llvm.exp.f32(float 1.0)
      ret double %h
    })");
  const llvm::Function *OwnHypot = M->getFunction("hypot");
  ASSERT_EQ(lowerCommon(MathProfile::Uniform), "");
  ASSERT_TRUE(OwnHypot->hasOneUse());
  EXPECT_EQ(cast<llvm::CallInst>(OwnHypot->user_back())->getFunction()->getName(), "f");
  EXPECT_TRUE(M->getFunction("_Z3expf")->use_empty());
}

TEST_F(MathLowering, AMathNameWithAnotherSignatureIsUnknown) {
  parse("@use = constant ptr @erf\n declare i32 @erf(i32)");
  ASSERT_EQ(lowerCommon(), "");
  EXPECT_FALSE(isLoweredPerDevice(*M->getFunction("erf")));
}

TEST_F(MathLowering, SaysWhyAFunctionIsMissing) {
  parse("@use = constant ptr @j0f\n declare float @j0f(float)");
  EXPECT_EQ(lowerCommon(MathProfile::Uniform), "'j0f' has no version for --math=uniform");
  EXPECT_EQ(lowerGpu(), "'j0f' needs libdevice from the CUDA toolkit, which was not found");
}

TEST_F(MathLowering, AnUnusableLibdeviceIsAnError) {
  for (const char *Path : {"/nonexistent/libdevice.10.bc", KCC_NUMERICS_PAGE}) {
    parse(CallsSinAndFrem);
    EXPECT_THAT(lowerGpu(MathProfile::Native, {"", Path}), HasSubstr(Path));
  }
}

std::string vectorVersion(llvm::StringRef Scalar, unsigned Lanes,
                          llvm::ArrayRef<llvm::StringRef> Features,
                          MathProfile Profile = MathProfile::Native) {
  llvm::TargetLibraryInfoImpl Library(llvm::Triple("x86_64-pc-linux-gnu"));
  addVectorMath(Library, optionsFor(Profile), Features);
  return Library.getVectorizedFunction(Scalar, llvm::ElementCount::getFixed(Lanes), false).str();
}

TEST(VectorMath, FollowsTheInstructionSet) {
  EXPECT_EQ(vectorVersion("erfc", 2, {}), "_ZGVbN2v_erfc");
  EXPECT_EQ(vectorVersion("erfc", 4, {}), "");
  EXPECT_EQ(vectorVersion("erfc", 4, {"avx"}), "_ZGVcN4v_erfc");
  EXPECT_EQ(vectorVersion("llvm.pow.f32", 8, {"avx", "avx2"}), "_ZGVdN8vv_powf");
  EXPECT_EQ(vectorVersion("llvm.exp.f64", 8, {"avx", "avx2"}), "");
  EXPECT_EQ(vectorVersion("llvm.exp.f64", 8, {"avx", "avx2", "avx512f"}), "_ZGVeN8v_exp");
  EXPECT_EQ(vectorVersion("erfc", 2, {}, MathProfile::Uniform), "");
}

} // namespace
} // namespace kcc::detail
