#include "passes/gpu/Phases.h"

#include "passes/ir/Primitives.h"
#include "passes/support/Functions.h"
#include "passes/support/Optimiser.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace kcc::detail {
namespace {

constexpr uint32_t NoMoreLoops = UINT32_MAX;

class PhaseWriter {
public:
  PhaseWriter(DeviceProgram &Program, unsigned Index)
      : Program(Program), Kernel(Program.Kernels[Index]), Thread(Program.threadFunction(Kernel)),
        Loops(Program.servantsOf(Index, KernelRole::Loop)), B(Thread.getContext()) {}

  void run() {
    cutAtLoops();
    // No value can stay in a register across the jumps that come next.
    Optimiser().run("reg2mem", Thread);
    BasicBlock &Entry = Thread.getEntryBlock();
    for (Instruction &I : make_early_inc_range(drop_begin(Entry)))
      if (isa<AllocaInst>(I))
        I.moveBefore(Entry.begin());
    BasicBlock *Serial = Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
    SmallVector<Instruction *> Returns;
    for (BasicBlock &Block : Thread)
      if (isa<ReturnInst>(Block.getTerminator()))
        Returns.push_back(Block.getTerminator());

    Wait = addBlock("wait");
    Leave = addBlock("leave");
    ReturnInst::Create(B.getContext(), Leave);
    Entry.getTerminator()->eraseFromParent();
    at(&Entry);
    IsLeader = B.CreateIsNull(callPrimitive(B, Primitive::GangRank));
    B.CreateCondBr(IsLeader, Serial, Wait);
    for (Instruction *Return : Returns)
      announce(*Return, B.getInt32(NoMoreLoops));

    at(Wait);
    waitForGrid();
    SwitchInst *Next = B.CreateSwitch(
        B.CreateLoad(B.getInt32Ty(), field(offsetof(abi::serial_frame, loop))), Leave);
    for (CallInst *Run : Sites)
      addPhase(*Run, *Next);
    Thread.setConvergent();
    Optimiser().run("sroa", Thread);
    Kernel.Flags |= abi::cooperative;
  }

private:
  BasicBlock *addBlock(StringRef Name) { return BasicBlock::Create(B.getContext(), Name, &Thread); }

  void at(BasicBlock *Block) {
    B.SetInsertPoint(Block);
    if (DISubprogram *Scope = Thread.getSubprogram())
      B.SetCurrentDebugLocation(DILocation::get(B.getContext(), 0, 0, Scope));
  }

  Value *field(uint64_t Offset) {
    return B.CreatePtrAdd(callPrimitive(B, Primitive::Frame), B.getInt64(Offset));
  }
  Value *records() { return field(alignTo(Kernel.FrameBytes, abi::frame_alignment)); }

  void cutAtLoops() {
    for (Instruction &I : instructions(Thread))
      if (primitiveOf(I) == Primitive::RunLoop)
        Sites.push_back(cast<CallInst>(&I));
    for (CallInst *Run : Sites)
      if (none_of(Sites,
                  [&](CallInst *Next) { return isPotentiallyReachable(Run->getNextNode(), Next); }))
        LastSites.insert(Run);
    for (CallInst *Run : Sites) {
      Run->getParent()->splitBasicBlock(Run);
      B.SetInsertPoint(&Run->getParent()->splitBasicBlock(Run->getNextNode())->front());
      Run->replaceAllUsesWith(records());
    }
  }

  /// The leader goes from \p End to the barrier.
  void announce(Instruction &End, Value *Loop) {
    at(End.getParent());
    End.eraseFromParent();
    B.CreateStore(Loop, field(offsetof(abi::serial_frame, loop)));
    B.CreateBr(Wait);
  }

  void waitForGrid() {
    callPrimitive(B, Primitive::SyncGrid)->setConvergent();
    if (!(Kernel.Flags & abi::can_fail))
      return;
    BasicBlock *Rest = addBlock("");
    B.CreateCondBr(callPrimitive(B, Primitive::GpuHasFailed), Leave, Rest);
    at(Rest);
  }

