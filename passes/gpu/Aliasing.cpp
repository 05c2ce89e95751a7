#include "passes/gpu/Aliasing.h"

#include "passes/gpu/Footprint.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace kcc::detail {

/// Adds to the instruction's list of that kind the scopes of the chosen arguments.
static void addScopes(Instruction &I, unsigned Kind, const ArgumentSet &Chosen,
                      ArrayRef<Metadata *> Scopes) {
  SmallVector<Metadata *> List;
  for (const auto &[Index, Scope] : enumerate(Scopes))
    if (Chosen[Index])
      List.push_back(Scope);
  if (!List.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind), MDNode::get(I.getContext(), List)));
}

bool markIndependentAccesses(Function &Thread, const KernelFacts &Kernel, uint64_t InPlace) {
  SmallVector<std::pair<Instruction *, ArgumentSet>> Accesses;
  const Footprints Memory(Thread, Kernel);
  ArgumentSet Used(Kernel.Memory.size());
  Provenance Written{Used};
  bool Synchronises = false;
  for (Instruction &I : instructions(Thread)) {
    Footprint Touched = Memory.of(I);
    Written |= Touched.Writes;
    Synchronises |= Touched.Synchronises;
    const Provenance &Target = Touched.Reads |= Touched.Writes;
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

  const ArgumentSet &Writable = Memory.writable();
  ArgumentSet MayCoincide(Kernel.Memory.size());
  for (; InPlace != 0; InPlace &= InPlace - 1)
    MayCoincide.set(countr_zero(InPlace));
  Written.Arguments |= MayCoincide;
  bool Marked = false;
  for (const auto &[Access, Arguments] : Accesses) {
    const bool IsApartFromAll = (Arguments & ~Writable).none();
    ArgumentSet Apart = (IsApartFromAll ? Used : Used & Writable) & ~Arguments;
    if (Arguments.anyCommon(MayCoincide))
      Apart.reset(MayCoincide);
    addScopes(*Access, LLVMContext::MD_alias_scope, Arguments, Scopes);
    addScopes(*Access, LLVMContext::MD_noalias, Apart, Scopes);
    const bool IsReadOnly = !Written.isUnknown() && (Arguments & Written.Arguments).none();
    if (IsReadOnly)
      Access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Thread.getContext(), {}));
    Marked |= IsReadOnly || Apart.any();
  }
  return Marked;
}

} // namespace kcc::detail
