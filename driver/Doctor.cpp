#include "driver/Doctor.h"

#include "config/Toolkit.h"
#include "driver/Process.h"

#include <kcc/detail/diagnose.hpp>

#include <iomanip>

namespace kcc::detail {
namespace {

void printRow(std::ostream &Out, std::string_view Label, const std::string &Text) {
  Out << std::left << std::setw(11) << Label << Text << '\n';
}

std::string firstLine(const std::string &Text) { return Text.substr(0, Text.find('\n')); }

/// LLVM keeps its binary interface from one patch release to the next, and no further.
bool fitsPlugin(std::string_view Version) {
  constexpr std::string_view BuiltFor = KCC_CLANG_VERSION;
  return Version.starts_with(BuiltFor.substr(0, BuiltFor.rfind('.') + 1));
}

/// A user of -fplugin is likely to reach for this one.
void describeClangOnPath(const Installation &Kcc, std::ostream &Out) {
  CapturedRun Version = runAndCapture({"/usr/bin/env", "clang++", "-dumpversion"});
  if (!Version.Succeeded || fitsPlugin(Version.Output))
    return;
  printRow(Out, "Note:",
           "the clang++ on PATH is version " + firstLine(Version.Output) +
               ", and the plugin was built for " KCC_CLANG_VERSION);
  printRow(Out, "",
           "That Clang would crash or ignore [[kernel]]; give -fplugin to " + Kcc.Clang.string());
}

bool describeClang(const Installation &Kcc, std::ostream &Out) {
  CapturedRun Version = runAndCapture({Kcc.Clang, "--version"});
  printRow(Out, "Clang:", Kcc.Clang.string() + " (" + firstLine(Version.Output) + ")");
  if (!Version.Succeeded)
    printRow(Out, "", "kcc needs Clang 22 there; on Debian, install clang-22");
  return Version.Succeeded;
}

bool describePlugin(const Installation &Kcc, std::ostream &Out) {
  const std::string Plugin = Kcc.plugin();
  CapturedRun Load = runAndCapture(
      {Kcc.Clang, "-std=c++20", "-fplugin=" + Plugin, "-fsyntax-only", "-xc++", "/dev/null"});
  printRow(Out, "Plugin:", Plugin + (Load.Succeeded ? " (loads)" : " (does not load)"));
  if (!Load.Succeeded) {
    printRow(Out, "", firstLine(Load.Output));
    printRow(Out, "",
             "It loads only into the Clang it was built for, " KCC_CLANG_VERSION "; reinstall kcc");
  }
  describeClangOnPath(Kcc, Out);
  return Load.Succeeded;
}

bool describeFile(std::string_view Label, const std::filesystem::path &Path, std::ostream &Out) {
  std::error_code Error;
  bool Exists = std::filesystem::exists(Path, Error);
  printRow(Out, Label, Path.string() + (Exists ? "" : " (missing; reinstall kcc)"));
  return Exists;
}

void describeToolkit(std::ostream &Out) {
  auto PrintPart = [&](std::string_view Label, const std::string &Path, const char *Without) {
    printRow(Out, Label,
             Path.empty() ? std::string("not found (optional: ") + Without + ")" : Path);
  };
  Toolkit Cuda = findToolkit();
  PrintPart("ptxas:", Cuda.Ptxas, "the GPU's driver compiles the PTX instead");
  PrintPart("libdevice:", Cuda.Libdevice, "kcc's own math library is used instead");
}

} // namespace

bool describeInstallation(const Installation &Kcc, std::ostream &Out) {
  printRow(Out, "kcc:", KCC_VERSION " in " + Kcc.Prefix.string());
  bool Works = describeClang(Kcc, Out) && describePlugin(Kcc, Out);
  Works &= describeFile("Header:", Kcc.includeFolder() / "kcc/kcc.hpp", Out);
  Works &= describeFile("Runtime:", Kcc.runtime(), Out);
  describeToolkit(Out);
  // Flushed first, since a broken GPU driver can take the process down.
  Out << '\n' << std::flush << describe_devices();
  return Works;
}

} // namespace kcc::detail
