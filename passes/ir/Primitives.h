// Finds, declares and calls the primitives.
#pragma once

#include "passes/ir/PrimitiveTable.h"

#include <llvm/IR/IRBuilder.h>

namespace kcc::detail {

inline constexpr uint32_t WarpSize = 32;

/// The primitive that \p V is, or calls directly.
std::optional<Primitive> primitiveOf(const llvm::Value &V);

inline bool isWait(const llvm::Function *F) { return F && has(primitiveOf(*F), trait::Waits); }

/// Null if the module neither declares nor defines it.
llvm::Function *findPrimitive(const llvm::Module &M, Primitive P);
llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Module &M, Primitive P);
void eraseCallsOf(llvm::Module &M, Primitive P);

llvm::FunctionType *typeOf(Primitive P, llvm::LLVMContext &Context);

/// Tells LLVM what the traits say.
void applyTraits(llvm::Function &Declaration, Primitive P);

llvm::CallInst *callPrimitive(llvm::IRBuilderBase &B, Primitive P,
                              llvm::ArrayRef<llvm::Value *> Arguments = {});

/// The operand of a call of Primitive::Shared.
unsigned sharedNumberOf(const llvm::CallInst &Query);

/// Adds a failure at \p B's position and line, and leaves \p B after it. \p Format is as for
/// Primitive::Failure.
void failIf(llvm::IRBuilderBase &B, llvm::Value *Condition, const llvm::Twine &Format,
            llvm::Value *First, llvm::Value *Second);

struct FailureMessage {
  std::string Format;
  llvm::Value *Text = nullptr;
  llvm::SmallVector<llvm::Value *, 2> Numbers = {};
};

/// Ends the block at \p Cut with a failure that lies at \p Where.
void failAt(llvm::Instruction &Cut, const llvm::DebugLoc &Where, FailureMessage Message);

} // namespace kcc::detail
