// The addresses of the elements of a span or view argument, as ScalarEvolution writes them.
#pragma once

#include "passes/support/Optimiser.h"
#include "runtime/abi/descriptor.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>

#include <map>

namespace kcc::detail {

/// Each word of the argument block is one symbol, however often the kernel loads it.
class ElementFormulas {
public:
  explicit ElementFormulas(llvm::Function &Thread);
  ElementFormulas(const ElementFormulas &) = delete;
  ElementFormulas &operator=(const ElementFormulas &) = delete;
  ~ElementFormulas();

  const llvm::SCEV *of(llvm::Value *V);
  /// Null if the kernel never loads it. An axis beyond the argument's has extent 1.
  const llvm::SCEV *extentOf(const abi::memory_argument &Argument, unsigned Axis);
  /// Null if the kernel does not load all that this needs. The indices are i64.
  const llvm::SCEV *elementOf(const abi::memory_argument &Argument,
                              llvm::ArrayRef<llvm::Value *> Indices);
  /// How many bytes \p Address lies after \p Element, if that is a constant.
  std::optional<uint64_t> offsetIn(const llvm::SCEV *Element, llvm::Value *Address);

  const llvm::DominatorTree &dominators() {
    return Opt.functionAnalyses().getResult<llvm::DominatorTreeAnalysis>(Thread);
  }

private:
  const llvm::SCEV *wordAt(uint64_t Offset, llvm::Type *Kind);

  llvm::Function &Thread;
  llvm::Type *Word;
  std::map<std::pair<int64_t, llvm::Type *>, llvm::Instruction *> Symbols;
  Optimiser Opt;
  llvm::ScalarEvolution &Evolution;
  llvm::ValueToSCEVMapTy Renaming;
};

} // namespace kcc::detail
