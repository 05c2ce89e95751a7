#include "passes/common/ElementFormulas.h"

#include "passes/ir/ArgumentBlock.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace kcc::detail {

ElementFormulas::ElementFormulas(Function &Thread)
    : Thread(Thread), Word(Type::getInt64Ty(Thread.getContext())),
      Evolution(Opt.functionAnalyses().getResult<ScalarEvolutionAnalysis>(Thread)) {
  IRBuilder<> B(&Thread.getEntryBlock().front());
  for (LoadInst *Load : blockLoadsOf(Thread)) {
    const int64_t Offset = blockOffsetOf(*Load).value_or(0);
    Instruction *&Symbol = Symbols[{Offset, Load->getType()}];
    if (!Symbol)
      Symbol = B.CreateLoad(Load->getType(), B.CreatePtrAdd(Thread.getArg(0), B.getInt64(Offset)));
    Renaming[Load] = Evolution.getUnknown(Symbol);
  }
}

ElementFormulas::~ElementFormulas() {
  Opt.functionAnalyses().clear();
  for (Instruction *Symbol : make_second_range(Symbols))
    RecursivelyDeleteTriviallyDeadInstructions(Symbol);
}

const SCEV *ElementFormulas::of(Value *V) {
  return SCEVParameterRewriter::rewrite(Evolution.getSCEV(V), Evolution, Renaming);
}

const SCEV *ElementFormulas::wordAt(uint64_t Offset, Type *Kind) {
  const auto Found = Symbols.find({static_cast<int64_t>(Offset), Kind});
  return Found == Symbols.end() ? nullptr : Evolution.getUnknown(Found->second);
}

const SCEV *ElementFormulas::extentOf(const abi::memory_argument &Argument, unsigned Axis) {
  if (Axis >= Argument.rank)
    return Evolution.getOne(Word);
  return Argument.kind == abi::memory_kind::fixed_span
             ? Evolution.getConstant(Word, Argument.fixed_extent)
             : wordAt(Argument.extents_offset + uint64_t{8} * Axis, Word);
}

const SCEV *ElementFormulas::elementOf(const abi::memory_argument &Argument,
                                       ArrayRef<Value *> Indices) {
  const SCEV *Address = wordAt(Argument.data_offset, PointerType::getUnqual(Thread.getContext()));
  for (const auto &[Axis, Index] : enumerate(Indices)) {
    const SCEV *Stride = Axis < Argument.rank && Argument.kind == abi::memory_kind::view
                             ? wordAt(Argument.strides_offset + 8 * Axis, Word)
                             : Evolution.getOne(Word);
    if (!Address || !Stride)
      return nullptr;
    Address = Evolution.getAddExpr(
        Address, Evolution.getMulExpr(of(Index), Stride,
                                      Evolution.getConstant(Word, Argument.element_size)));
  }
  return Address;
}

std::optional<uint64_t> ElementFormulas::offsetIn(const SCEV *Element, Value *Address) {
  const auto *Offset = dyn_cast<SCEVConstant>(Evolution.getMinusSCEV(of(Address), Element));
  return Offset ? std::optional(Offset->getAPInt().getZExtValue()) : std::nullopt;
}

} // namespace kcc::detail
