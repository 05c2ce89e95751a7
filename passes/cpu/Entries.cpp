#include "passes/cpu/Entries.h"

#include "passes/cpu/simd/Vectorise.h"
#include "passes/device/Utilities.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace kcc::detail {

/// A function (arguments, block) or (arguments, block, thread), with \p B placed before its return.
static Function &addWrapper(IRBuilder<> &B, Function &Inner, const KernelDescription &Kernel,
                            unsigned ParameterCount) {
  const SmallVector<Type *> Parameters(ParameterCount, B.getPtrTy());
  Function &Wrapper = *Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                                        GlobalValue::ExternalLinkage, "", Inner.getParent());
  Wrapper.takeName(&Inner);
  Inner.setName(Kernel.Entry + ".inner");
  Inner.setLinkage(GlobalValue::InternalLinkage);
  Wrapper.setDoesNotThrow();
  // Nothing writes either while a block runs, which lets their fields stay in registers.
  for (const unsigned Index : {0, 1}) {
    Wrapper.addParamAttr(Index, Attribute::NoAlias);
    Wrapper.addParamAttr(Index, Attribute::ReadOnly);
  }
  Wrapper.addDereferenceableParamAttr(0, Kernel.ArgumentBytes);
  Wrapper.addDereferenceableParamAttr(1, sizeof(abi::cpu_block));
  Wrapper.addParamAttr(0, Attribute::getWithAlignment(B.getContext(), Align(ArgumentAlignment)));
  Wrapper.addParamAttr(1, Attribute::getWithAlignment(B.getContext(), Align::Of<abi::cpu_block>()));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &Wrapper));
  B.SetCurrentDebugLocation(describeAsArtificial(Wrapper, Inner));
  B.SetInsertPoint(B.CreateRetVoid());
  return Wrapper;
}

static void run(IRBuilder<> &B, Function &Body, const KernelDescription &Kernel) {
  Function &Runner = *B.GetInsertBlock()->getParent();
  Constant *Table = ConstantDataArray::get(B.getContext(), Kernel.SharedOffsets);
  auto *Offsets = new GlobalVariable(*Body.getParent(), Table->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Table, "kcc.shared.offsets");
  Body.addFnAttr(Attribute::AlwaysInline);
  Body.setLinkage(GlobalValue::InternalLinkage);
  Value *Thread = ConstantPointerNull::get(B.getPtrTy());
  Value *GangSize = B.getInt32(1);
  if (Kernel.CpuGangSize != 1)
    GangSize = B.CreateSelect(simd::askHasLanes(B), B.getInt32(Kernel.CpuGangSize), GangSize);
  callLibrary(B, "kcc_cpu_run",
              {Runner.getArg(0), Runner.getArg(1),
               Runner.arg_size() > 2 ? Runner.getArg(2) : Thread, &Body, Offsets,
               B.getInt32(Kernel.SharedBytes), B.getInt32(Kernel.CpuRunLength), GangSize});
}

void addEntry(Module &M, const KernelDescription &Kernel, const KernelDescription *Twin) {
  const bool OwnStacks = !Kernel.CpuBarrierObstacle.empty();
  IRBuilder<> B(M.getContext());
  Function &Body = *M.getFunction(Kernel.Entry);
  Function &Runner = addWrapper(B, Body, Kernel, OwnStacks ? 3 : 2);
  if (Twin) {
    const auto [X, Y, Z] = Twin->FixedBlock;
    Value *Fits =
        callLibrary(B, "kcc_cpu_has_shape",
                    {Runner.getArg(1), B.getInt32(X), B.getInt32(Y), B.getInt32(Z)}, B.getInt1Ty());
    Instruction *Shaped = nullptr, *Other = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateAnd(simd::askHasLanes(B), Fits), B.GetInsertPoint(),
                                  &Shaped, &Other);
    B.SetInsertPoint(Shaped);
    run(B, *M.getFunction(Twin->Entry), *Twin);
    B.SetInsertPoint(Other);
  }
  run(B, Body, Kernel);
  if (OwnStacks) {
    Function &Entry = addWrapper(B, Runner, Kernel, 2);
    callLibrary(B, "kcc_cpu_start_threads", {Entry.getArg(0), Entry.getArg(1), &Runner});
  }
}

} // namespace kcc::detail
