#include "passes/rewrite/CudaCompile.h"

#include "frontend/Diagnostics.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace kcc::detail {
namespace {

/// Shows the device compile's errors at the user's own lines, never in the generated text.
class ErrorForwarder : public DiagnosticConsumer {
public:
  explicit ErrorForwarder(CompilerInstance &Host) : Host(Host) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    SourceLocation Where;
    if (Info.getLocation().isValid()) {
      const PresumedLoc Place = Info.getSourceManager().getPresumedLoc(Info.getLocation());
      Where = locate(Host.getSourceManager(), Place.getFilename(), Place.getLine());
    }
    reportError(Host.getDiagnostics(),
                "a file with kernels is also parsed for the device, where this fails: " + Message +
                    "; move this code to a file without kernels",
                Where);
  }

private:
  CompilerInstance &Host;
};

class InspectedCodeGen : public EmitLLVMOnlyAction {
public:
  InspectedCodeGen(llvm::LLVMContext &Context, llvm::function_ref<void(const ASTContext &)> Inspect)
      : EmitLLVMOnlyAction(&Context), Inspect(Inspect) {}

  void EndSourceFileAction() override {
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred())
      Inspect(getCompilerInstance().getASTContext());
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

private:
  llvm::function_ref<void(const ASTContext &)> Inspect;
};

} // namespace

std::shared_ptr<CompilerInvocation> parseCudaArguments(ArrayRef<std::string> Arguments) {
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  DiagnosticOptions Defaults;
  const auto Diags = CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), Defaults);
  auto Invocation = std::make_shared<CompilerInvocation>();
  return CompilerInvocation::CreateFromArgs(*Invocation, Pointers, *Diags) ? Invocation : nullptr;
}

std::unique_ptr<llvm::Module> compileCuda(CompilerInstance &Host, ArrayRef<std::string> Arguments,
                                          StringRef Source, llvm::LLVMContext &Context,
                                          llvm::function_ref<void(const ASTContext &)> InspectAST) {
  const std::shared_ptr<CompilerInvocation> Invocation = parseCudaArguments(Arguments);
  if (!Invocation) {
    reportError(Host.getDiagnostics(), "Clang refuses kcc's options for the device compile");
    return nullptr;
  }
  Invocation->getFrontendOpts().Inputs = {
      FrontendInputFile(llvm::MemoryBufferRef(Source, "kcc-device.cu"), InputKind(Language::CUDA))};
  Invocation->getFrontendOpts().DisableFree = Host.getFrontendOpts().DisableFree;
  Invocation->getCodeGenOpts().VerifyModule = false;
  Invocation->getDiagnosticOpts().ShowCarets = false; // Also silences "1 error generated".

  CompilerInstance Device(Invocation);
  Device.createVirtualFileSystem(Host.getVirtualFileSystemPtr());
  Device.createDiagnostics(new ErrorForwarder(Host));
  InspectedCodeGen Action(Context, InspectAST);
  Device.ExecuteAction(Action);
  return Host.getDiagnostics().hasErrorOccurred() ? nullptr : Action.takeModule();
}

} // namespace kcc::detail
