// Every place and form in which a kernel can be declared.
#include "HeaderKernels.h"
#include "OtherFile.h"

#include "tests/e2e/Expectations.h"

[[kernel]] static void mark(std::span<int> Out) { Out[0] = 1; }

extern "C" {
[[kernel]] void inLinkageBlock(std::span<int> Out) { Out[0] = 2; }
}

namespace outer::inner {
[[kcc::kernel]] void declaredFirst(std::span<int> Out, int Value = 3);
} // namespace outer::inner
void outer::inner::declaredFirst(std::span<int> Target, int Number) { Target[0] = Number; }

namespace {

int resultOf(auto Call) {
  std::vector<int> Out(1);
  Call(std::span(Out));
  return Out[0];
}
#define RESULT_OF(...) resultOf([&](std::span<int> Out) { __VA_ARGS__; })

class Members {
public:
  [[kernel]] static void inClass(std::span<int> Out) { Out[0] = Secret + declaredLater(); }
  [[kernel]] static void outOfClass(std::span<int> Out);
  [[kernel]] friend void befriended(Members, std::span<int> Out) { Out[0] = Secret + 2; }

private:
  static constexpr int Secret = 4;
  static int declaredLater() { return 0; }
};
void Members::outOfClass(std::span<int> Out) { Out[0] = Secret + 1; }

template <int Base> struct Generic {
  template <class T> [[kernel]] static void add(T Value, std::span<int> Out) {
    Out[0] = Base + sizeof Value;
  }
};

int twice(int V) { return 2 * V; }
[[kernel]] void twice(std::span<int> Out, int V) { Out[0] = twice(V); }
[[kernel]] void twice(std::span<int> Out, float V) { Out[0] = -twice(static_cast<int>(V)); }
[[kernel]] auto deduced(std::span<int> Out) { Out[0] = sizeof __func__; }

TEST(Declarations, WorkInEveryScope) {
  struct Local {
    [[kernel]] static void run(std::span<int> Out) { Out[0] = 9; }
  };
  EXPECT_EQ(RESULT_OF(inLinkageBlock(Out)), 2);
  EXPECT_EQ(RESULT_OF(outer::inner::declaredFirst(Out)), 3);
  EXPECT_EQ(RESULT_OF(Members::inClass(Out)), 4);
  EXPECT_EQ(RESULT_OF(Members::outOfClass(Out)), 5);
  EXPECT_EQ(RESULT_OF(befriended(Members(), Out)), 6);
  EXPECT_EQ(RESULT_OF(deduced(Out)), 8);
  EXPECT_EQ(RESULT_OF(Local::run(Out)), 9);
  EXPECT_EQ(RESULT_OF(twice(Out, 5)), 10);
  EXPECT_EQ(RESULT_OF(twice(Out, 5.F)), -10);
}

TEST(Declarations, AreLaunchedRatherThanRunOnTheHost) {
  const auto Before = kcc::stats().launches;
  RESULT_OF(inLinkageBlock(Out), Members::inClass(Out), Members::outOfClass(Out),
            befriended(Members(), Out), Generic<1>::add('c', Out),
            outer::inner::declaredFirst(Out));
  EXPECT_EQ(kcc::stats().launches, Before + 6);
}

template <class... T> [[kernel]] void addAll(std::span<int> Out, T... Terms) {
  Out[0] = (0 + ... + Terms);
}
[[kernel]] void abbreviated(std::span<int> Out, std::integral auto V) { Out[0] = V; }
[[kernel]] void abbreviated(std::span<int> Out, std::floating_point auto V) {
  Out[0] = -static_cast<int>(V);
}
template <class T> [[kernel]] void special(std::span<int> Out) { Out[0] = sizeof(T); }
template <> void special<char>(std::span<int> Out) { Out[0] = 100; }
template void special<double>(std::span<int>);
template <auto F> [[kernel]] void callConstant(std::span<int> Out) { Out[0] = F(20); }
int successor(int V) { return V + 1; }

TEST(Declarations, MayBeTemplatesOfEveryKind) {
  EXPECT_EQ(RESULT_OF(addAll(Out)), 0);
  EXPECT_EQ(RESULT_OF(addAll(Out, 1, short{2}, 3)), 6);
  EXPECT_EQ(RESULT_OF(abbreviated(Out, 7)), 7);
  EXPECT_EQ(RESULT_OF(abbreviated(Out, 7.5)), -7);
  EXPECT_EQ(RESULT_OF(special<char>(Out)), 100);
  EXPECT_EQ(RESULT_OF(kcc::launch({}, special<char>, Out)), 100);
  EXPECT_EQ(RESULT_OF(special<double>(Out)), 8);
  EXPECT_EQ(RESULT_OF(Generic<10>::add('c', Out)), 11);
  EXPECT_EQ(RESULT_OF(Generic<20>::add('c', Out)), 21);
  EXPECT_EQ(RESULT_OF(callConstant<successor>(Out)), 21);
  EXPECT_EQ(RESULT_OF(callConstant<[](int V) { return -V; }>(Out)), -20);
}

constexpr auto First = [](int) { return 1; };
template <int N> constexpr auto Numbered = [](int) { return N; };
template <class T> int sizeOnDevice() {
  return onDevice([](int) { return int{sizeof(T)}; }, 1)[0];
}
// clang-format off
#define TWO_LAMBDAS (10 * onDevice([](int) { return 3; }, 1)[0] + onDevice([](int) { return 4; }, 1)[0])

TEST(Declarations, TellLambdasAndLocalTypesApart) {
  EXPECT_EQ(10 * onDevice([](int) { return 1; }, 1)[0] + onDevice([](int) { return 2; }, 1)[0], 12);
  EXPECT_EQ(TWO_LAMBDAS, 34);
  EXPECT_EQ(onDevice(First, 1)[0], 1);
  EXPECT_EQ(10 * onDevice(Numbered<5>, 1)[0] + onDevice(Numbered<6>, 1)[0], 56);
  EXPECT_EQ(10 * sizeOnDevice<char>() + sizeOnDevice<long>(), 18);
  int Digits = 0;
  { struct Same { int operator()(int) const { return 7; } }; Digits += 10 * onDevice(Same(), 1)[0]; } { struct Same { int operator()(int) const { return 8; } }; Digits += onDevice(Same(), 1)[0]; }
  EXPECT_EQ(Digits, 78);
}
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements.
#define FOR_ALL(I, Values) for (auto I : kcc::grid((Values).size()))
#define DEFINE_MAP(Name, ...)                                                                      \
  [[kernel]] void map##Name(std::span<int> V) {                                                    \
    FOR_ALL(I, V) {                                                                                \
      _Pragma("unroll") for (const int Round : kcc::range(2)) V[I] = __VA_ARGS__ + Round;          \
    }                                                                                              \
  }
