#include "passes/common/Simplify.h"

#include "passes/support/Functions.h"
#include "passes/support/Optimiser.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace kcc::detail {

void simplify(Module &M) {
  // Calls hide memory from the analyses, stop the vectoriser and are dear on a GPU.
  constexpr int InlineThreshold = 3000;
  constexpr StringRef Cleanup =
      "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg)";

  Optimiser Opt;
  ModulePassManager Passes;
  // The code has NVPTX's va_list, which x86 would misread.
  Passes.addPass(ExpandVariadicsPass(ExpandVariadicsMode::Lowering));
  cantFail(Opt.builder().parsePassPipeline(Passes, "function(lower-expect,sroa,early-cse)"));
  ModuleInlinerWrapperPass Inliner(getInlineParams(InlineThreshold), /*MandatoryFirst=*/true, {},
                                   InliningAdvisorMode::Default, /*MaxDevirtIterations=*/4);
  cantFail(Opt.builder().parsePassPipeline(Inliner.getPM(),
                                           ("argpromotion," + Cleanup + ",function-attrs").str()));
  Passes.addPass(std::move(Inliner));
  cantFail(Opt.builder().parsePassPipeline(
      Passes, ("function(lower-constant-intrinsics)," + Cleanup + ",globaldce").str()));
  Opt.run(std::move(Passes), M);

  // Later passes take every alloca of an entry block for a variable of fixed size.
  for (Function &F : M)
    if (!F.isDeclaration())
      if (const auto First = find_if(F.getEntryBlock(), isDynamicAlloca);
          First != F.getEntryBlock().end())
        F.getEntryBlock().splitBasicBlock(First);
}

// The first round makes the call of the thread function a direct one.
void inlineWrappers(Module &M) { Optimiser().run("always-inline,always-inline,globaldce", M); }

} // namespace kcc::detail
