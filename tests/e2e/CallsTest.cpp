// Plain calls, launches, and every kind of parameter.
#include "tests/e2e/Expectations.h"

#include <array>
#include <complex>
#include <numeric>
#include <optional>

namespace {

[[kernel]] void axpy(float A, std::span<const float> X, std::span<float> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] += A * X[I];
}

TEST(Calls, TakeHostMemoryAndBuffers) {
  std::vector<float> X(5003), Y(5003, 1);
  std::iota(X.begin(), X.end(), 0.F);
  axpy(2, X, Y);
  for (size_t I = 0; I < Y.size(); ++I)
    ASSERT_EQ(Y[I], 1 + 2 * X[I]);

  const kcc::buffer<float> OnDeviceX(X);
  kcc::buffer<float> OnDeviceY(X.size());
  kcc::stream Queue;
  axpy(1, OnDeviceX, OnDeviceY);
  kcc::launch({.grid = {3, 2}, .block = {5, 3, 2}}, axpy, 2, OnDeviceX, OnDeviceY);
  kcc::launch(Queue, axpy, 4, OnDeviceX, OnDeviceY);
  Queue.synchronize();
  EXPECT_EQ(OnDeviceY.to_vector()[5002], 7 * 5002);
}

TEST(Calls, KeepOverlapAndAcceptEmptySpans) {
  std::vector<float> Y(100, 3);
  axpy(1, Y, Y);
  axpy(1, {}, {});
  EXPECT_EQ(Y, std::vector<float>(100, 6));
}

struct Position {
  kcc::dim3 Thread, Block, BlockShape, GridShape;
  size_t Global, GlobalSize;
  unsigned Lane;
};

[[kernel]] void locate(std::span<Position> Out) {
  const kcc::dim3 T = kcc::thread_idx(), B = kcc::block_idx(), S = kcc::block_dim(),
                  G = kcc::grid_dim();
  const unsigned Block = (B.z * G.y + B.y) * G.x + B.x, Thread = (T.z * S.y + T.y) * S.x + T.x;
  Out[Block * S.x * S.y * S.z + Thread] = {
      T, B, S, G, kcc::global_idx(), kcc::global_size(), kcc::lane_idx()};
}

TEST(Calls, TellEachThreadItsPosition) {
  std::vector<Position> Out(2 * 3 * 4 * 5 * 6 * 2);
  kcc::launch({.grid = {2, 3, 4}, .block = {5, 6, 2}}, locate, Out);
  for (unsigned I = 0; I < Out.size(); ++I) {
    const unsigned T = I % 60, B = I / 60;
    ASSERT_EQ(Out[I].Thread, kcc::dim3(T % 5, T / 5 % 6, T / 30));
    ASSERT_EQ(Out[I].Block, kcc::dim3(B % 2, B / 2 % 3, B / 6));
    ASSERT_EQ(Out[I].BlockShape, kcc::dim3(5, 6, 2));
    ASSERT_EQ(Out[I].GridShape, kcc::dim3(2, 3, 4));
    ASSERT_EQ(Out[I].Global, B % 2 * 5 + T % 5);
    ASSERT_EQ(Out[I].GlobalSize, 10U);
    ASSERT_EQ(Out[I].Lane, T % 32);
  }
  EXPECT_ERROR("kcc::launch", locate(Out));
  EXPECT_ERROR("1024", kcc::launch({.grid = 1, .block = 1025}, locate, Out));
}

[[kernel]] void increment(std::span<int> Count) { ++Count[0]; }
[[kernel]] void nothing() {}

TEST(Calls, RunOneThreadWithoutLoopOrIndex) {
  std::vector<int> Count(1);
  const auto Before = kcc::stats().launches;
  increment(Count);
  nothing();
  EXPECT_EQ(Count[0], 1);
  EXPECT_EQ(kcc::stats().launches, Before + 2);
}

enum class Colour : short { Red = -3 };
struct Empty {};
struct alignas(64) Aligned {
  int Value;
};
struct Bits {
  unsigned Low : 3;
  int High : 9;
};
struct Counted {
  int Copies = 0;
  Counted() = default;
  Counted(const Counted &Other) : Copies(Other.Copies + 1) {}
};

