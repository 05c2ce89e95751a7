// Prints the intrinsic table, for `kcc intrinsics` and docs/numerics.md.
#include "config/IntrinsicNames.h"
#include "config/Intrinsics.h"

#include <algorithm>
#include <span>
#include <sstream>

namespace kcc::detail {
namespace {

using Line = std::vector<std::string>;

std::string describe(MathProvider Provider) {
  return std::string(MathProviderNames.at(static_cast<size_t>(Provider)));
}

std::string describe(ErrorBound Bound, bool Absolute) {
  if (Bound.Float == 0 && Bound.Double == 0)
    return "exact";
  return std::to_string(Bound.Float) + ", " + std::to_string(Bound.Double) +
         (Absolute ? " abs" : "");
}

std::string describe(FastVersion Fast) {
  std::ostringstream Text;
  Text << Fast.Ulp << " abs to " << Fast.Limit;
  return Text.str();
}

Line describe(const Intrinsic &I) {
  Line Cells{"`" + I.Name + "`", "`" + I.Type + "`",
             std::string(IntrinsicKindNames.at(static_cast<size_t>(I.Kind)))};
  if (I.Cpu == MathProvider::Header)
    return Cells;
  Cells.insert(Cells.end(),
               {describe(I.Cpu), describe(I.Gpu), describe(I.Uniform),
                describe(I.NativeUlp, I.Absolute),
                I.existsIn(MathProfile::Uniform) ? describe(I.UniformUlp, I.Absolute) : "",
                I.Fast ? describe(*I.Fast) : ""});
  return Cells;
}

/// Leaves out the columns that no row of the group fills.
std::string formatGroup(std::span<const Intrinsic> Rows) {
  const Line Heading{"Name",    "Type",       "Kind",        "CPU",     "GPU",
                     "Uniform", "Native ulp", "Uniform ulp", "Fast ulp"};
  std::vector<Line> Lines{Heading};
  std::vector<size_t> Widths(Heading.size());
  for (const Intrinsic &I : Rows) {
    Line &Cells = Lines.emplace_back(describe(I));
    Cells.resize(Heading.size());
    for (size_t C = 0; C < Cells.size(); ++C)
      if (!Cells[C].empty())
        Widths[C] = std::max({Widths[C], Cells[C].size(), Heading[C].size()});
  }
  Line Rule;
  for (size_t Width : Widths)
    Rule.emplace_back(Width, '-');
  Lines.insert(Lines.begin() + 1, Rule);

  std::string Text = "### " + Rows.front().Group + "\n\n";
  for (const Line &Cells : Lines) {
    for (size_t C = 0; C < Cells.size(); ++C)
      if (Widths[C] != 0)
        Text += "| " + Cells[C] + std::string(Widths[C] - Cells[C].size() + 1, ' ');
    Text += "|\n";
  }
  return Text;
}

} // namespace

std::string formatIntrinsicTable() {
  const std::vector<Intrinsic> &Table = intrinsics();
  std::string Text;
  for (auto First = Table.begin(); First != Table.end();) {
    auto Last = std::find_if(First, Table.end(),
                             [&](const Intrinsic &I) { return I.Group != First->Group; });
    Text += (Text.empty() ? "" : "\n") + formatGroup({First, Last});
    First = Last;
  }
  return Text;
}

} // namespace kcc::detail
