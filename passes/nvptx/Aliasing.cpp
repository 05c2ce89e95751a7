// The launch has checked that no argument which the kernel may write overlaps another.
#include "passes/nvptx/ArgumentBlock.h"
#include "passes/nvptx/FastEntry.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace kcc::detail {

/// Adds to the instruction's list of that kind the scopes of the chosen arguments.
static void addScopes(Instruction &I, unsigned Kind, ArgumentSet Chosen,
                      ArrayRef<Metadata *> Scopes) {
  SmallVector<Metadata *> List;
  for (const auto &[Index, Scope] : enumerate(Scopes))
    if (Chosen[Index])
      List.push_back(Scope);
  if (!List.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind), MDNode::get(I.getContext(), List)));
}

bool markIndependentAccesses(Function &Thread, const KernelDescription &Kernel) {
  SmallVector<std::pair<Instruction *, ArgumentSet>> Accesses;
  ArgumentSet Used;
  Origins Written;
  bool Synchronises = false;
  for (Instruction &I : instructions(Thread)) {
    Footprint Touched = footprintOf(I, Kernel);
    Written |= Touched.Writes;
    Synchronises |= Touched.Synchronises;
    const Origins &Target = Touched.Reads |= Touched.Writes;
    if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && Target.isOnlyArguments()) {
      Accesses.emplace_back(&I, Target.Arguments);
      Used |= Target.Arguments;
    }
  }
  // Others may then write any of the memory while the kernel runs.
  if (Synchronises)
    return false;

  MDBuilder Builder(Thread.getContext());
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain();
  SmallVector<Metadata *> Scopes(Kernel.Memory.size());
  for (Metadata *&Scope : Scopes)
    Scope = Builder.createAnonymousAliasScope(Domain);

  const ArgumentSet Writable = writableArguments(Kernel);
  bool Marked = false;
  for (const auto &[Access, Arguments] : Accesses) {
    const bool IsApartFromAll = (Arguments & ~Writable).none();
    const ArgumentSet Apart = (IsApartFromAll ? Used : Used & Writable) & ~Arguments;
    addScopes(*Access, LLVMContext::MD_alias_scope, Arguments, Scopes);
    addScopes(*Access, LLVMContext::MD_noalias, Apart, Scopes);
    const bool IsReadOnly = !Written.Unknown && (Arguments & Written.Arguments).none();
    if (IsReadOnly)
      Access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Thread.getContext(), {}));
    Marked |= IsReadOnly || Apart.any();
  }
  return Marked;
}

} // namespace kcc::detail
