#include "passes/math/Libraries.h"

#include "passes/math/Uniform.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

extern "C" const char KccMathLibraryBegin[], KccMathLibraryEnd[], KccLibclcBegin[], KccLibclcEnd[];

using namespace llvm;

namespace kcc::detail {
namespace {

StringRef between(const char *Begin, const char *End) {
  return {Begin, static_cast<size_t>(End - Begin)};
}

std::optional<std::string> firstDeclared(const Module &M, ArrayRef<StringRef> Prefixes) {
  for (const Function &F : M)
    if (F.isDeclaration() &&
        any_of(Prefixes, [&](StringRef Prefix) { return F.getName().starts_with(Prefix); }))
      return F.getName().str();
  return std::nullopt;
}

/// Removes what ties a library function to a target, blocks inlining, or lets a back end
/// approximate.
void makePortable(Function &F) {
  AttributeMask Unwanted;
  Unwanted.addAttribute(Attribute::Convergent).addAttribute(Attribute::NoBuiltin);
  Unwanted.addAttribute("no-builtins");
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute())
      Unwanted.addAttribute(A);
  F.removeFnAttrs(Unwanted);
  for (Instruction &I : instructions(F)) {
    I.setMetadata(LLVMContext::MD_fpmath, nullptr);
    // Each library has type names of its own, and its pointers may be the user's.
    I.setMetadata(LLVMContext::MD_tbaa, nullptr);
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isInlineAsm())
      Call->removeFnAttrs(Unwanted);
  }
}

/// Answers libdevice's questions about the build: subnormals are kept, and sqrt is IEEE's.
void resolveReflection(Module &M, unsigned GpuArch) {
  Function *Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect)
    return;
  for (User *U : make_early_inc_range(Reflect->users())) {
    auto *Call = cast<CallInst>(U);
    StringRef Question;
    getConstantStringInfo(Call->getArgOperand(0)->stripPointerCasts(), Question);
    unsigned Answer = Question == "__CUDA_ARCH" ? 10 * GpuArch : Question == "__CUDA_PREC_SQRT";
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
    Call->eraseFromParent();
  }
  Reflect->eraseFromParent();
}

} // namespace

Error MathLinker::link(StringRef Bitcode, StringRef Name, StringRef Wanted) {
  // A lazy module reads only the bodies that the linker asks for.
  Expected<std::unique_ptr<Module>> Library = getLazyBitcodeModule({Bitcode, Name}, M.getContext());
  if (!Library)
    return createFileError(Name, Library.takeError());
  if (Error E = (*Library)->materializeMetadata())
    return createFileError(Name, std::move(E));
  for (NamedMDNode &Node : make_early_inc_range((*Library)->named_metadata()))
    (*Library)->eraseNamedMetadata(&Node);
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());

  SmallPtrSet<const GlobalObject *, 32> Old;
  for (const GlobalObject &Object : M.global_objects())
    if (!Object.isDeclaration())
      Old.insert(&Object);
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded))
    return createStringError("cannot link " + Name);
  if (M.getFunction(Wanted)->isDeclaration())
    return createStringError(Name + " does not define " + Wanted);
  for (GlobalObject &Object : M.global_objects()) {
    if (Object.isDeclaration() || Old.contains(&Object))
      continue;
    if (!Object.hasLocalLinkage())
      Linked.push_back(&Object);
    if (auto *F = dyn_cast<Function>(&Object)) {
      makePortable(*F);
      // libclc indexes its tables with casts of any argument, even NaN.
      if (Wanted.starts_with(math_prefix::Libclc))
        saturateCasts(*F);
    }
  }
  return Error::success();
}

Error MathLinker::linkLibdevice(StringRef Wanted) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Libdevice);
  if (!File)
    return createFileError(Libdevice, File.getError());
  if (Error E = link((*File)->getBuffer(), Libdevice, Wanted))
    return E;
  resolveReflection(M, GpuArch);
  return Error::success();
}

Expected<bool> MathLinker::linkNext() {
  const auto LinkedSome = [](Error E) -> Expected<bool> {
    if (E)
      return E;
    return true;
  };
  if (auto Wanted = firstDeclared(M, {math_prefix::Kcc, math_prefix::Fast, math_prefix::Guard}))
    return LinkedSome(
        link(between(KccMathLibraryBegin, KccMathLibraryEnd), "kcc's math library", *Wanted));
  if (auto Wanted = firstDeclared(M, {math_prefix::Libclc}))
    return LinkedSome(link(between(KccLibclcBegin, KccLibclcEnd), "libclc", *Wanted));
  if (auto Wanted = firstDeclared(M, {math_prefix::Libdevice}); Wanted && !Libdevice.empty())
    return LinkedSome(linkLibdevice(*Wanted));
  return false;
}

void MathLinker::finish() {
  for (GlobalObject *Object : Linked) {
    Object->setLinkage(GlobalValue::InternalLinkage);
    Object->setComdat(nullptr);
    StringRef Name = Object->getName().ltrim('_');
    Name.consume_front("kcc_");
    Object->setName("kcc_" + Name.str());
  }
}

} // namespace kcc::detail