// NOLINTBEGIN(performance-unnecessary-value-param): a kernel takes no references.
[[kernel]] void unpack(bool Flag, Colour Shade, Empty, short Small, Aligned Wide, __int128 Huge,
                       int /*unnamed*/, std::complex<double> Z, Bits Packed,
                       std::optional<short> Maybe, const Counted Copied, int Aligned::*Member,
                       std::span<long, 10> Out) {
  Wide.Value += 1; // A parameter is the thread's own copy.
  Out[0] = Flag;
  Out[1] = static_cast<long>(Shade);
  Out[2] = Small;
  Out[3] = Wide.*Member;
  Out[4] = static_cast<long>(Huge >> 70);
  Out[5] = static_cast<long>(Z.imag());
  Out[6] = Packed.High;
  Out[7] = Maybe.value_or(0);
  Out[8] = Copied.Copies;
  Out[9] = static_cast<long>(reinterpret_cast<std::uintptr_t>(&Wide) % 64);
}

// NOLINTEND(performance-unnecessary-value-param)

TEST(Parameters, ArriveAsBytes) {
  std::array<long, 10> Out{};
  unpack(true, Colour::Red, {}, -7, {41}, __int128{5} << 70, 0, {1, 9}, {1, -200}, 'x', {},
         &Aligned::Value, Out);
  EXPECT_EQ(Out, (std::array<long, 10>{1, -3, -7, 42, 5, 9, -200, 'x', 0, 0}));
}

[[kernel]] void pick(std::array<int, 1019> Table, int Index, std::span<int> Out) {
  Out[0] = Table[Index];
}

TEST(Parameters, MayFillAll4096Bytes) {
  std::array<int, 1019> Table;
  std::iota(Table.begin(), Table.end(), 1);
  std::vector<int> Out(1);
  pick(Table, 1018, Out);
  EXPECT_EQ(Out[0], 1019);
}

struct Base {
  std::span<const int> Offsets;
};
struct Layers : Base {
  int Chosen;
  std::array<std::span<int>, 3> Planes;
};

[[kernel]] void fillLayer(Layers All) {
  for (auto I : kcc::grid(All.Offsets.size()))
    All.Planes[All.Chosen][I] = 10 + All.Offsets[I];
}

TEST(Parameters, StageSpansInsideClassesArraysAndCaptures) {
  const std::vector<int> Offsets{1, 2};
  std::vector<int> A(3, -1), B(3, -1), C(3, -1);
  fillLayer({{Offsets}, 1, {A, B, C}});
  EXPECT_EQ(A, std::vector<int>(3, -1));
  EXPECT_EQ(B, (std::vector{11, 12, -1}));
  EXPECT_EQ(onDevice([From = std::span(B)](int N) { return From[N] * 2; }, 2),
            (std::vector{22, 24}));
}

[[kernel]] void storeThrough(int *Target, int Value) {
  if (Target)
    *Target = Value;
}

TEST(Parameters, TakeOnlyDevicePointers) {
  kcc::buffer<int> Cells(4);
  int OnHost = 0;
  storeThrough(Cells.data() + 2, 5);
  storeThrough(nullptr, 6);
  EXPECT_EQ(Cells.to_vector(), (std::vector{0, 0, 5, 0}));
  EXPECT_ERROR("Target", storeThrough(&OnHost, 7));
  EXPECT_EQ(OnHost, 0);
}

// The EP problem of the NAS Parallel Benchmarks: Gaussian pairs from x' = 5^13 x mod 2^46.
std::uint64_t advance(std::uint64_t State, std::uint64_t Steps) {
  constexpr std::uint64_t Mask = (1ULL << 46) - 1;
  for (std::uint64_t Factor = 1220703125; Steps != 0; Steps >>= 1, Factor = Factor * Factor & Mask)
    State = Steps & 1 ? State * Factor & Mask : State;
  return State;
}

[[kernel]] void sumDeviates(int Pairs, std::span<std::complex<double>> Sums) {
  for (auto Batch : kcc::grid(Sums.size())) {
    std::uint64_t State = advance(271828183, 2 * Batch * Pairs);
    const auto Draw = [&] { return static_cast<double>(State = advance(State, 1)) * 0x1p-45 - 1; };
    for ([[maybe_unused]] const int Pair : kcc::range(Pairs)) {
      const double X = Draw(), Y = Draw(), Square = X * X + Y * Y;
      if (Square <= 1)
        Sums[Batch] += std::complex(X, Y) * std::sqrt(-2 * std::log(Square) / Square);
    }
  }
}

TEST(Calls, ReachThePublishedSumsOfNasEpClassS) {
  std::vector<std::complex<double>> Sums(1 << 14);
  sumDeviates(1 << 10, Sums);
  const std::complex<double> Total =
      std::accumulate(Sums.begin(), Sums.end(), std::complex<double>());
  EXPECT_NEAR(Total.real(), -3.247834652034740e+3, 1e-6);
  EXPECT_NEAR(Total.imag(), -6.958407078382297e+3, 1e-6);
}

} // namespace
