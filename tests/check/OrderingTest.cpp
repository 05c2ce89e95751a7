// What release and acquire operations order, and what they do not.
#include "tests/check/Planted.h"

#include <atomic>

using namespace kcc::test;

namespace {

constexpr kcc::config FourBlocks{.grid = 4, .block = 64};

void lock(int &Word) {
  while (std::atomic_ref(Word).exchange(1, std::memory_order_acquire) != 0) {
  }
}
void unlock(int &Word) { std::atomic_ref(Word).store(0, std::memory_order_release); }

[[kernel]] void lateUpdate(bool Bug, Ints V) {
  lock(V[0]);
  ++V[1];
  unlock(V[0]);
  if (Bug)
    ++V[2]; // @late
}
TEST(Locks, UpdateAfterTheUnlock) {
  expectFound(launched(lateUpdate, FourBlocks), {"data race on V[2]", "a write at @late"});
}

[[kernel]] void twoLocks(bool Bug, Ints V) {
  for (const int I : kcc::grid(1000)) {
    lock(V[I % 2]);
    V[Bug ? 2 : 2 + I % 2] += I; // @two-locks
    unlock(V[I % 2]);
  }
}
TEST(Locks, DifferentOnesInAGridLoop) {
  expectFound(called(twoLocks), {"@two-locks by iteration 1", "@two-locks by iteration 0"});
}

[[kernel]] void lockOfTheBlock(bool Bug, Ints V) {
  [[shared]] int Word;
  if (kcc::thread_idx().x == 0)
    Word = 0;
  kcc::sync_block();
  lock(Word);
  ++V[Bug ? 0 : kcc::block_idx().x]; // @block-lock
  unlock(Word);
}
TEST(Locks, SharedOneForGlobalData) {
  expectFound(launched(lockOfTheBlock, FourBlocks),
              {"@block-lock by thread (0, 0, 0) of block (1"});
}

[[kernel]] void forgottenUnderLock(bool Bug, Ints V) {
  [[shared]] int Sum;
  if (kcc::thread_idx().x == 0 && !Bug)
    Sum = 0;
  kcc::sync_block();
  lock(V[0]);
  V[1] = ++Sum; // @under-lock
  unlock(V[0]);
}
TEST(Locks, UninitialisedReadWhileHoldingOne) {
  expectFound(launched(forgottenUnderLock), {"at @under-lock: a read of uninitialised"});
}

[[kernel]] void relaxedLock(bool Bug, Ints V) {
  while (kcc::atomic_cas(V[0], 0, 1) != 0) {
  }
  if (!Bug)
    std::atomic_thread_fence(std::memory_order_acquire);
  ++V[1]; // @relaxed-lock
  std::atomic_thread_fence(std::memory_order_release);
  kcc::atomic_exchange(V[0], 0);
}
TEST(Fences, MissingFromALock) {
  expectFound(launched(relaxedLock, FourBlocks), {"data race on V[1]", "a write at @relaxed-lock"});
}

[[kernel]] void message(bool Bug, Ints V) {
  const std::atomic_ref Ready(V[0]);
  if (kcc::global_idx() == 0) {
    V[1] = 42; // @payload
    Ready.store(1, Bug ? std::memory_order_relaxed : std::memory_order_release);
  } else if (Ready.load(std::memory_order_acquire) != 0) {
    V[1 + kcc::global_idx()] = V[1]; // @receive
  }
}
TEST(Flags, RelaxedStore) {
  expectFound(launched(message, {.grid = 2, .block = 16}),
              {"a read at @receive", "a write at @payload"});
}

[[kernel]] void plainPoll(bool Bug, Ints V) {
  if (kcc::thread_idx().x == 0)
    V[1] = std::atomic_ref(V[0]).load(); // @poll
  else if (Bug)
    V[0] = 1; // @signal
  else
    std::atomic_ref(V[0]).store(1);
}
TEST(Flags, PlainStore) {
  expectFound(launched(plainPoll), {"a write at @signal", "an atomic read at @poll"});
}

/// The block that draws the last ticket adds up what all threads wrote.
[[kernel]] void lastBlock(bool Bug, Ints V, int *Tickets) {
  [[shared]] bool IsLast;
  V[kcc::global_idx()] = 1; // @partial
  if (!Bug)
    kcc::sync_block();
  if (kcc::thread_idx().x == 0)
    IsLast =
        std::atomic_ref(*Tickets).fetch_add(1, std::memory_order_acq_rel) + 1U == kcc::grid_dim().x;
  kcc::sync_block();
  int Sum = 0;
  for (size_t I = kcc::thread_idx().x; IsLast && I < V.size(); I += kcc::block_dim().x)
    Sum += V[I]; // @gather
  kcc::atomic_add(Tickets[1], Sum);
}
TEST(Flags, CarryTheBarriersBeforeAndAfterThem) {
  for (const unsigned Blocks : {3, 50})
    expectFound(
        [&](bool Bug) {
          std::vector<int> V(Blocks * 64);
          kcc::buffer<int> Tickets(2);
          kcc::launch({.grid = Blocks, .block = 64}, lastBlock, Bug, V, Tickets.data());
          EXPECT_EQ(Tickets.to_vector()[1], V.size());
        },
        {"a read at @gather", "a write at @partial"});
}

} // namespace
