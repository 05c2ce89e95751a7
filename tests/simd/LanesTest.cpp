// What random kernels do not reach: failures, locks, and indices at the limits of their types.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <climits>
#include <complex>
#include <numeric>

namespace {

std::vector<int> counting(int Count) {
  std::vector<int> Values(Count);
  std::iota(Values.begin(), Values.end(), 0);
  return Values;
}

[[kernel]] void readLocal(std::span<const int> Places, std::span<int> Out) {
  const std::size_t T = kcc::global_idx();
  std::array<int, 8> Squares{};
  for (int K = 0; K < Places[T] && K < 8; ++K)
    Squares[K] = K * K;
  Out[T] = Squares.at(Places[T] / 2);
}

TEST(Lanes, AFailureNamesItsOwnThreadAndValues) {
  std::vector Places(64, 7), Out(64, 0);
  kcc::launch({.grid = 2, .block = 32}, readLocal, Places, Out);
  EXPECT_EQ(Out, std::vector(64, 9));
  Places[32 + 21] = 26;
  const std::string Message =
      errorOf([&] { kcc::launch({.grid = 2, .block = 32}, readLocal, Places, Out); });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "(which is 13)", Message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "block (1, 0, 0), thread (21, 0, 0)", Message);
}

[[kernel]] void divideWhereSafe(std::span<const int> Divisors, std::span<int> Out) {
  for (auto I : kcc::grid(Out.size()))
    if (Divisors[I] > 0) {
      assert(Divisors[I] != 0);
      Out[I] = INT_MIN / Divisors[I] + static_cast<int>(I) % Divisors[I];
    }
}

TEST(Lanes, IdleLanesNeitherDivideNorFail) {
  std::vector<int> Divisors(1000), Out(1000, 5);
  std::ranges::generate(Divisors, [Next = 0]() mutable { return Next++ % 5 - 1; });
  divideWhereSafe(Divisors, Out);
  for (int I = 0; I < 1000; ++I)
    ASSERT_EQ(Out[I], Divisors[I] > 0 ? INT_MIN / Divisors[I] + I % Divisors[I] : 5) << I;
}

[[kernel]] void divideComplex(std::span<const std::complex<float>> Divisors,
                              std::span<std::complex<float>> Out) {
  for (auto I : kcc::grid(Out.size()))
    for (std::size_t Times = 0; Times <= I % 2; ++Times)
      Out[I] /= Divisors[I];
}

TEST(Lanes, AnExtremeQuotientLeavesItsNeighboursAlone) {
  using Complex = std::complex<float>;
  std::vector Divisors(200, Complex(0, 2)), Out(200, Complex(8, 4));
  Divisors[70] = {0x1p100F, 0};
  Divisors[101] = {INFINITY, 1};
  divideComplex(Divisors, Out);
  for (int I = 0; I < 200; ++I)
    ASSERT_EQ(Out[I], I == 70      ? Complex(0x1p-97F, 0x1p-98F)
                      : I == 101   ? Complex(0, 0)
                      : I % 2 == 0 ? Complex(2, -4)
                                   : Complex(-2, -1))
        << I;
}

/// The idle lanes' places lie before the first array and after the second.
[[kernel]] void fillEdges(int Shift, std::span<int> Out) {
  kcc::fixed_block<64>();
  [[shared]] int Low[5], High[5];
  const int Own = static_cast<int>(kcc::thread_idx().x), Place = Own - Shift;
  if (Own < 5)
    Low[Own] = High[Own] = -1;
  kcc::sync_block();
  if (Place >= 0 && Place < 5 && Place != 2)
    Low[Place] = Own;
  if (Place >= 3 && Place < 5)
    High[Place] = 2 * Own;
  kcc::sync_block();
  if (Own < 5)
    Out[Own] = Low[Own] + High[Own];
}

TEST(Lanes, APartialStoreToSharedMemoryKeepsTheRest) {
  std::vector<int> Out(5);
  for (const int Shift : {0, 13, 59}) {
    kcc::launch({.grid = 1, .block = 64}, fillEdges, Shift, Out);
    EXPECT_EQ(Out, (std::vector{Shift - 1, Shift, -2, 3 * Shift + 9, 3 * Shift + 12}));
  }
  kcc::launch({.grid = 1, .block = 64}, fillEdges, 1 << 30, Out);
  EXPECT_EQ(Out, std::vector(5, -2));
}

[[gnu::noinline]] void lock(int &Word) {
  while (std::atomic_ref(Word).exchange(1, std::memory_order_acquire) != 0) {
  }
}

template <bool InHelper> [[kernel]] void countUnderLock(std::span<int> State) {
  if constexpr (InHelper)
    lock(State[0]);
  else
    while (std::atomic_ref(State[0]).exchange(1, std::memory_order_acquire) != 0) {
    }
  State[1] += static_cast<int>(kcc::global_idx());
  std::atomic_ref(State[0]).store(0, std::memory_order_release);
}

TEST(Lanes, ALockIsNotHeldWhileItsGangSpins) {
  std::vector State(2, 0);
  kcc::launch({.grid = 2, .block = 32}, countUnderLock<false>, State);
  kcc::launch({.grid = 2, .block = 32}, countUnderLock<true>, State);
  EXPECT_EQ(State[1], 63 * 64);
}

[[kernel]] void keepOdd(std::span<const int> In, std::span<int> Count, std::span<int> Kept) {
  for (auto I : kcc::grid(In.size()))
    if (In[I] % 2 != 0)
      Kept[kcc::atomic_add(Count[0], 1)] = In[I];
}

