#include "plugins/Stages.h"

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

using namespace clang;
using llvm::Error;

namespace kcc::detail {
namespace {

/// One file's way through the stages. Each stage reads what the earlier ones left here.
class Build {
public:
  explicit Build(const HostCompile &Host)
      : Host(Host), Opts(Host.Opts), Diags(Host.Compiler.getDiagnostics()),
        Reached(Host.Compiler.getASTContext(), Host.Kernels) {}

  void run() {
    using Stage = Error (Build::*)();
    constexpr Stage Stages[] = {
        &Build::describe,    // AST: what the kernels reach, the checks, the parameters.
        &Build::rewrite,     // C++ to CUDA source.
        &Build::compile,     // Clang's CUDA mode, to device IR.
        &Build::lower,       // The IR work that all devices share.
        &Build::analyse,     // What the IR shows: access, races, shared memory, failures.
        &Build::buildForGpu, // PTX, and cubins.
        &Build::buildForCpu, // The same IR, retargeted to x86 and vectorised.
        &Build::deliver,     // The report, and the images into the host's object.
    };
    for (const Stage Next : Stages) {
      show((this->*Next)());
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
    Program.IR = compileCuda(Host.Compiler, CudaArguments, Cuda, Context,
                             [&](const ASTContext &Device) { compareLayouts(Reached, Device); });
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
    simplify(*Program.IR);
    return Error::success();
  }

  Error analyse() {
    for (const SerialStore &Store : findSerialStores(Program))
      Reached.report(Reached.code()[Store.KernelIndex], locationOf(Store.Place), Check::SerialStore,
                     [&](auto &Message) { Message << Store.Through; });
    describeAccess(Program);
    layOutSharedMemory(Program);
    foldFixedBlocks(Program);
    lowerFailures(Program);
    describeNeeds(Program, Opts);
    return checkDefinitions(Program);
  }

  Error buildForGpu() {
    const Toolkit Tools = findToolkit();
    std::unique_ptr<llvm::Module> Gpu;
    if (Error E = lowerForGpu(Program, Opts, Tools).moveInto(Gpu))
      return E;
    if (Opts.Emit == EmitStage::Llvm)
      return emit(EmitStage::Llvm, [&](raw_ostream &Out) { Out << *Gpu; });
    Compiled.PtxArch = Opts.ptxArch();
    if (Error E = emitPtx(*Gpu, Opts).moveInto(Compiled.Ptx))
      return E;
    if (Opts.Emit == EmitStage::Ptx)
      return emit(EmitStage::Ptx, [&](raw_ostream &Out) { Out << Compiled.Ptx; });
    return assembleAll(Tools);
  }

  Error assembleAll(const Toolkit &Tools) {
    if (Tools.Ptxas.empty())
      return Opts.Emit ? llvm::createStringError("--emit=cubin needs the CUDA toolkit's ptxas; "
                                                 "put it on PATH or set KCC_CUDA_PATH")
                       : Error::success();
    for (const unsigned Arch : Opts.GpuArchs)
      if (Error E =
              assemble(Tools.Ptxas, Compiled.Ptx, Arch).moveInto(Compiled.Cubins.emplace_back()))
        return E;
    if (!Compiled.Cubins.empty())
      Oldest = Compiled.Cubins.front();
    else if (Opts.Emit || Opts.Report)
      if (Error E = assemble(Tools.Ptxas, Compiled.Ptx, Compiled.PtxArch).moveInto(Oldest))
        return E;
    return emit(EmitStage::Cubin, [&](raw_ostream &Out) { Out << Oldest.Bytes; });
  }

  Error buildForCpu() {
    const HostTarget Target{Host.Compiler.getTarget().getTriple(),
                            Host.Compiler.getCodeGenOpts().getDebugInfo() >=
                                llvm::codegenoptions::DebugLineTablesOnly};
    return lowerForCpu(Program, Opts, Target).moveInto(Compiled.Cpu);
  }

  Error deliver() {
    const SourceManager &Sources = Host.Compiler.getSourceManager();
    Compiled.SourceFile =
        Sources.getBufferName(Sources.getLocForStartOfFile(Sources.getMainFileID()));
    Compiled.Kernels = std::move(Program.Kernels);
    if (Opts.Report)
      writeReport(llvm::outs(), *Opts.Report, Compiled, Oldest);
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

  SourceLocation locationOf(const SourcePlace &Place) const {
    return locate(Host.Compiler.getSourceManager(), Place.File, Place.Line);
  }

  void show(Error Failure) {
    llvm::handleAllErrors(
        std::move(Failure),
        [&](const PlacedError &E) { reportError(Diags, E.Message, locationOf(E.Place)); },
        [&](const llvm::ErrorInfoBase &E) { reportError(Diags, E.message()); });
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
  Images Compiled;
  Cubin Oldest; ///< For the oldest architecture; empty if nothing needed it.
};

} // namespace

void compileKernels(const HostCompile &Host) { Build(Host).run(); }

} // namespace kcc::detail
