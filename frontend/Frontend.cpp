#include "frontend/Frontend.h"

#include "frontend/GridLoops.h"
#include "frontend/Library.h"
#include "frontend/Parameters.h"
#include "frontend/Refusals.h"

using namespace clang;

namespace kcc::detail {

/// A PTX identifier that a profiler's user will recognise.
static std::string chooseEntryName(const FunctionDecl &Function, unsigned Index) {
  std::string Name = Function.getNameAsString();
  std::ranges::replace_if(Name, [](char C) { return !llvm::isAlnum(C); }, '_');
  return "kcc_" + Name + "_" + std::to_string(Index);
}

static bool asksForPosition(const FunctionDecl &Function) {
  return llvm::any_of(std::array{"thread_idx", "block_idx", "block_dim", "grid_dim"},
                      [&](StringRef Name) { return isPrimitive(Function, Name); });
}

std::vector<KernelDescription> describeKernels(ArrayRef<Kernel> Kernels, const Reach &Reached,
                                               const Options &Opts) {
  std::vector<KernelDescription> Descriptions(Kernels.size());
  for (const auto &[Index, K, Description] : llvm::enumerate(Kernels, Descriptions)) {
    Description.Name = displayName(*K.Function);
    Description.Entry = chooseEntryName(*K.Function, Index);
    describeParameters(*K.Function, Description);
    const ArrayRef<Use> Uses = Reached.code()[Index].Uses;
    if (leadsToGridLoop(Reached, Uses))
      Description.Flags |= abi::has_grid_loop;
    if (Reached.leadsTo(Uses, asksForPosition))
      Description.Flags |= abi::uses_thread_index;
  }
  // A wrong parameter, such as a vector, would be blamed again for all that its members do.
  if (Reached.context().getDiagnostics().hasErrorOccurred())
    return Descriptions;

  refuseUnusableNames(Reached, Opts);
  refuseUnusableConstructs(Reached);
  checkGridLoops(Reached);
  return Descriptions;
}

std::vector<std::string> userFilesOf(const Reach &Reached) {
  const SourceManager &Sources = Reached.context().getSourceManager();
  std::set<std::string> Files;
  for (const DeviceCode &Code : Reached.code())
    if (Code.IsUserCode)
      Files.insert(Sources.getPresumedLoc(Code.Definition->getLocation()).getFilename());
  return {Files.begin(), Files.end()};
}

} // namespace kcc::detail