  void addPhase(CallInst &Run, SwitchInst &Next) {
    const KernelFacts &Loop =
        Program.Kernels[Loops[cast<ConstantInt>(Run.getArgOperand(0))->getZExtValue()]];
    Value *Bytes = Run.getArgOperand(2), *Combiner = Run.getArgOperand(3);
    BasicBlock *After = Run.getParent()->getSingleSuccessor(), *Phase = addBlock("phase");
    const bool IsLast = LastSites.contains(&Run);
    ConstantInt *Number = B.getInt32(Next.getNumCases());
    Next.addCase(Number, Phase);
    B.SetInsertPoint(&Run);
    B.CreateStore(Run.getArgOperand(1), field(offsetof(abi::serial_frame, iterations)));
    announce(*Run.getParent()->getTerminator(), Number);
    Run.eraseFromParent();

    at(Phase);
    Value *Launched = callPrimitive(B, Primitive::GridDim, B.getInt32(0));
    Value *Own = callPrimitive(B, Primitive::BlockIdx, B.getInt32(0)), *Blocks = Launched;
    Function &Code = forAnyBlock(Program.threadFunction(Loop));
    if (Loop.Flags & abi::uniform_shape) {
      // The rounding must not depend on how many blocks this GPU holds, so each stands for several.
      Blocks = callPrimitive(
          B, Primitive::GpuUniformBlocks,
          B.CreateLoad(B.getInt64Ty(), field(offsetof(abi::serial_frame, iterations))));
      BasicBlock *Test = addBlock(""), *Turn = addBlock(""), *Done = addBlock("");
      B.CreateBr(Test);
      at(Test);
      PHINode *Block = B.CreatePHI(B.getInt32Ty(), 2);
      B.CreateCondBr(B.CreateICmpULT(Block, Blocks), Turn, Done);
      at(Turn);
      B.CreateCall(&Code, {Thread.getArg(0), Block, Blocks});
      Block->addIncoming(Own, Phase);
      Block->addIncoming(B.CreateAdd(Block, Launched), Turn);
      B.CreateBr(Test);
      at(Done);
    } else {
      B.CreateCall(&Code, {Thread.getArg(0), Own, Blocks});
    }
    if (IsLast) { // A block that leaves has arrived, and only the first has more to do.
      BasicBlock *Stays = addBlock("");
      B.CreateCondBr(B.CreateIsNull(Own), Stays, Leave);
      at(Stays);
    }
    waitForGrid();
    if (Loop.PartialBytes != 0)
      callPrimitive(B, Primitive::GpuCombineGrid, {records(), Bytes, Combiner, Blocks})
          ->setConvergent();
    B.CreateCondBr(IsLeader, After, IsLast ? Leave : Wait);
  }

  /// Makes a loop's kernel take its block's number, and how many there are, as parameters.
  Function &forAnyBlock(Function &Old) {
    if (Old.arg_size() != 1)
      return Old;
    Function &Code =
        changeType(Old, FunctionType::get(B.getVoidTy(),
                                          {B.getPtrTy(), B.getInt32Ty(), B.getInt32Ty()}, false));
    Code.setLinkage(GlobalValue::InternalLinkage);
    Code.addFnAttr(Attribute::AlwaysInline);
    Code.setConvergent();
    const IRBuilderBase::InsertPointGuard Restore(B);
    Value *Block = Code.getArg(1), *Blocks = Code.getArg(2);
    const auto Wide = [&](Value *Number) { return B.CreateZExt(Number, B.getInt64Ty()); };
    for (Instruction &I : make_early_inc_range(instructions(Code))) {
      const std::optional<Primitive> Asked = primitiveOf(I);
      B.SetInsertPoint(&I);
      if (Asked == Primitive::GangRank || Asked == Primitive::GangCount) {
        // A cooperative launch has far fewer than 2^32 threads.
        Value *Threads = B.CreateMul(Asked == Primitive::GangRank ? Block : Blocks,
                                     callPrimitive(B, Primitive::BlockDim, B.getInt32(0)));
        if (Asked == Primitive::GangRank)
          Threads = B.CreateAdd(Threads, callPrimitive(B, Primitive::ThreadIdx, B.getInt32(0)));
        I.replaceAllUsesWith(Wide(Threads));
        I.eraseFromParent();
      } else if (Asked == Primitive::HandIn) {
        Instruction *Spare = cast<AllocaInst>(I.getOperand(0))->clone();
        Spare->insertBefore(Code.getEntryBlock().begin());
        callPrimitive(
            B, Primitive::GpuCombineBlock,
            {I.getOperand(0), Spare, I.getOperand(1), I.getOperand(2), records(), Block, Blocks})
            ->setConvergent();
        I.eraseFromParent();
      }
    }
    return Code;
  }

  DeviceProgram &Program;
  KernelFacts &Kernel;
  Function &Thread;
  const SmallVector<unsigned> Loops;
  IRBuilder<> B;
  SmallVector<CallInst *> Sites;
  SmallPtrSet<CallInst *, 2> LastSites; ///< No loop can follow these.
  BasicBlock *Wait = nullptr, *Leave = nullptr;
  Value *IsLeader = nullptr;
};

} // namespace

void lowerPhases(DeviceProgram &Program) {
  for (const auto &[Index, Kernel] : enumerate(Program.Kernels))
    if (Kernel.Flags & abi::phased)
      PhaseWriter(Program, Index).run();
  erase_if(Program.Kernels, [&](const KernelFacts &Kernel) {
    // The optimiser may have found that the serial code never comes to a loop.
    if (Kernel.Role == KernelRole::Loop && Program.threadFunction(Kernel).use_empty())
      Program.threadFunction(Kernel).eraseFromParent();
    return Kernel.Role == KernelRole::Loop;
  });
}

} // namespace kcc::detail
