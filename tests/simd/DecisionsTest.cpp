// Which kernels get lanes, what --report says of the others, and what the code then contains.
#include "tests/unit/Compiler.h"

namespace kcc::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Decisions : public Compiler {
protected:
  /// The report and then the assembly, for a kernel with this body.
  std::string compile(const std::string &Body, const std::string &Flags = "") const {
    writeApp("[[kernel]] void k(std::span<const int> in, std::span<float> out, int n) {" + Body +
             "}\nvoid run() { kcc::launch({.grid = 1, .block = {16, 16}}, k, {}, {}, 0); }");
    return output(kcc() + "-O1 -S --cpu-arch=x86-64-v3 --report app.cpp " + Flags +
                  " && cat app.s");
  }
};

const std::string Orbit = "for (auto i : kcc::grid(out.size())) {"
                          "  float x = in[i];"
                          "  for (int step = 0; step < n && x < 4; ++step) x = x * x + 0.3f;"
                          "  out[i] = x; }";

TEST_F(Decisions, ADivergentInnerLoopGetsLanes) {
  const std::string Result = compile(Orbit);
  EXPECT_THAT(Result, HasSubstr("x86-64-v3: vectorised, with 32 threads as lanes"));
  EXPECT_THAT(Result, testing::ContainsRegex("vfmadd...ps[^\n]*ymm"));
}

TEST_F(Decisions, OnlyALongChainGetsADoubleGang) {
  const auto Repeating = [&](const std::string &Step) {
    return compile("for (auto i : kcc::grid(out.size())) { float x = out[i];"
                   "  for (int step = 0; step < n; ++step) " +
                   Step + "out[i] = x; }");
  };
  EXPECT_THAT(Repeating("x = x * x + 0.3f;"), HasSubstr("with 32 threads as lanes"));
  EXPECT_THAT(Repeating("x += std::sqrt(in[step * n + i] / 3.0f) / (step + 1);"),
              HasSubstr("with 16 threads as lanes"));
}

TEST_F(Decisions, TheReportNamesTheCostliestLine) {
  EXPECT_THAT(compile("\n#line 100\nfor (auto i : kcc::grid(out.size())) {\n"
                      "  float x = std::sqrt(in[i] / 3.0f);\n"
                      "  for (int step = 0; step < n; ++step)\n"
                      "    x = 1 / (x + 2);\n"
                      "  out[i] = x; }"),
              HasSubstr("costliest line: app.cpp:103\n"));
}

TEST_F(Decisions, RowsOfTheirOwnAndBisectionsGetLanes) {
  for (const char *Loop :
       {"for (int j = 0; j < n; ++j) sum += in[i * n + j];",
        "int cost = 0; for (int j = 0; j < 24; ++j) cost = std::min(cost + 1, in[i * 24 + j]);"
        "sum = cost;",
        "int low = 0, high = n;"
        "while (low < high) { const int m = (low + high) / 2;"
        "  if (in[m] < int(i)) low = m + 1; else high = m; } sum = low;"})
    EXPECT_THAT(compile(std::string("for (auto i : kcc::grid(out.size())) { float sum = 0;") +
                        Loop + "out[i] = sum; }"),
                HasSubstr("threads as lanes"))
        << Loop;
}

TEST_F(Decisions, AComplexQuotientGetsLanes) {
  writeApp("#include <complex>\n"
           "[[kernel]] void k(std::span<std::complex<float>> z, int n) {"
           "  for (auto i : kcc::grid(z.size())) {"
           "    auto own = z[i];"
           "    for (int step = 0; step < n; ++step) own = (own + 1.0f) / own;"
           "    z[i] = own; } }");
  EXPECT_THAT(output(kcc() + "-O1 -c --cpu-arch=x86-64-v3 --report app.cpp"),
              HasSubstr("threads as lanes"));
}

TEST_F(Decisions, SharedMemoryNeedsNoMaskedStore) {
  writeApp("[[kernel]] void k(std::span<int> cells) {"
           "  kcc::fixed_block<64>();"
           "  [[shared]] int tile[64];"
           "  const auto own = kcc::thread_idx().x;"
           "  tile[own] = cells[own];"
           "  kcc::sync_block();"
           "  if (cells[own + 64] > 0) tile[own] = 1;"
           "  kcc::sync_block();"
           "  cells[own] = tile[63 - own]; }");
  EXPECT_THAT(output(kcc() + "-O1 -S --cpu-arch=x86-64-v3 app.cpp && cat app.s"),
              testing::AllOf(HasSubstr("ymm"), Not(HasSubstr("maskmov"))));
}

