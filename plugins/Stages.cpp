#include "plugins/Stages.h"

#include "frontend/Constants.h"
#include "frontend/Frontend.h"
#include "frontend/Identity.h"
#include "frontend/Layouts.h"
#include "passes/device/Passes.h"
#include "passes/math/Math.h"
#include "passes/nvptx/Gpu.h"
#include "passes/rewrite/CudaCommand.h"
#include "passes/rewrite/CudaCompile.h"
#include "passes/rewrite/Rewrite.h"
#include "plugins/Embed.h"
#include "plugins/Report.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/TimeProfiler.h>

using namespace clang;
using llvm::Error;

namespace kcc::detail {
namespace {

/// LLVM's own handler would end the process, and leave the output file behind.
void forwardError(const llvm::DiagnosticInfo *Info, void *Diags) {
  if (Info->getSeverity() != llvm::DS_Error)
    return;
  std::string Message = "cannot generate device code: ";
  llvm::raw_string_ostream Out(Message);
  llvm::DiagnosticPrinterRawOStream Printer(Out);
  Info->print(Printer);
  reportError(*static_cast<DiagnosticsEngine *>(Diags), StringRef(Message).trim());
}

/// One file's way through the stages. Each stage reads what the earlier ones left here.
class Build {
public:
  explicit Build(const HostCompile &Host)
      : Host(Host), Opts(Host.Opts), Diags(Host.Compiler.getDiagnostics()),
        Reached(Host.Compiler.getASTContext(), Host.Kernels) {
    Context.setDiagnosticHandlerCallBack(forwardError, &Diags);
  }

  void run() {
    // clang-format off
    constexpr std::pair<const char *, Error (Build::*)()> Stages[] = {
        {"kcc describe", &Build::describe}, // AST: what the kernels reach, checks, parameters.
        {"kcc rewrite", &Build::rewrite},   // C++ to CUDA source.
        {"kcc compile", &Build::compile},   // Clang's CUDA mode, to device IR.
        {"kcc lower", &Build::lower},       // The IR work that all devices share.
        {"kcc analyse", &Build::analyse},   // What the IR shows: races, access, needs.
        {"kcc GPU", &Build::buildForGpu},   // PTX, and cubins.
        {"kcc CPU", &Build::buildForCpu},   // The same IR for x86: thread loops, SIMD.
        {"kcc deliver", &Build::deliver},   // The report, and the images into the host's object.
    };
    // clang-format on
    for (const auto &[Name, Next] : Stages) {
      const llvm::TimeTraceScope Timer(Name);
      if (Error E = (this->*Next)())
        reportError(Diags, toString(std::move(E)));
      if (IsDone || Diags.hasErrorOccurred())
        return;
    }
  }

private:
  Error describe() {
    Program.Kernels = describeKernels(Host.Kernels, Reached, Opts);
    Program.UserFiles = userFilesOf(Reached);
    IsDone = !Host.GeneratesCode && !Opts.Emit && !Opts.Report;
    return Error::success();
  }

  Error rewrite() {
    Cuda = rewriteToCuda(Host.Kernels, Reached, Host.Record, Opts);
    if (Error E = cudaArguments(Host.Compiler, Opts).moveInto(CudaArguments))
      return E;
    return emit(EmitStage::Cuda, [&](raw_ostream &Out) {
      Out << describeCudaCommand(CudaArguments, Opts.EmitOutput) << Cuda;
    });
  }

  Error compile() {
    Program.IR =
        compileCuda(Host.Compiler, CudaArguments, Cuda, Context, [&](const ASTContext &Device) {
          compareLayouts(Reached, Device);
          compareConstants(Reached, Device);
        });
    return Error::success();
  }

  Error lower() {
    std::vector<std::string> Symbols;
    for (const Kernel &K : Host.Kernels)
      Symbols.push_back(entrySymbol(identityOf(*K.Function)));
    if (Error E = wrapEntries(Program, Symbols))
      return E;
    extractSharedVariables(Program);
    isolateKernels(Program);
    markFailures(*Program.IR);
    linkSupportLibrary(*Program.IR);
    if (Error E = lowerCommonMath(*Program.IR, Opts))
      return E;
    markWaitersConvergent(*Program.IR);
    layOutSharedMemory(Program);
    if (Host.Compiler.getCodeGenOpts().OptimizationLevel == 0 &&
        Host.Compiler.getCodeGenOpts().hasReducedDebugInfo())
      Debuggable = copyForDebugging(Program);
    simplify(*Program.IR);
    return Error::success();
  }

  Error analyse() {
    for (const SerialStore &Store : findSerialStores(Program))
      Reached.report(Reached.code()[Store.KernelIndex], locationOf(Store.Place), Check::SerialStore,
                     [&](auto &Message) { Message << Store.Through; });
    describeAccess(Program);
    foldFixedBlocks(Program);
    refuseLeftovers();
    lowerFailures(Program);
    describeNeeds(Program, Opts);
    return Error::success();
  }

  /// The front end has the better message for each that it suspected.
  void refuseLeftovers() {
    const std::vector<Leftover> Leftovers = findLeftovers(Program);
    if (Leftovers.empty() || Reached.confirmSuspects([&](const DeviceCode &, unsigned Line) {
          return llvm::any_of(Leftovers,
                              [&](const Leftover &L) { return L.InnermostLine == Line; });
        }) ||
        Reached.confirmSuspects([](const DeviceCode &, unsigned) { return true; }))
      return;
    reportError(Diags,
                "a kernel needs " + Leftovers.front().What + ", which does not exist on the device",
                locationOf(Leftovers.front().Place));
  }

