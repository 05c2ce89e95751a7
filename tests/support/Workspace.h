// A temporary folder in which a test writes files and runs commands.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

namespace kcc::test {

struct CommandResult {
  /// The exit status, or 128 plus the signal that ended the command.
  int Status = 0;
  std::string Out;
  std::string Err;

  bool succeeded() const { return Status == 0; }
};

/// For failure messages: EXPECT_TRUE(Result.succeeded()) << Result.
std::ostream &operator<<(std::ostream &Stream, const CommandResult &Result);

/// \p Word as one word of a shell command.
std::string shellQuote(std::string_view Word);

/// Starts empty and is removed with all its contents. Names are relative to it.
class Workspace {
public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  const std::filesystem::path &path() const { return Folder; }

  /// Creates the folders above the file too. Returns its full path.
  std::string write(const std::filesystem::path &Name, std::string_view Contents) const;
  /// Throws if there is no such file.
  std::string read(const std::filesystem::path &Name) const;
  bool exists(const std::filesystem::path &Name) const;

  /// Runs \p Command with /bin/sh in this folder, with an empty standard input.
  CommandResult run(const std::string &Command) const;

private:
  /// Holds Folder and, out of the commands' sight, their captured output.
  std::filesystem::path Root;
  std::filesystem::path Folder;
};

} // namespace kcc::test