TEST_F(Decisions, AWarpUnderABranchShufflesInRegisters) {
  writeApp("[[kernel]] void k(std::span<float> cells) {"
           "  kcc::fixed_block<128>();"
           "  const int t = kcc::thread_idx().x;"
           "  float sum = cells[t];"
           "  if (t < 32)"
           "    for (int d = 16; d > 0; d /= 2) sum += kcc::shuffle_down(sum, d);"
           "  kcc::sync_block();"
           "  cells[t] = sum; }");
  EXPECT_THAT(output(kcc() + "-O1 -S --cpu-arch=x86-64-v3 app.cpp && cat app.s"),
              testing::AllOf(HasSubstr("ymm"), Not(HasSubstr("kcc_cpu_shuffle_all")),
                             Not(HasSubstr("kcc_cpu_next_turn"))));
}

TEST_F(Decisions, ACheckedLoopGetsLanesOnlyIfItCannotRace) {
  EXPECT_THAT(compile(Orbit, "--check"), HasSubstr("threads as lanes"));
  EXPECT_THAT(compile("for (auto i : kcc::grid(n)) out[in[i]] = 1;", "--check"),
              HasSubstr("not vectorised: --check must watch its accesses"));
}

TEST_F(Decisions, NeverLeavesScalarCode) {
  const std::string Result = compile(Orbit, "--cpu-simd=never");
  EXPECT_THAT(Result, HasSubstr("not vectorised: SIMD is turned off"));
  EXPECT_THAT(Result, Not(HasSubstr("ymm")));
}

TEST_F(Decisions, ScatteredLoadsStayScalarUnlessForced) {
  const std::string Sparse =
      "for (auto i : kcc::grid(n)) {"
      "  float sum = 0;"
      "  for (int k = in[i]; k < in[i + 1]; ++k) sum += in[in[in[k]]] * in[in[k] + k];"
      "  out[i] = sum; }";
  EXPECT_THAT(compile(Sparse), HasSubstr("not vectorised: scattered accesses"));
  EXPECT_THAT(compile(Sparse, "--cpu-simd=always"), HasSubstr("x86-64-v3: vectorised"));
}

TEST_F(Decisions, ObstaclesAreNamed) {
  EXPECT_THAT(
      compile("for (auto i : kcc::grid(n)) while (kcc::atomic_exchange(out[i], 1) != 0) {}"),
      HasSubstr("might wait for another thread"));
  EXPECT_THAT(compile("for (auto i : kcc::grid(n)) kcc::print(in[i]);"),
              HasSubstr("not vectorised: it prints"));
}

TEST_F(Decisions, AtomicsAreLockedOnlyOutsideSharedMemory) {
  const std::string Start = "[[shared]] int bins[256];"
                            "kcc::atomic_add(bins[in[kcc::global_idx()]], 1);"
                            "kcc::sync_block();";
  EXPECT_THAT(compile(Start + "out[kcc::global_idx()] = bins[n];"), Not(HasSubstr("\tlock")));
  EXPECT_THAT(compile(Start + "kcc::atomic_add(out[0], bins[n]);"), HasSubstr("\tlock"));
}

TEST_F(Decisions, OnlyOutputThatIsNeverReadStreams) {
  EXPECT_THAT(compile("for (auto i : kcc::grid(out.size())) out[i] = in[i];"), HasSubstr("vmovnt"));
  EXPECT_THAT(compile("for (auto i : kcc::grid(out.size())) out[i] += in[i];"),
              Not(HasSubstr("vmovnt")));
}

TEST_F(Decisions, ALaunchsConstantShapeTurnsColumnsIntoShuffles) {
  EXPECT_THAT(compile("[[shared]] float tile[16][17];"
                      "const auto [x, y, z] = kcc::thread_idx();"
                      "tile[y][x] = in[y * 16 + x];"
                      "kcc::sync_block();"
                      "out[y * 16 + x] = tile[x][y];"),
              HasSubstr("vunpcklps"));
}

} // namespace
} // namespace kcc::test