  Error buildForGpu() {
    const Toolkit Tools = findToolkit();
    std::unique_ptr<llvm::Module> Gpu;
    if (Error E = lowerForGpu(Program, Opts, Tools, wantsLines()).moveInto(Gpu))
      return E;
    if (Opts.Emit == EmitStage::Llvm)
      return emit(EmitStage::Llvm, [&](raw_ostream &Out) { Out << *Gpu; });
    for (const unsigned Arch : Opts.GpuArchs.empty() ? std::vector{Opts.ptxArch()} : Opts.GpuArchs)
      if (Error E = emitPtx(*Gpu, Arch, Opts).moveInto(Compiled.Gpu.emplace_back()))
        return E;
    if (Opts.Emit == EmitStage::Ptx)
      return emit(EmitStage::Ptx, [&](raw_ostream &Out) { Out << Compiled.Gpu.front().Text; });
    return assembleAll(Tools);
  }

  Error assembleAll(const Toolkit &Tools) {
    if (Tools.Ptxas.empty())
      return Opts.Emit ? llvm::createStringError("--emit=cubin needs the CUDA toolkit's ptxas; "
                                                 "put it on PATH or set KCC_CUDA_PATH")
                       : Error::success();
    if (Opts.GpuArchs.empty() && !Opts.Emit && !Opts.Report)
      return Error::success();
    for (const Ptx &Code : Compiled.Gpu)
      if (Error E =
              assemble(Tools.Ptxas, Code.Text, Code.Arch).moveInto(Compiled.Cubins.emplace_back()))
        return E;
    Oldest = Compiled.Cubins.front();
    Compiled.Cubins.resize(Opts.GpuArchs.size()); // A report must not change the object.
    return emit(EmitStage::Cubin, [&](raw_ostream &Out) { Out << Oldest.Bytes; });
  }

  Error buildForCpu() {
    if (Debuggable) {
      std::swap(Program.IR, Debuggable);
      simplify(*Program.IR);
      // Where only the optimiser can show that a kernel is fit for the device, it stays optimised.
      if (findLeftovers(Program).empty())
        lowerFailures(Program);
      else
        std::swap(Program.IR, Debuggable);
      describeNeeds(Program, Opts);
    }
    const SanitizerSet Sanitizers = Host.Compiler.getLangOpts().Sanitize;
    if (Sanitizers.has(SanitizerKind::Address))
      Compiled.Sanitizers.push_back(llvm::Attribute::SanitizeAddress);
    if (Sanitizers.has(SanitizerKind::Memory))
      Compiled.Sanitizers.push_back(llvm::Attribute::SanitizeMemory);
    return lowerForCpu(Program, Opts, {Host.Compiler.getTarget().getTriple(), wantsLines()})
        .moveInto(Compiled.Cpu);
  }

  Error deliver() {
    const SourceManager &Sources = Host.Compiler.getSourceManager();
    Compiled.SourceFile =
        Sources.getBufferName(Sources.getLocForStartOfFile(Sources.getMainFileID()));
    Compiled.Kernels = std::move(Program.Kernels);
    if (Opts.Report)
      writeReport(llvm::outs(), *Opts.Report, Compiled, Oldest);
    // Under plain -ffp-contract=fast the host's back end would fuse the kernels' arithmetic too.
    if (LangOptions &Language = Host.Compiler.getLangOpts();
        Language.getDefaultFPContractMode() == LangOptions::FPM_Fast)
      Language.setDefaultFPContractMode(LangOptions::FPM_FastHonorPragmas);
    if (Host.GeneratesCode)
      embedAfterOptimising(Host.Compiler.getCodeGenOpts(), std::move(Compiled));
    return Error::success();
  }

  /// Writes the stage and ends the build, if it is the one that --emit names.
  Error emit(EmitStage Reached, llvm::function_ref<void(raw_ostream &)> Write) {
    if (Opts.Emit != Reached || Diags.hasErrorOccurred())
      return Error::success();
    IsDone = true;
    return llvm::writeToOutput(Opts.EmitOutput, [&](raw_ostream &Out) {
      Write(Out);
      return Error::success();
    });
  }

  bool wantsLines() const {
    return Host.Compiler.getCodeGenOpts().getDebugInfo() >=
           llvm::codegenoptions::DebugDirectivesOnly;
  }

  SourceLocation locationOf(const SourcePlace &Place) const {
    return locate(Host.Compiler.getSourceManager(), Place.File, Place.Line);
  }

  const HostCompile &Host;
  const Options &Opts;
  DiagnosticsEngine &Diags;
  bool IsDone = false;

  const Reach Reached;
  std::string Cuda;
  std::vector<std::string> CudaArguments;
  llvm::LLVMContext Context;
  DeviceProgram Program;
  std::unique_ptr<llvm::Module> Debuggable; ///< What the CPU runs under -O0 -g.
  Images Compiled;
  Cubin Oldest; ///< For the oldest architecture; empty if nothing needed it.
};

} // namespace

void compileKernels(const HostCompile &Host) { Build(Host).run(); }

} // namespace kcc::detail
