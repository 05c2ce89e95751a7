#include "passes/cpu/CpuEntries.h"

#include "passes/cpu/ThreadIndices.h"
#include "passes/cpu/simd/Vectorise.h"
#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

extern "C" const char KccCpuLibraryBegin[], KccCpuLibraryEnd[];

namespace kcc::detail {

/// A function (arguments, block) or (arguments, block, thread), with \p B placed before its return.
static Function &addWrapper(IRBuilder<> &B, Function &Inner, const KernelFacts &Kernel,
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

static void run(IRBuilder<> &B, Function &Body, const BlockPlan &Kernel) {
  Function &Runner = *B.GetInsertBlock()->getParent();
  Constant *Table = ConstantDataArray::get(B.getContext(), Kernel.SharedOffsets);
  auto *Offsets = new GlobalVariable(*Body.getParent(), Table->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Table, "kcc.shared.offsets");
  Body.addFnAttr(Attribute::AlwaysInline);
  Body.setLinkage(GlobalValue::InternalLinkage);
  Value *Thread = ConstantPointerNull::get(B.getPtrTy());
  Value *GangSize = B.getInt32(1);
  if (Kernel.GangSize != 1)
    GangSize = B.CreateSelect(simd::askHasLanes(B), B.getInt32(Kernel.GangSize), GangSize);
  callPrimitive(B, Primitive::CpuRun,
                {Runner.getArg(0), Runner.getArg(1),
                 Runner.arg_size() > 2 ? Runner.getArg(2) : Thread, &Body, Offsets,
                 B.getInt32(Kernel.SharedBytes), B.getInt32(Kernel.CpuRunLength), GangSize});
}

/// The copy may deal a grid loop in its own way, so there all blocks of a launch must agree.
static Value *suits(IRBuilder<> &B, const BlockPlan &Copy, Value &Block) {
  Value *Fits = B.getTrue();
  if (const auto [X, Y, Z] = Copy.FixedBlock; Copy.HasLikelyShape)
    Fits = callPrimitive(
        B, Primitive::CpuHasShape,
        {&Block, B.getInt32(X), B.getInt32(Y), B.getInt32(Z), B.getInt32(blocksWithIntIndices(X))});
  if (const Spared &So = Copy.Unwatched; So.any())
    Fits = B.CreateAnd(callPrimitive(B, Primitive::CpuMaySpare,
                                     {&Block, B.getInt64(So.Unwritten), B.getInt64(So.Solitary),
                                      B.getInt32(So.Shared)}),
                       Fits);
  return Fits;
}

static void addEntry(Module &M, const BlockPlan &Kernel) {
  const bool OwnStacks = Kernel.Result.Path == BarrierPath::General;
  IRBuilder<> B(M.getContext());
  Function &Body = *M.getFunction(Kernel.Entry);
  Function &Runner = addWrapper(B, Body, Kernel, OwnStacks ? 3 : 2);
  if (const BlockPlan *Copy = Kernel.QuickCopy.get()) {
    Value *Fits = suits(B, *Copy, *Runner.getArg(1));
    Instruction *Quick = nullptr, *Other = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateAnd(simd::askHasLanes(B), Fits), B.GetInsertPoint(),
                                  &Quick, &Other);
    B.SetInsertPoint(Quick);
    run(B, *M.getFunction(Copy->Entry), *Copy);
    B.SetInsertPoint(Other);
  }
  run(B, Body, Kernel);
  if (OwnStacks) {
    Function &Entry = addWrapper(B, Runner, Kernel, 2);
    callPrimitive(B, Primitive::CpuStartThreads, {Entry.getArg(0), Entry.getArg(1), &Runner});
  }
}

void linkCpuLibrary(Module &M) { linkDeviceLibrary(M, KccCpuLibraryBegin, KccCpuLibraryEnd); }

void addCpuEntries(Module &M, ArrayRef<BlockPlan> Kernels) {
  for (const BlockPlan &Kernel : Kernels)
    addEntry(M, Kernel);
  linkCpuLibrary(M);
}

} // namespace kcc::detail
