// Reads the intrinsic table.
#include "config/Intrinsics.h"

#include "config/IntrinsicNames.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <span>

#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

extern "C" const char KccIntrinsicTableBegin[];

namespace kcc::detail {
namespace {

constexpr std::array<std::string_view, 12> Columns{"name",    "float", "type",     "kind",
                                                   "cpu",     "gpu",   "uniform",  "llvm",
                                                   "guarded", "ulp",   "absolute", "fast"};

/// Reads one row, and remembers the first thing that is wrong with it.
class RowReader {
public:
  RowReader(const toml::table &Group, const toml::table &Row) : Group(Group), Row(Row) {}

  Intrinsic read() {
    rejectUnknownKeys(Row, Columns);
    rejectUnknownKeys(Group, Columns, {"title", "rows"});
    if (const toml::table *Bounds = cell("ulp").as_table())
      rejectUnknownKeys(*Bounds, {}, {"native", "uniform"});
    Intrinsic I;
    I.Group = required<std::string>(Group["title"], "title");
    I.Name = required<std::string>(cell("name"), "name");
    I.LlvmName = optional("llvm", I.Name);
    I.Type = required<std::string>(cell("type"), "type");
    splitSignature(I);
    if (I.Type.find_first_of("TC") != std::string::npos)
      I.FloatName = optional("float", I.Name + "f");
    I.Kind = choice<IntrinsicKind>("kind", IntrinsicKindNames);
    I.Cpu = choice<MathProvider>("cpu", MathProviderNames);
    I.Gpu = choice<MathProvider>("gpu", MathProviderNames);
    I.Uniform = choice<MathProvider>("uniform", MathProviderNames);
    I.Guarded = optional("guarded", false);
    I.NativeUlp = bound("native");
    I.UniformUlp = bound("uniform");
    I.Absolute = optional("absolute", false);
    if (Cell Fast = cell("fast"))
      I.Fast = {required<unsigned>(Fast["ulp"], "fast"), required<double>(Fast["limit"], "fast")};
    return I;
  }

  void fail(const std::string &Message) {
    if (Problem.empty())
      Problem = "line " + std::to_string(Row.source().begin.line) + ": " + Message;
  }

  const std::string &problem() const { return Problem; }

private:
  using Cell = toml::node_view<const toml::node>;

  Cell cell(std::string_view Key) const { return Row.contains(Key) ? Row[Key] : Group[Key]; }

  void failOn(std::string_view Key) { fail("'" + std::string(Key) + "' is missing or invalid"); }

  template <class T> T required(Cell Value, std::string_view Key) {
    if (std::optional<T> Result = Value.value<T>())
      return *Result;
    failOn(Key);
    return {};
  }

  template <class T> T optional(std::string_view Key, const T &Default) {
    return cell(Key) ? required<T>(cell(Key), Key) : Default;
  }

  template <class Enum> Enum choice(std::string_view Key, const auto &Names) {
    auto Found = std::ranges::find(Names, required<std::string>(cell(Key), Key));
    if (Found != Names.end())
      return static_cast<Enum>(Found - Names.begin());
    failOn(Key);
    return {};
  }

  ErrorBound bound(std::string_view Profile) {
    Cell Pair = cell("ulp")[Profile];
    if (!Pair)
      return {};
    return {required<unsigned>(Pair[0], "ulp"), required<unsigned>(Pair[1], "ulp")};
  }

  void rejectUnknownKeys(const toml::table &Table, std::span<const std::string_view> Known,
                         const std::set<std::string_view> &Extra = {}) {
    for (const auto &Entry : Table) {
      std::string_view Key = Entry.first.str();
      if (std::ranges::find(Known, Key) == Known.end() && !Extra.contains(Key))
        fail("unknown key '" + std::string(Key) + "'");
    }
  }

  void splitSignature(Intrinsic &I) {
    size_t Open = I.Type.find('(');
    if (Open == std::string::npos || !I.Type.ends_with(')'))
      return failOn("type");
    I.Result = I.Type.substr(0, Open);
    for (size_t Start = Open + 1; Start + 1 < I.Type.size();) {
      size_t End = I.Type.find_first_of(",)", Start);
      I.Parameters.push_back(I.Type.substr(Start, End - Start));
      Start = I.Type.find_first_not_of(' ', End + 1);
      if (Start == std::string::npos)
        break;
    }
  }

  const toml::table &Group;
  const toml::table &Row;
  std::string Problem;
};

std::map<std::string, const Intrinsic *, std::less<>> indexByCName() {
  std::map<std::string, const Intrinsic *, std::less<>> Index;
  for (const Intrinsic &I : intrinsics()) {
    if (I.Cpu == MathProvider::Header)
      continue;
    Index[I.Name] = &I;
    if (I.FloatName.empty())
      continue;
    Index[I.FloatName] = &I;
    // The long double name has an l where the float name has an extra f.
    if (I.FloatName.size() > I.Name.size()) {
      std::string LongName = I.FloatName;
      LongName[LongName.rfind('f')] = 'l';
      Index[LongName] = &I;
    }
  }
  return Index;
}

} // namespace

std::variant<std::vector<Intrinsic>, std::string> parseIntrinsics(std::string_view Toml) {
  const toml::parse_result Parsed = toml::parse(Toml);
  if (!Parsed)
    return "line " + std::to_string(Parsed.error().source().begin.line) + ": " +
           std::string(Parsed.error().description());
  const toml::node_view Groups = Parsed.table()["group"];
  if (!Groups.is_array_of_tables())
    return "no [[group]]";

  std::vector<Intrinsic> Table;
  std::set<std::string> Names;
  for (const toml::node &Node : *Groups.as_array()) {
    const toml::table &Group = *Node.as_table();
    if (!Group["rows"].is_array_of_tables())
      return "line " + std::to_string(Group.source().begin.line) + ": a group has no rows";
    for (const toml::node &Row : *Group["rows"].as_array()) {
      RowReader Reader(Group, *Row.as_table());
      Table.push_back(Reader.read());
      if (!Names.insert(Table.back().Name).second)
        Reader.fail("a second row for '" + Table.back().Name + "'");
      if (!Reader.problem().empty())
        return Reader.problem();
    }
  }
  return Table;
}

const std::vector<Intrinsic> &intrinsics() {
  static const std::vector<Intrinsic> Table = [] {
    auto Parsed = parseIntrinsics(KccIntrinsicTableBegin);
    if (const auto *Problem = std::get_if<std::string>(&Parsed)) {
      std::fprintf(stderr, "kcc: bug in intrinsics.toml, please report it: %s\n", Problem->c_str());
      std::abort();
    }
    return std::get<std::vector<Intrinsic>>(std::move(Parsed));
  }();
  return Table;
}

const Intrinsic *findMathFunction(std::string_view CName) {
  static const auto Index = indexByCName();
  auto Found = Index.find(CName);
  return Found == Index.end() ? nullptr : Found->second;
}

} // namespace kcc::detail
