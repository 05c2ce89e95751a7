#include "tests/blocks/Support.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

namespace {

constexpr int Threads = 7 * 45;
constexpr kcc::config Shape{.grid = 7, .block = 45};

enum Cell { Add, Sub, Min, Max, Cas, Exchange, And, Or, Xor, Inc, Dec, CellCount };

template <class T> void updateAll(T *Cells, T Own, T *Olds) {
  Olds[0] = kcc::atomic_add(Cells[Add], 1);
  kcc::atomic_sub(Cells[Sub], Own);
  kcc::atomic_min(Cells[Min], Own - 9);
  kcc::atomic_max(Cells[Max], Own - 9);
  for (T Seen = 0, Found; (Found = kcc::atomic_cas(Cells[Cas], Seen, Seen + 2)) != Seen;)
    Seen = Found;
  Olds[1] = kcc::atomic_exchange(Cells[Exchange], Own + 1);
  if constexpr (std::is_integral_v<T>) {
    const T Bit = T{1} << (sizeof(T) * 8 - 2 - Own % 5);
    kcc::atomic_and(Cells[And], ~Bit);
    kcc::atomic_or(Cells[Or], Bit);
    kcc::atomic_xor(Cells[Xor], Own * 77);
    kcc::atomic_inc(Cells[Inc], 99);
    kcc::atomic_dec(Cells[Dec], 99);
  }
}

template <class T> [[kernel]] void inGlobal(std::span<T> Cells, std::span<T> Olds) {
  updateAll(Cells.data(), T(kcc::global_idx()), &Olds[2 * kcc::global_idx()]);
}

template <class T> [[kernel]] void inShared(std::span<T> Cells, std::span<T> Olds) {
  [[shared]] T Local[CellCount];
  const unsigned Own = rankInBlock();
  if (Own < CellCount)
    Local[Own] = Cells[Own];
  kcc::sync_block();
  updateAll(Local, T(Own), &Olds[2 * Own]);
  kcc::sync_block();
  if (Own < CellCount)
    Cells[Own] = Local[Own];
}

template <class T>
void checkAtomics(void (*Kernel)(std::span<T>, std::span<T>), kcc::config Launch) {
  std::vector<T> Cells(CellCount), Olds(2 * Threads), Tickets, Swapped, Counting(Threads);
  Cells[Min] = 50;
  Cells[And] = T(-1);
  std::vector<T> Expected = Cells;
  kcc::launch(Launch, Kernel, Cells, Olds);

  for (int I = 0; I < Threads; ++I) {
    Expected[Sub] -= T(I);
    Expected[Min] = std::min<T>(Expected[Min], T(I) - 9);
    Expected[Max] = std::max<T>(Expected[Max], T(I) - 9);
    if constexpr (std::is_integral_v<T>)
      Expected[Xor] ^= T(I) * 77;
    Tickets.push_back(Olds[2 * I]);
    Swapped.push_back(Olds[2 * I + 1]);
  }
  Expected[Add] = Threads;
  Expected[Cas] = 2 * Threads;
  if constexpr (std::is_integral_v<T>) {
    Expected[Or] = T{31} << (sizeof(T) * 8 - 6);
    Expected[And] = ~Expected[Or];
    Expected[Inc] = Threads % 100;
    Expected[Dec] = 100 - Threads % 100;
  }
  Swapped.push_back(std::exchange(Cells[Exchange], 0));
  EXPECT_EQ(Cells, Expected);

  std::iota(Counting.begin(), Counting.end(), 0);
  EXPECT_TRUE(std::ranges::is_permutation(Tickets, Counting));
  Counting.push_back(Threads);
  EXPECT_TRUE(std::ranges::is_permutation(Swapped, Counting));
}

template <class T> struct Atomics : testing::Test {};
using Numbers = testing::Types<int, unsigned, long, unsigned long long, float, double>;
TYPED_TEST_SUITE(Atomics, Numbers);

TYPED_TEST(Atomics, InGlobalMemory) { checkAtomics<TypeParam>(inGlobal<TypeParam>, Shape); }
TYPED_TEST(Atomics, InSharedMemory) {
  checkAtomics<TypeParam>(inShared<TypeParam>, {.block = Threads});
}

[[kernel]] void unusualFloats(std::span<float> Cells, std::span<kcc::half> Halves) {
  const float Own = kcc::global_idx() % 2 == 0 ? NAN : float(kcc::global_idx());
  kcc::atomic_min(Cells[0], Own);
  kcc::atomic_max(Cells[1], Own);
  kcc::atomic_add(Halves[kcc::global_idx() % 3], kcc::half(0.5f));
}

TEST(FloatAtomics, NanLosesAndHalvesKeepTheirNeighbours) {
  std::vector<float> Cells{NAN, NAN};
  std::vector<kcc::half> Halves(4, kcc::half(1.f));
  kcc::launch(Shape, unusualFloats, Cells, Halves);
  EXPECT_EQ(Cells, (std::vector<float>{1, Threads - 2}));
  EXPECT_EQ(std::vector<float>(Halves.begin(), Halves.end()),
            (std::vector{53.5f, 53.5f, 53.5f, 1.f}));
}

[[kernel]] void onOwnVariable(std::span<int> Out) {
  int Own[4] = {1, 2, 3, 4};
  kcc::atomic_add(Own[Out[0]], 10);
  kcc::atomic_max(Own[Out[0]], 20);
  kcc::atomic_cas(Own[Out[0]], 20, 21);
  Out[1] = Own[2];
}

TEST(LocalAtomics, WorkOnAThreadsOwnVariables) {
  Ints Out{2, 0};
  onOwnVariable(Out);
  EXPECT_EQ(Out[1], 21);
}

struct Standard {
  int Lock, Guarded, Ordered;
  std::uint8_t Byte, Untouched;
  std::int16_t Short;
  double Real;
};

[[kernel]] void withAtomicRef(std::span<Standard> State) {
  Standard &S = State[0];
  std::atomic_ref(S.Byte).fetch_add(1, std::memory_order_acq_rel);
  std::atomic_ref(S.Short) -= 2;
  std::atomic_ref(S.Real) += 0.5;
  const std::atomic_ref Ordered(S.Ordered), Lock(S.Lock);
  for (int Seen = Ordered.load(); !Ordered.compare_exchange_weak(Seen, Seen + 3);) {
  }
  while (Lock.exchange(1, std::memory_order_acquire) != 0) {
  }
  ++S.Guarded;
  Lock.store(0, std::memory_order_release);
}

TEST(AtomicRef, UpdatesEveryWidthAndGuardsALock) {
  std::vector<Standard> State(1);
  kcc::launch(Shape, withAtomicRef, State);
  const Standard &S = State[0];
  EXPECT_EQ((Ints{S.Lock, S.Guarded, S.Ordered, S.Byte, S.Untouched, S.Short}),
            (Ints{0, Threads, 3 * Threads, Threads % 256, 0, -2 * Threads}));
  EXPECT_EQ(S.Real, Threads / 2.0);
}

[[kernel]] void partByTicket(std::span<int> State, std::span<int> Out) {
  const std::atomic_ref Lock(State[0]);
  while (Lock.exchange(1, std::memory_order_acquire) != 0) {
  }
  const int Ticket = State[1]++;
  Lock.store(0, std::memory_order_release);
  if (Ticket == 0) {
    kcc::sync_block();
    kcc::atomic_add(Out[0], 1);
  } else {
    Out[Ticket] = 2;
    kcc::sync_block();
  }
}

TEST(AtomicRef, AValueReadUnderALockMayChooseTheBarrier) {
  Ints State(2), Out(4);
  kcc::launch({.block = 4}, partByTicket, State, Out);
  EXPECT_EQ(Out, (Ints{1, 2, 2, 2}));
}

[[kernel]] void lastBlockSums(std::span<int> Parts, std::span<int> Done, std::span<int> Total) {
  Parts[kcc::block_idx().x] = int(kcc::block_idx().x);
  std::atomic_thread_fence(std::memory_order_release);
  if (kcc::atomic_add(Done[0], 1) == int(Parts.size()) - 1) {
    std::atomic_thread_fence(std::memory_order_acquire);
    Total[0] = std::accumulate(Parts.begin(), Parts.end(), 0);
  }
}

TEST(AtomicRef, FencesPublishPlainStores) {
  Ints Parts(500), Done(1), Total(1);
  kcc::launch({.grid = 500}, lastBlockSums, Parts, Done, Total);
  EXPECT_EQ(Total[0], 499 * 250);
}

} // namespace