#define KERNEL [[kernel]]
#define BODY(Statement)                                                                            \
  {                                                                                                \
    Statement;                                                                                     \
  }
int offset(int V, int By) { return V + By; }
#define offset(V) offset(V, 100)
// NOLINTEND(bugprone-macro-parentheses)

constexpr int CounterBefore = __COUNTER__;
DEFINE_MAP(Doubled, 2 * V[I] + (__COUNTER__ - CounterBefore))
DEFINE_MAP(Shifted, offset(V[I]))
// clang-format off
KERNEL void afterMacros(std::span<int> Out) BODY(Out[0] = __COUNTER__ - CounterBefore + 10 * __LINE__)
constexpr int LineAfterMacros = __LINE__ - 1;
// clang-format on

TEST(Declarations, MayComeFromMacros) {
  std::vector<int> V{1, 2};
  mapDoubled(V);
  EXPECT_EQ(V, (std::vector{8, 12}));
  mapShifted(V);
  EXPECT_EQ(V, (std::vector{209, 213}));
  EXPECT_EQ(RESULT_OF(afterMacros(Out)), 2 + 10 * LineAfterMacros);
}

TEST(Declarations, AreSharedBetweenFilesOrPrivateToOne) {
  std::vector<int> V(3);
  callPrivateKernelsElsewhere(V);
  EXPECT_EQ(V, (std::vector{2, 15, 15}));
  fillInline(V, 4);
  scaleAny<int>(V, 2);
  kcc::launch({.grid = 2, .block = 2}, negateElsewhere, V);
  mark(V);
  EXPECT_EQ(V, (std::vector{1, -8, -8}));
}

constexpr int threadIdx = 5;
[[kernel]] void cudaNames(std::span<int> Out, int grid, int warpSize) {
  const int blockDim = 7, range = 2;
  for (const int größe : kcc::grid(grid))
    Out[größe] = threadIdx + warpSize + blockDim + range;
}

TEST(Declarations, MayUseCudaNamesForThemselves) {
  EXPECT_EQ(RESULT_OF(cudaNames(Out, 1, 100)), 114);
}

} // namespace
