#include "driver/HiddenInputs.h"

#include "config/ConfigFile.h"
#include "config/Toolkit.h"

#include <fstream>
#include <set>
#include <sstream>

namespace kcc::detail {
namespace {

namespace fs = std::filesystem;

std::set<std::string> configFiles(const CommandLine &Line, const Options &Given) {
  std::set<std::string> Files;
  for (const Input &Source : Line.Inputs) {
    if (Source.Lang != Input::Language::Cxx)
      continue;
    std::string File = Given.ConfigFile.empty() ? findConfigFile(Source.Path) : Given.ConfigFile;
    // Reading a pipe here would leave nothing for the plugin.
    if (std::error_code Error; fs::is_regular_file(File, Error))
      Files.insert(File);
  }
  return Files;
}

/// Size and time, as ccache tells compilers apart. A missing file has fixed values.
void describeTool(const fs::path &Path, std::ostream &Out) {
  std::error_code Error;
  Out << fs::file_size(Path, Error) << ' '
      << fs::last_write_time(Path, Error).time_since_epoch().count() << '\n';
}

} // namespace

Words dependencyFlags(const CommandLine &Line, const Options &Given, const Installation &Kcc) {
  std::set<std::string> Files = configFiles(Line, Given);
  if (Line.ListsSystemDependencies)
    Files.insert(Kcc.plugin());
  Words Flags;
  for (const std::string &File : Files)
    Flags.insert(Flags.end(), {"-Xclang", "-fdepfile-entry=" + File});
  return Flags;
}

Words fingerprintFlags(const CommandLine &Line, const Options &Given, const Installation &Kcc) {
  std::ostringstream State;
  const Toolkit Cuda = findToolkit();
  for (const fs::path &Tool :
       {Kcc.plugin(), Kcc.Clang, fs::path(Cuda.Ptxas), fs::path(Cuda.Libdevice)})
    describeTool(Tool, State);
  for (const std::string &File : configFiles(Line, Given)) {
    std::ostringstream Text;
    Text << std::ifstream(File, std::ios::binary).rdbuf();
    // The place counts too, since a cache also stores the dependency file.
    std::error_code Error;
    State << fs::proximate(File, Error) << '\n' << Text.view() << '\n';
  }
  const std::string Digest = std::to_string(std::hash<std::string_view>()(State.view()));
  return {"-DKCC_DETAIL_FINGERPRINT=\"/kcc-fingerprint/" + Digest + "\"", "-Xclang", "-include",
          "-Xclang", Kcc.fingerprintHeader()};
}

} // namespace kcc::detail
