#include "passes/math/Calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Converts between the type of an operation, which may be half, and that of its C function.
Value *convert(IRBuilder<> &B, Value *V, Type *To) {
  return To->isFloatingPointTy() ? B.CreateFPCast(V, To) : B.CreateSExtOrTrunc(V, To);
}

/// Returns the C function's result, if any, then what it stored through each pointer parameter.
SmallVector<Value *> emitCall(IRBuilder<> &B, MathFunction Math, ArrayRef<Value *> Inputs) {
  Function &Caller = *B.GetInsertBlock()->getParent();
  FunctionType *Signature = Math.type(B.getContext());
  SmallVector<Value *> Arguments;
  for (auto [Input, Parameter] : zip_first(Inputs, Signature->params()))
    Arguments.push_back(convert(B, Input, Parameter));

  SmallVector<AllocaInst *> Outputs;
  IRBuilder<> Entry(&Caller.getEntryBlock(), Caller.getEntryBlock().begin());
  for (const std::string &Name : drop_begin(Math.Row->Parameters, Inputs.size()))
    Outputs.push_back(Entry.CreateAlloca(Name == "T*" ? Arguments[0]->getType() : B.getInt32Ty()));
  append_range(Arguments, Outputs);

  Value *Call =
      B.CreateCall(Caller.getParent()->getOrInsertFunction(Math.cName(), Signature), Arguments);
  SmallVector<Value *> Results;
  if (!Call->getType()->isVoidTy())
    Results.push_back(Call);
  for (AllocaInst *Output : Outputs)
    Results.push_back(B.CreateLoad(Output->getAllocatedType(), Output));
  return Results;
}

SmallVector<CallInst *> directCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U) && Call->getCalledFunction() == &F)
      Calls.push_back(Call);
  return Calls;
}

} // namespace

void replaceWithCall(Instruction &Operation, MathFunction Math) {
  IRBuilder<> B(&Operation);
  if (isa<FPMathOperator>(Operation))
    B.setFastMathFlags(Operation.getFastMathFlags());
  auto *Call = dyn_cast<CallInst>(&Operation);
  const SmallVector<Value *> Operands(Call ? Call->args() : Operation.operands());
  Type *Whole = Operation.getType();
  SmallVector<Value *> Parts;
  for (Type *Part : Whole->isStructTy() ? Whole->subtypes() : ArrayRef(Whole))
    Parts.push_back(PoisonValue::get(Part));

  auto *Vector = dyn_cast<FixedVectorType>(Operands[0]->getType());
  for (unsigned Lane = 0; Lane < (Vector ? Vector->getNumElements() : 1); ++Lane) {
    SmallVector<Value *> Inputs;
    for (Value *Operand : Operands)
      Inputs.push_back(Operand->getType()->isVectorTy() ? B.CreateExtractElement(Operand, Lane)
                                                        : Operand);
    const SmallVector<Value *> Results = emitCall(B, Math, Inputs);
    for (auto [Part, Result] : zip_equal(Parts, Results)) {
      Value *Scalar = convert(B, Result, Part->getType()->getScalarType());
      Part = Vector ? B.CreateInsertElement(Part, Scalar, Lane) : Scalar;
    }
  }

  Value *Replacement = Parts[0];
  if (Whole->isStructTy()) {
    Replacement = PoisonValue::get(Whole);
    for (auto [Index, Part] : enumerate(Parts))
      Replacement = B.CreateInsertValue(Replacement, Part, Index);
  }
  Operation.replaceAllUsesWith(Replacement);
  Operation.eraseFromParent();
}

void replaceWithIntrinsic(Function &Declaration, MathFunction Math) {
  Function *Target = llvm::Intrinsic::getOrInsertDeclaration(
      Declaration.getParent(), llvm::Intrinsic::lookupIntrinsicID("llvm." + Math.Row->LlvmName),
      {Declaration.getReturnType()});
  for (CallInst *Call : directCalls(Declaration)) {
    Call->setCalledFunction(Target);
    Call->setAttributes({});
  }
  if (Declaration.use_empty())
    return Declaration.eraseFromParent();

  IRBuilder<> B(BasicBlock::Create(Declaration.getContext(), "", &Declaration));
  const SmallVector<Value *> Arguments(make_pointer_range(Declaration.args()));
  B.CreateRet(B.CreateCall(Target, Arguments));
  Declaration.setLinkage(GlobalValue::InternalLinkage);
  Declaration.setName("kcc_" + Math.cName());
}

void redirect(Function &Declaration, const Twine &Symbol) {
  // In CUDA mode every call is convergent, which would keep it out of vectorised loops.
  for (CallInst *Call : directCalls(Declaration))
    Call->setAttributes(Call->getAttributes().removeFnAttributes(Call->getContext()));
  Function *Existing = Declaration.getParent()->getFunction(Symbol.str());
  if (!Existing)
    return Declaration.setName(Symbol);
  if (Existing == &Declaration)
    return;
  Declaration.replaceAllUsesWith(Existing);
  Declaration.eraseFromParent();
}

void redirectApproximateCalls(Function &Declaration, const Twine &Symbol) {
  for (CallInst *Call : directCalls(Declaration))
    if (Call->hasApproxFunc())
      Call->setCalledFunction(Declaration.getParent()->getOrInsertFunction(
          Symbol.str(), Declaration.getFunctionType()));
}

void markPure(Function &Declaration) {
  LLVMContext &Context = Declaration.getContext();
  AttrBuilder Pure(Context);
  for (auto Kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
                    Attribute::NoFree, Attribute::NoCallback})
    Pure.addAttribute(Kind);
  if (any_of(Declaration.args(), [](Argument &A) { return A.getType()->isPointerTy(); }))
    Pure.addMemoryAttr(MemoryEffects::argMemOnly(ModRefInfo::Mod));
  else // The vectoriser widens a call under a condition only if it is speculatable.
    Pure.addMemoryAttr(MemoryEffects::none()).addAttribute(Attribute::Speculatable);
  Declaration.setDSOLocal(false);
  Declaration.setAttributes(AttributeList::get(Context, AttributeList::FunctionIndex, Pure));
  for (CallInst *Call : directCalls(Declaration))
    Call->setAttributes({});
}

} // namespace kcc::detail
