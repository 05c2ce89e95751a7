#include "passes/cpu/Remarks.h"

#include <llvm/IR/DiagnosticInfo.h>

using namespace llvm;

namespace kcc::detail {
namespace {

struct Listener : DiagnosticHandler {
  explicit Listener(StringMap<Vectorisation> &Results) : Results(Results) {}

  static bool isVectoriser(StringRef Pass) { return Pass == "loop-vectorize"; }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override { return isVectoriser(Pass); }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override { return isVectoriser(Pass); }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override { return isVectoriser(Pass); }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    if (!Remark || !isVectoriser(Remark->getPassName()))
      return Remark != nullptr;
    Vectorisation &Result = Results[Remark->getFunction().getName()];
    Result.Succeeded |= Remark->getRemarkName() == "Vectorized";
    const std::string Message = Remark->getMsg();
    StringRef Reason = Message;
    Reason.consume_front("loop not vectorized");
    Reason.consume_front(": ");
    if (Result.WhyNot.empty())
      Result.WhyNot = Reason.split('\n').first.split(". ").first;
    return true;
  }

  StringMap<Vectorisation> &Results;
};

} // namespace

StringMap<Vectorisation> watchVectoriser(LLVMContext &Context, function_ref<void()> Optimise) {
  StringMap<Vectorisation> Results;
  std::unique_ptr<DiagnosticHandler> Previous = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<Listener>(Results));
  Optimise();
  Context.setDiagnosticHandler(std::move(Previous));
  return Results;
}

} // namespace kcc::detail