TEST(Lanes, EachLaneDrawsItsOwnTicket) {
  std::vector Count(1, 0), Kept(500, 0);
  keepOdd(counting(1001), Count, Kept);
  EXPECT_EQ(Count[0], 500);
  std::ranges::sort(Kept);
  for (int I = 0; I < 500; ++I)
    ASSERT_EQ(Kept[I], 2 * I + 1);
}

[[gnu::noinline]] int ownIndex() { return static_cast<int>(kcc::global_idx()); }

[[kernel]] void askInHelper(std::span<int> Out) {
  for (unsigned K = 0; K <= kcc::thread_idx().x % 3; ++K)
    Out[kcc::global_idx()] += ownIndex();
}

TEST(Lanes, AHelperSeesItsOwnThread) {
  std::vector Out(72, 0);
  kcc::launch({.grid = 2, .block = 36}, askInHelper, Out);
  for (int T = 0; T < 72; ++T)
    ASSERT_EQ(Out[T], T * (T % 36 % 3 + 1)) << T;
}

template <class Narrow>
[[kernel]] void readWrapping(Narrow Start, std::span<const int> In, std::span<int> Out) {
  for (auto I : kcc::grid(Out.size()))
    Out[I] = In[static_cast<Narrow>(Start + I) + 32768];
}

TEST(Lanes, AnIndexMayWrapWithinAGang) {
  const std::vector In = counting(3 * 32768);
  std::vector Out(64, 0);
  readWrapping<std::uint16_t>(65531, In, Out);
  for (int I = 0; I < 64; ++I)
    ASSERT_EQ(Out[I], (65531 + I) % 65536 + 32768) << I;
  readWrapping<std::int16_t>(32760, In, Out);
  for (int I = 0; I < 64; ++I)
    ASSERT_EQ(Out[I], (65528 + I) % 65536) << I;
}

[[kernel]] void sumHugeSteps(int Step, std::span<std::int64_t> Seen) {
  for (const int I : kcc::grid(INT_MIN, INT_MAX, Step))
    Seen[(std::int64_t{I} - INT_MIN) / Step] += I;
}

TEST(Lanes, AGangsStepMayExceedTheIndexType) {
  for (const int Shift : {26, 27, 28}) {
    std::vector<std::int64_t> Seen(std::size_t{1} << (32 - Shift));
    kcc::launch({.grid = 1, .block = 16}, sumHugeSteps, 1 << Shift, Seen);
    for (std::int64_t K = 0; K < std::ssize(Seen); ++K)
      ASSERT_EQ(Seen[K], INT_MIN + (K << Shift)) << Shift;
  }
}

[[kernel]] void convertAndCompare(std::int64_t Start, std::int64_t Edge, std::span<double> Out) {
  const std::int64_t T = static_cast<std::int64_t>(kcc::global_idx());
  Out[T] = static_cast<double>(Start + T) + (T < Edge ? 0.5 : 0) + (Start + T == Edge ? 0.25 : 0) +
           (static_cast<std::uint64_t>(T) >= static_cast<std::uint64_t>(Edge) ? 0.125 : 0);
}

TEST(Lanes, LongIndicesConvertAndCompareExactly) {
  std::vector<double> Out(48);
  for (const std::int64_t Start : {0L, -20L, (1L << 31) - 20, 1L << 40})
    for (const std::int64_t Edge : {-1L, 0L, 17L, 32L, Start + 21, (1L << 32) + 3}) {
      kcc::launch({.grid = 1, .block = 48}, convertAndCompare, Start, Edge, Out);
      for (int T = 0; T < 48; ++T)
        ASSERT_EQ(Out[T], static_cast<double>(Start + T) + (T < Edge ? 0.5 : 0) +
                              (Start + T == Edge ? 0.25 : 0) + (Edge >= 0 && T >= Edge ? 0.125 : 0))
            << Start << " " << Edge << " " << T;
    }
}

int neighbours(std::span<const int> In, int I) {
  const int N = static_cast<int>(In.size());
  return In[std::clamp(I + 2, 0, N - 1)] + 3 * In[(I + N - 1) % N] + 5 * In[(I + 7) % N] +
         7 * In[I == 0 ? N - 1 : I - 1] + 11 * In[N - 1 - I] + (I - 40) % N;
}

[[kernel]] void sumNeighbours(std::span<const int> In, std::span<int> Out) {
  for (const int I : kcc::grid(static_cast<int>(In.size())))
    Out[I] = neighbours(In, I);
}

TEST(Lanes, BordersAreClampedAndWrapped) {
  for (const int Count : {1, 5, 16, 23, 64, 1001}) {
    const std::vector In = counting(Count);
    std::vector Out(Count, 0);
    sumNeighbours(In, Out);
    for (int I = 0; I < Count; ++I)
      ASSERT_EQ(Out[I], neighbours(In, I)) << I << " of " << Count;
  }
}

TEST(Lanes, ACallMayReturnAStruct) {
  expectSameAsHost([](int N) {
    std::complex<double> Z(N % 7, N % 3);
    if (N % 5 == 0)
      Z = {INFINITY, NAN}; // Which sends the product to its library function.
    for (int K = 0; K < N % 4; ++K)
      Z *= std::complex<double>(1, -2);
    return N % 5 == 0 ? std::isinf(Z.real()) + 2 * std::isinf(Z.imag())
                      : Z.real() + 1000 * Z.imag();
  });
}

TEST(Lanes, LibraryMathRunsBehindBranches) {
  expectCloseToHost(
      [](int N) {
        double Sum = 0;
        for (int K = 0; K < N % 6; ++K)
          Sum += N % 2 == 0 ? std::exp(0.1F * static_cast<float>(K - N)) : std::atan2(K, 1.0 + N);
        return Sum;
      },
      1e-6, 100);
}

} // namespace
