#include "passes/nvptx/GpuEntries.h"

#include "passes/common/AtomicScopes.h"
#include "passes/ir/Primitives.h"
#include "passes/nvptx/SharedMemory.h"
#include "passes/support/Functions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

extern "C" const char KccGpuLibraryBegin[], KccGpuLibraryEnd[];

namespace kcc::detail {

static void addEntry(Function &Thread, const KernelFacts &Kernel) {
  LLVMContext &Context = Thread.getContext();
  IRBuilder<> B(Context);
  Function *Entry = Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                                     GlobalValue::ExternalLinkage, "", Thread.getParent());
  Entry->takeName(&Thread);
  Entry->setCallingConv(CallingConv::PTX_Kernel);
  Entry->setDoesNotThrow();
  const Align BlockAlignment(ArgumentAlignment);
  Entry->addParamAttr(
      0, Attribute::getWithByValType(Context, ArrayType::get(B.getInt8Ty(), Kernel.ArgumentBytes)));
  Entry->addParamAttr(0, Attribute::getWithAlignment(Context, BlockAlignment));
  Thread.setLinkage(GlobalValue::InternalLinkage);
  Thread.addFnAttr(Attribute::AlwaysInline);

  Entry->setConvergent();
  if (Kernel.FixedBlock[0] != 0)
    Entry->addFnAttr("nvvm.maxntid",
                     join(map_range(Kernel.FixedBlock, [](uint32_t N) { return utostr(N); }), ","));

  B.SetInsertPoint(BasicBlock::Create(Context, "", Entry));
  B.SetCurrentDebugLocation(describeAsArtificial(*Entry, Thread));
  constexpr Intrinsic::ID Extents[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_ntid_z};
  for (const auto &[Register, Fixed] : zip_equal(Extents, Kernel.FixedBlock))
    if (Fixed != 0) // The library's code asks for these too.
      B.CreateAssumption(B.CreateICmpEQ(B.CreateIntrinsic(Register, {}), B.getInt32(Fixed)));
  Value *BlockState = ConstantPointerNull::get(B.getPtrTy());
  if (Kernel.Flags & abi::cooperative)
    BlockState = addGridBarrierState(*Thread.getParent());
  callPrimitive(B, Primitive::GpuRunThread, {Entry->getArg(0), &Thread, BlockState});
  B.CreateRetVoid();
}

void trackDepartures(Function &Thread, const KernelFacts &Kernel) {
  if (!(Kernel.Flags & abi::cooperative))
    return;
  IRBuilder<> B(&*Thread.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  callPrimitive(B, Primitive::GpuJoinGrid);
  for (BasicBlock &Block : Thread)
    if (isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      callPrimitive(B, Primitive::GpuLeaveGrid);
    }
}

void linkGpuLibrary(Module &M) {
  linkDeviceLibrary(M, KccGpuLibraryBegin, KccGpuLibraryEnd);
  for (const Primitive GridBarrier : {Primitive::GpuLeaveGrid, Primitive::SyncGrid})
    if (Function *F = findPrimitive(M, GridBarrier))
      confineAtomicsToDevice(*F);
}

void addGpuEntries(DeviceProgram &Program) {
  for (const KernelFacts &Kernel : Program.Kernels) {
    addEntry(Program.threadFunction(Kernel), Kernel);
    if (!Kernel.Fast.Entry.empty())
      addEntry(*Program.IR->getFunction(Kernel.Fast.Entry), Kernel);
  }
  linkDeviceLibrary(*Program.IR, KccGpuLibraryBegin, KccGpuLibraryEnd);
}

void describeFastEntries(DeviceProgram &Program) {
  const auto Exits = [](const Function *F) { return F->getIntrinsicID() == Intrinsic::nvvm_exit; };
  for (KernelFacts &Kernel : Program.Kernels)
    if (!Kernel.Fast.Entry.empty())
      Kernel.Fast.NeverFails =
          none_of(calleesOf(*Program.IR->getFunction(Kernel.Fast.Entry)), Exits);
}

} // namespace kcc::detail
