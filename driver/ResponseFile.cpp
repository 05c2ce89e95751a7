#include "driver/ResponseFile.h"

#include "driver/Failure.h"

#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string_view>
#include <utility>

namespace kcc::detail {
namespace {

constexpr std::string_view Whitespace = " \t\r\n";
constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";
constexpr unsigned MaxNesting = 64;

Words splitIntoWords(std::string_view Text) {
  if (Text.starts_with(ByteOrderMark))
    Text.remove_prefix(ByteOrderMark.size());
  Words Result;
  bool InWord = false;
  char OpenQuote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char Letter = Text[I];
    if (!OpenQuote && Whitespace.find(Letter) != std::string_view::npos) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (Letter == '\\' && I + 1 < Text.size())
      Result.back() += Text[++I];
    else if (Letter == OpenQuote)
      OpenQuote = 0;
    else if (!OpenQuote && (Letter == '"' || Letter == '\''))
      OpenQuote = Letter;
    else
      Result.back() += Letter;
  }
  return Result;
}

std::optional<std::string> readText(const std::string &Path) {
  std::error_code Error;
  std::ifstream File(Path, std::ios::binary);
  if (!File || std::filesystem::is_directory(Path, Error))
    return std::nullopt;
  std::ostringstream Text;
  Text << File.rdbuf();
  if (Text.view().find('\0') != std::string_view::npos)
    return std::nullopt;
  return std::move(Text).str();
}

void expandInto(Words &Result, const Words &Arguments, unsigned Depth) {
  for (const std::string &Word : Arguments) {
    std::optional<std::string> Text =
        Word.starts_with('@') ? readText(Word.substr(1)) : std::nullopt;
    if (!Text)
      Result.push_back(Word);
    else if (Depth == MaxNesting)
      throw Failure("the response file '" + Word.substr(1) + "' includes itself");
    else
      expandInto(Result, splitIntoWords(*Text), Depth + 1);
  }
}

} // namespace

Words expandResponseFiles(const Words &Arguments) {
  Words Result;
  expandInto(Result, Arguments, 0);
  return Result;
}

std::string formatResponseFile(std::span<const std::string> Arguments) {
  std::string Text;
  for (const std::string &Word : Arguments) {
    Text += '"';
    for (char Letter : Word)
      Text.append(Letter == '"' || Letter == '\\' ? "\\" : "") += Letter;
    Text += "\"\n";
  }
  return Text;
}

} // namespace kcc::detail
