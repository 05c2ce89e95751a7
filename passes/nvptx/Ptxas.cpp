#include "passes/nvptx/Ptxas.h"

#include "passes/nvptx/Architecture.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace kcc::detail {
namespace {

/// Removed when it goes out of scope, and when the compiler is interrupted.
class ScratchFile {
public:
  explicit ScratchFile(StringRef Suffix) {
    Failure = sys::fs::createTemporaryFile("kcc", Suffix, Path);
    if (!Failure)
      sys::RemoveFileOnSignal(Path);
  }
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile() {
    if (!Failure && !sys::fs::remove(Path))
      sys::DontRemoveFileOnSignal(Path);
  }

  std::string read() const {
    const auto Buffer = MemoryBuffer::getFile(Path);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }

  SmallString<128> Path;
  std::error_code Failure;
};

StringMap<EntryResources> parseResources(StringRef Log) {
  const Regex Spills("([0-9]+) bytes spill stores"), Registers("Used ([0-9]+) registers"),
      Entry("Compiling entry function '([^']+)'");
  StringMap<EntryResources> Entries;
  StringRef Current;
  for (const StringRef Line : split(Log, '\n')) {
    SmallVector<StringRef> Match;
    unsigned Number = 0;
    if (Entry.match(Line, &Match))
      Current = Match[1];
    else if (Spills.match(Line, &Match) && to_integer(Match[1], Number))
      Entries[Current].SpillBytes += Number;
    else if (Registers.match(Line, &Match) && to_integer(Match[1], Number))
      Entries[Current].Registers = Number;
  }
  return Entries;
}

} // namespace

Expected<Cubin> assemble(StringRef Ptxas, StringRef Ptx, unsigned Arch) {
  const ScratchFile Input("ptx"), Output("cubin"), Log("log");
  for (const ScratchFile *File : {&Input, &Output, &Log})
    if (File->Failure)
      return createStringError("cannot create a temporary file: " + File->Failure.message());
  if (const std::error_code Failure = sys::writeFileWithEncoding(Input.Path, Ptx))
    return createFileError(Input.Path, Failure);

  std::string Trouble;
  const std::string Target = gpuName(Arch);
  if (sys::ExecuteAndWait(Ptxas, {Ptxas, "-v", "-arch", Target, Input.Path, "-o", Output.Path},
                          std::nullopt, {StringRef(), Log.Path.str(), Log.Path.str()}, 0, 0,
                          &Trouble) != 0)
    return createStringError(Ptxas + " could not make code for " + Target + ": " + Trouble +
                             StringRef(Log.read()).trim());
  return Cubin{Arch, Output.read(), parseResources(Log.read())};
}

} // namespace kcc::detail
