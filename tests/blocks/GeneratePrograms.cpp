// Writes random barrier and warp programs that have no race, so that each has one right result.
//
//   generate_programs FIRST_SEED COUNT FILE
#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace {

/// Which threads are sure to run a statement together, or to agree on a value.
enum class Scope { Block, Warp, Thread };

class Generator {
public:
  Generator(unsigned Seed, std::ostream &Out) : Seed(Seed), Random(Seed), Out(Out) {}

  bool hasFixedBlock() const { return Seed % 2 == 1; }
  /// Rows that fill no gang, that fill one exactly, or that are whole warps.
  const char *fixedBlock() const {
    return std::array{"12, 3, 2", "32, 2, 2", "16, 4, 2", "96", "64, 2"}[Seed / 2 % 5];
  }
  /// The tests check each kernel's path against its name.
  std::string nameAsWritten() const {
    return (warpsMayPart() ? "either" : "loops") + std::to_string(Seed);
  }

  void write() {
    Out << "[[gnu::always_inline]] inline void body" << Seed << Prologue;
    for (int I = 0; I < 7; ++I)
      statement(Scope::Block, std::nullopt, 0);
    Out << Finish << "\n}\n";
    kernel(nameAsWritten(), "");
    kernel("general" + std::to_string(Seed), "forceGeneralPath();");
  }

private:
  // A, B and C belong to a thread, W to a warp and U to the block.
  static constexpr const char *Prologue = R"((std::span<unsigned> Out, unsigned Parameter) {
[[shared, maybe_unused]] unsigned Shared[MaxThreads], Counter;
const kcc::dim3 At = kcc::thread_idx(), Size = kcc::block_dim();
const unsigned T = (At.z * Size.y + At.y) * Size.x + At.x, N = Size.x * Size.y * Size.z;
[[maybe_unused]] unsigned U = Parameter + kcc::block_idx().x, W = T / 32;
unsigned A = mix(T, U), B = T, C = At.y, Own[5] = {};
Shared[T] = A;
if (T == 0) Counter = 0;
kcc::sync_block();
)";
  static constexpr const char *UseScratch =
      "{ unsigned Scratch[4] = {A, B, C, U}; Scratch[$t % 4] += $n;"
      "$v ^= Scratch[mix(T, Parameter) % 4]; }";
  static constexpr const char *Finish =
      "Out[kcc::block_idx().x * N + T] = mix(mix(A, B), mix(C, mix(U, W))) + Own[T % 5];";

  bool warpsMayPart() const { return Seed % 3 == 0; }
  unsigned below(unsigned Limit) { return Random() % Limit; }

  void kernel(const std::string &Name, const char *Start) {
    Out << "[[kernel]] void " << Name << "(std::span<unsigned> Out, unsigned Parameter) {\n"
        << (hasFixedBlock() ? std::string("kcc::fixed_block<") + fixedBlock() + ">();" : "")
        << Start << "body" << Seed << "(Out, Parameter);\n}\n";
  }

  /// Writes one of the patterns. In it, $b, $w and $t stand for a value of that scope, $v for a
  /// thread's variable, and $n for a small number.
  void expand(const std::vector<std::string_view> &Patterns) {
    const std::string_view Pattern = Patterns[below(Patterns.size())];
    for (size_t I = 0; I < Pattern.size(); ++I) {
      if (Pattern[I] != '$')
        Out << Pattern[I];
      else if (Pattern[++I] == 'v')
        Out << "ABC"[below(3)];
      else if (Pattern[I] == 'n')
        Out << 1 + below(40) << "U";
      else
        value(Pattern[I] == 'b' ? Scope::Block : Pattern[I] == 'w' ? Scope::Warp : Scope::Thread);
    }
  }

  void value(Scope Agreement) {
    if (Agreement == Scope::Block)
      expand({"U", "mix(U, $n)", "(N + $n)", "mix(Parameter, U)"});
    else if (Agreement == Scope::Warp)
      expand({"W", "mix(W, $b)", "(T / 32 + $n)"});
    else
      expand({"$v", "$v", "mix($v, $t)", "(T * $n + $b)", "Own[$v % 5]", "(At.x ^ $w)"});
  }

  void condition(Scope Agreement) {
    if (Agreement == Scope::Thread && below(2) == 0) {
      expand({"T < $b % 50", "At.x < $n", "At.x < U % 64", "At.x == $b % 3", "At.x >= $b % 40",
              "int(At.x) <= int($b % 40) - 9", "At.x + $n < N", "At.y == 0"});
      return;
    }
    value(Agreement);
    expand({" % 2 == 0", " % 3 != 0", " % 5 == 0"});
  }

  void statements(Scope Together, std::optional<Scope> Loop, int Depth) {
    Out << " {\n";
    for (unsigned Left = 1 + below(3); Left != 0; --Left)
      statement(Together, Loop, Depth);
    Out << "}\n";
  }

  void control(Scope Together, std::optional<Scope> Loop, int Depth) {
    Scope Inside = Together;
    if (const unsigned Roll = below(4); Roll == 0)
      Inside = Scope::Thread;
    else if (Roll == 1 && warpsMayPart())
      Inside = std::max(Together, Scope::Warp);
    if (below(2) == 0) {
      Out << "if (";
      condition(Inside);
      Out << ")";
      statements(Inside, Loop, Depth + 1);
      if (below(2) == 0) {
        Out << "else";
        statements(Inside, Loop, Depth + 1);
      }
    } else {
      Out << "for (unsigned Left = ";
      value(Inside);
      Out << " % 4; Left != 0; C += Left--)";
      statements(Inside, Inside, Depth + 1);
    }
  }

  void blockOperation() {
    expand({"kcc::sync_block();",
            "Shared[T] = $t; kcc::sync_block(); $v += Shared[$t % N]; kcc::sync_block();",
            "Shared[T] += $t; kcc::sync_block(); U += Shared[$b % N]; kcc::sync_block();",
            "kcc::sync_block(); kcc::atomic_add(Counter, $t); kcc::sync_block(); U ^= Counter;",
            "if (At.x < $b % 20) Shared[T] ^= $t; kcc::sync_block();",
            "U = kcc::block_reduce($t, Compose());", "$v = kcc::block_scan($t, Compose());",
            "U += kcc::block_reduce($t, std::plus{});", "U = mix(U, $b);"});
  }

  void warpOperation() {
    expand({"$v += kcc::shuffle($t, $t);", "$v ^= kcc::shuffle_down($t, $b % 9);",
            "$v += kcc::shuffle_up($t, $n);", "$v -= kcc::shuffle_xor($t, $w % 32);",
            "W += kcc::warp_reduce($t, std::bit_xor{});", "W ^= kcc::ballot($t % 3 == 0);",
            "W += kcc::any($t % 31 == 0);", "W = kcc::warp_reduce($t, Compose());",
            "$v = kcc::warp_scan($t, Compose());",
            "Shared[T] = $t; kcc::sync_warp(); $v += Shared[T / 32 * 32]; kcc::sync_warp();"});
  }

  /// \p Loop is the scope of the innermost loop, whose threads must all leave it together.
  void statement(Scope Together, std::optional<Scope> Loop, int Depth) {
    const unsigned Roll = below(20);
    if (Roll < 6 && Depth < 3) {
      control(Together, Loop, Depth);
    } else if (Roll == 6) {
      Out << "if (";
      condition(below(4) == 0 ? Scope::Block : Scope::Thread);
      Out << " && mix(A, " << below(99) << ") % 4 <= " << below(4) << ") {" << Finish
          << " return; }";
    } else if (Roll == 7 && Loop == Together) {
      Out << "if (";
      condition(Together);
      expand({") break;", ") continue;"});
    } else if (Roll >= 8 && Roll < 13 && Together == Scope::Block) {
      blockOperation();
    } else if (Roll >= 11 && Roll < 17 && Together != Scope::Thread) {
      warpOperation();
    } else {
      expand(
          {"$v = mix($t, $t);", "$v += $t;", "Own[$t % 5] += $t;", "Shared[T] += $t;", UseScratch});
    }
    Out << "\n";
  }

  const unsigned Seed;
  std::mt19937 Random;
  std::ostream &Out;
};

} // namespace

int main(int argc, char **argv) {
  if (argc != 4) {
    std::cerr << "usage: generate_programs FIRST_SEED COUNT FILE\n";
    return EXIT_FAILURE;
  }
  const unsigned First = std::stoul(argv[1]), Count = std::stoul(argv[2]);
  std::ofstream Out(argv[3]);
  Out << "#include \"tests/blocks/RandomProgram.h\"\n\nnamespace random_program {\n";
  std::string Table;
  for (unsigned Seed = First; Seed < First + Count; ++Seed) {
    Generator Program(Seed, Out);
    Program.write();
    Table += "{" + std::to_string(Seed) + ", " + Program.nameAsWritten() + ", general" +
             std::to_string(Seed) + ", {" + (Program.hasFixedBlock() ? Program.fixedBlock() : "0") +
             "}},\n";
  }
  Out << "std::vector<Program> all() { return {\n" << Table << "}; }\n}\n";
  return Out.flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}
