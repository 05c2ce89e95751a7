// Runs Clang's CUDA mode on the rewritten source, inside the host's compile.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace clang {
class ASTConsumer;
class ASTContext;
class CompilerInstance;
class CompilerInvocation;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace kcc::detail {

/// Null if Clang refuses the arguments.
std::shared_ptr<clang::CompilerInvocation>
parseCudaArguments(llvm::ArrayRef<std::string> Arguments);

/// Gives unoptimised NVPTX IR with line tables, or null after reporting to the host's diagnostics.
/// \p InspectAST sees the device's AST before it is freed.
std::unique_ptr<llvm::Module>
compileCuda(clang::CompilerInstance &Host, llvm::ArrayRef<std::string> Arguments,
            llvm::StringRef Source, llvm::LLVMContext &Context,
            llvm::function_ref<void(const clang::ASTContext &)> InspectAST);

/// The plugin's part in that compile: names each entry by entrySymbol, and sees to it that only
/// what the entries reach is emitted, since host code may crash the device's code generator.
std::unique_ptr<clang::ASTConsumer> createDevicePruner();

} // namespace kcc::detail
