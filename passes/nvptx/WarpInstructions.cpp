#include "passes/nvptx/WarpInstructions.h"

#include "passes/ir/CombineFlags.h"
#include "passes/ir/Primitives.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace kcc::detail {

/// 0 if there is none.
static unsigned instructionFor(Function &Operator) {
  const auto *Return = dyn_cast<ReturnInst>(Operator.getEntryBlock().getTerminator());
  Value *Result = Return ? Return->getReturnValue() : Operator.getArg(0);
  const auto A = m_Specific(Operator.getArg(0)), B = m_Specific(Operator.getArg(1));
  const bool Matches[] = {match(Result, m_c_Add(A, B)),  match(Result, m_c_SMin(A, B)),
                          match(Result, m_c_SMax(A, B)), match(Result, m_c_UMin(A, B)),
                          match(Result, m_c_UMax(A, B)), match(Result, m_c_And(A, B)),
                          match(Result, m_c_Or(A, B)),   match(Result, m_c_Xor(A, B))};
  const bool *Found = find(Matches, true);
  return Found == std::end(Matches) ? 0 : combine::Add + (Found - Matches);
}

void useWarpInstructions(Module &M) {
  constexpr unsigned OperatorOperand = 1, FlagsOperand = 2;
  for (const Primitive Kind : {Primitive::CombineWarp32, Primitive::CombineBlock32})
    for (CallInst *Call : callsOf(M, Kind))
      if (auto *Operator = dyn_cast<Function>(Call->getArgOperand(OperatorOperand)))
        if (uint64_t Flags = 0; match(Call->getArgOperand(FlagsOperand), m_ConstantInt(Flags)) &&
                                !(Flags & combine::Scans))
          Call->setArgOperand(
              FlagsOperand,
              ConstantInt::get(Call->getType(),
                               Flags + combine::FirstInstruction * instructionFor(*Operator)));
}

} // namespace kcc::detail
