// A new folder in $TMPDIR or /tmp, which is removed with all its contents.
#pragma once

#include "driver/Failure.h"

#include <cstdlib>
#include <filesystem>

namespace kcc::detail {

class TemporaryFolder {
public:
  /// Does not throw if the folder cannot be made, since many compiles need none.
  TemporaryFolder() {
    const char *Chosen = std::getenv("TMPDIR");
    Parent = Chosen && *Chosen ? Chosen : "/tmp";
    std::error_code Ignored;
    std::string Pattern = std::filesystem::absolute(Parent, Ignored) / "kcc-XXXXXX";
    if (mkdtemp(Pattern.data()))
      Path = Pattern;
    else
      Problem = errno;
  }
  ~TemporaryFolder() {
    if (std::error_code Ignored; exists())
      std::filesystem::remove_all(Path, Ignored);
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  bool exists() const { return !Path.empty(); }
  void require() const {
    if (!exists())
      throw systemFailure("cannot create a folder in " + Parent.string(), Problem);
  }
  const std::filesystem::path &path() const { return Path; }
  /// Leaves the folder to the user.
  void keep() { Path.clear(); }

private:
  std::filesystem::path Parent, Path;
  int Problem = 0;
};

} // namespace kcc::detail
