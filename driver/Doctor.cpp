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
    printRow(Out, "", "A plugin loads only into the Clang it was built for; reinstall kcc");
  }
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
