// LLVM infers address spaces within a function. This carries them into the functions that it calls.
#include "passes/nvptx/Gpu.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Gathers where a pointer may come from, through all callers.
class SpaceFinder {
public:
  explicit SpaceFinder(const Value &Pointer) { follow(Pointer); }

  unsigned space() const { return Space.value_or(NVPTXAS::ADDRESS_SPACE_GENERIC); }

private:
  void follow(const Value &Pointer) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects)
      if (Seen.insert(Object).second)
        classify(*Object);
  }

  void classify(const Value &Object) {
    const auto *Formal = dyn_cast<Argument>(&Object);
    const auto *Variable = dyn_cast<GlobalVariable>(&Object);
    if (Formal && Formal->getParent()->hasLocalLinkage() &&
        !Formal->getParent()->hasAddressTaken() && !Formal->hasPassPointeeByValueCopyAttr()) {
      for (const User *Call : Formal->getParent()->users())
        follow(*cast<CallBase>(Call)->getArgOperand(Formal->getArgNo()));
    } else if (Variable && Variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED) {
      meet(NVPTXAS::ADDRESS_SPACE_SHARED);
    } else if (Variable || isFromHost(Object)) {
      meet(NVPTXAS::ADDRESS_SPACE_GLOBAL);
    } else {
      meet(NVPTXAS::ADDRESS_SPACE_GENERIC);
    }
  }

  void meet(unsigned Found) {
    Space = Space.value_or(Found) == Found ? Found : NVPTXAS::ADDRESS_SPACE_GENERIC;
  }

  std::optional<unsigned> Space;
  SmallPtrSet<const Value *, 8> Seen;
};

} // namespace

bool isFromHost(const Value &Object) {
  const auto *Load = dyn_cast<LoadInst>(&Object);
  const auto *Source =
      Load ? dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand(), 0)) : nullptr;
  return Source && Source->getParent()->hasKernelCallingConv();
}

void inferParameterSpaces(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !F.hasLocalLinkage())
      continue;
    for (Argument &Formal : F.args()) {
      if (!Formal.getType()->isPointerTy() || Formal.getType()->getPointerAddressSpace() != 0)
        continue;
      const unsigned Space = SpaceFinder(Formal).space();
      if (Space == NVPTXAS::ADDRESS_SPACE_GENERIC)
        continue;
      IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Value *Specific = B.CreateAddrSpaceCast(&Formal, B.getPtrTy(Space));
      Formal.replaceUsesWithIf(B.CreateAddrSpaceCast(Specific, Formal.getType()),
                               [&](const Use &U) { return U.getUser() != Specific; });
    }
  }
}

} // namespace kcc::detail
