// Races between threads, uninitialised shared memory and divergent barriers.
#include "tests/check/Planted.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <optional>

using namespace kcc::test;

namespace {

unsigned thread() { return kcc::thread_idx().x; }

[[kernel]] void reverse(bool Bug, Ints V) {
  [[shared]] int Copy[64];
  Copy[thread()] = V[thread()]; // @reverse-write
  if (!Bug)
    kcc::sync_block();
  V[thread()] = Copy[63 - thread()]; // @reverse-read
}
TEST(SharedRaces, ReadAfterWrite) {
  expectFound(launched(reverse),
              {"data race on shared memory (byte 128)",
               "a write at @reverse-write by thread (32, 0, 0) of block (0, 0, 0)",
               "a read at @reverse-read by thread (31, 0, 0) of block (0, 0, 0)"});
}

[[kernel]] void reusedTile(bool Bug, Ints V) {
  [[shared]] int Tile[8][8];
  const kcc::dim3 T = kcc::thread_idx();
  for (const int Round : kcc::range(2)) {
    Tile[T.y][T.x] = Round; // @tile-write
    kcc::sync_block();
    V[T.y * 8 + T.x] += Tile[T.x][T.y]; // @tile-read
    if (!Bug)
      kcc::sync_block();
  }
}
TEST(SharedRaces, WriteAfterRead) {
  expectFound(launched(reusedTile, {.grid = 1, .block = {8, 8}}),
              {"a write at @tile-write", "a read at @tile-read"});
}

[[kernel]] void ownReadComesLast(bool Bug, Ints V) {
  [[shared]] int Value;
  if (thread() == 63)
    Value = 1;
  kcc::sync_block();
  V[thread()] = Value; // @last-read
  if (Bug)
    kcc::sync_warp();
  else
    kcc::sync_block();
  if (thread() == 63)
    Value = 2; // @last-write
}
TEST(SharedRaces, ReadOfAnotherWarp) {
  expectFound(launched(ownReadComesLast), {"a write at @last-write", "a read at @last-read"});
}

[[kernel]] void lockstep(bool Bug, Ints V) {
  [[shared]] int Sums[32];
  Sums[thread()] = V[thread()];
  kcc::sync_warp();
  for (unsigned Half = 16; Half != 0; Half /= 2) {
    if (thread() < Half)
      Sums[thread()] += Sums[thread() + Half]; // @lockstep
    if (Bug)
      V[thread()] = kcc::any(true);
    else
      kcc::sync_warp();
  }
}
TEST(SharedRaces, VoteInPlaceOfSyncWarp) {
  expectFound(launched(lockstep, {.grid = 1, .block = 32}),
              {"a write at @lockstep", "a read at @lockstep"});
}

[[kernel]] void histogram(bool Bug, Ints V) {
  const auto Bins = kcc::dynamic_shared<int>();
  if (thread() == 0)
    Bins[0] = 0; // @bins-clear
  if (!Bug)
    kcc::sync_block();
  V[kcc::global_idx()] = kcc::atomic_add(Bins[0], 1); // @bins-add
}
TEST(SharedRaces, ClearAndAtomic) {
  expectFound(launched(histogram, {.grid = 3, .block = 64, .shared_bytes = 4}),
              {"an atomic write at @bins-add", "a write at @bins-clear"});
}

[[kernel]] void earlyTotal(bool Bug, Ints V) {
  kcc::atomic_add(V[0], 1); // @total-add
  if (Bug)
    kcc::sync_block();
  else
    kcc::sync_grid();
  if (kcc::global_idx() == 127)
    V[1] = V[0]; // @total-read
}
TEST(GlobalRaces, AtomicOfAnotherBlock) {
  expectFound(launched(earlyTotal, {.grid = 2, .block = 64}),
              {"data race on V[0]", "a read at @total-read", "an atomic write at @total-add"});
}

[[kernel]] void forgottenBlock(bool Bug, Ints V) {
  V[Bug ? thread() : kcc::global_idx()] = 1; // @block
}
TEST(GlobalRaces, BetweenBlocks) {
  expectFound(launched(forgottenBlock, {.grid = 2, .block = 64}),
              {"a write at @block by thread (0, 0, 0) of block (1, 0, 0), and a write at @block by "
               "thread (0, 0, 0) of block (0, 0, 0)"});
}

[[kernel]] void bytes(bool Bug, Ints V) {
  std::memset(reinterpret_cast<char *>(V.data()) + 3 * thread(), 1, 3 + Bug); // @fill
}
TEST(GlobalRaces, OneByteOfAMemset) {
  expectFound(launched(bytes), {"data race on V[0]: a write at @fill by thread (1, 0, 0)"});
}

[[kernel]] void longCopy(bool Bug, Ints V) {
  if (thread() == 0)
    std::memcpy(&V[0], &V[2000], 1999 * sizeof(int)); // @copy
  if (thread() == 1)
    reinterpret_cast<char *>(&V[3999])[-int{Bug}] = 1; // @byte
}
TEST(GlobalRaces, LastByteOfAMemcpy) {
  std::vector<int> V(4000);
  expectFound([&](bool Bug) { kcc::launch({.grid = 1, .block = 2}, longCopy, Bug, V); },
              {"data race on V[3998]", "a write at @byte", "a read at @copy"});
}

[[gnu::noinline]] void addTo(int &Target, int Amount) {
  Target += Amount; // @helper
}
[[kernel]] void throughHelper(bool Bug, Ints V) {
  int Own = 0;
  addTo(Own, 1);
  kcc::sync_block();
  addTo(V[Bug ? 0 : kcc::global_idx()], Own);
}
TEST(GlobalRaces, InAHelperThatAlsoGetsLocals) {
  expectFound(launched(throughHelper, {.grid = 3, .block = 64}), {"a write at @helper"});
}

[[kernel]] void returnedWriter(bool Bug, Ints V) {
  if (thread() >= 32) {
    V[thread()] = 1; // @returned-write
    return;
  }
  if (!Bug)
    kcc::sync_block();
  V[thread()] = V[thread() + 32]; // @returned-read
}
TEST(GlobalRaces, WithAThreadThatReturns) {
  expectFound(launched(returnedWriter), {"a write at @returned-write", "a read at @returned-read"});
}

struct Node {
  int *Target;
};
[[kernel]] void throughElements(std::span<const Node> Nodes, ConstInts Seen, Ints Out) {
  *Nodes[thread()].Target = 1;    // @node-write
  Out[thread()] = Seen[thread()]; // @node-read
}
TEST(GlobalRaces, ThroughAPointerInAnElement) {
  kcc::buffer<int> Memory(4), Out(2);
  expectFound(
      [&](bool Bug) {
        const std::vector<Node> Nodes{{Memory.data() + (Bug ? 1 : 2)}, {Memory.data() + 3}};
        kcc::launch({.grid = 1, .block = 2}, throughElements, Nodes, Memory, Out);
      },
      {"a read at @node-read", "a write at @node-write"});
}

[[kernel]] void halfFilled(bool Bug, Ints V) {
  [[shared]] int Tile[64];
  if (thread() < 40 || !Bug || kcc::block_idx().x == 0)
    Tile[thread()] = 1;
  kcc::sync_block();
  V[kcc::global_idx()] = Tile[thread()]; // @half
}
TEST(Uninitialised, AfterABlockThatFilledIt) {
  expectFound(launched(halfFilled, {.grid = 2, .block = 64}),
              {"at @half: a read of uninitialised shared memory (byte 160) [block (1, 0, 0), "
               "thread (40, 0, 0)]"});
}

[[kernel]] void arrayOutlivesBarrier(bool Bug, Ints V) {
  [[shared]] int Tile[64];
  int Own[8];
  for (int K = 0; K < 8; ++K)
    Own[(K + V[kcc::global_idx()]) % 8] = K;
  Tile[thread()] = Own[thread() % 8];
  if (!Bug)
    kcc::sync_block();
  const int Next = Tile[(thread() + 1) % 64]; // @early
  kcc::sync_block();
  V[kcc::global_idx()] = Own[Next];
}
TEST(Uninitialised, IsARaceIfALaterThreadWritesIt) {
  expectFound(launched(arrayOutlivesBarrier, {.grid = 3, .block = 64}),
              {"data race on shared memory (byte 4)", "a read at @early by thread (0, 0, 0)"});
}

[[kernel]] void neverCleared(bool Bug, Ints V) {
  [[shared]] int Count;
  if (thread() == 0 && !Bug)
    kcc::atomic_exchange(Count, 0);
  kcc::sync_block();
  V[thread()] = kcc::shuffle(kcc::atomic_add(Count, 1), 0); // @count
}
TEST(Uninitialised, AtomicCounter) {
  expectFound(launched(neverCleared), {"at @count: a read of uninitialised"});
}

struct Padded {
  char Tag;
  double Weight;
  unsigned Low : 3, High : 4;
};
[[kernel]] void missingMember(bool Bug, std::span<Padded> Out) {
  [[shared]] Padded Item;
  Item.Tag = 'a';
  Item.Low = 1;
  Item.High = 2;
  if (!Bug)
    Item.Weight = 1;
  Out[0] = Item; // @member
}
TEST(Uninitialised, MemberButNotPadding) {
  std::vector<Padded> Out(1);
  expectFound([&](bool Bug) { missingMember(Bug, Out); }, {"at @member: a read of uninitialised"});
}

[[kernel]] void emptyOptional(bool Bug, Ints V) {
  [[shared]] std::optional<int> Slots[64];
  if (!Bug)
    std::construct_at(&Slots[thread()]);
  kcc::sync_block();
  const std::optional<int> Other = Slots[63 - thread()]; // @optional
  V[thread()] = Other.value_or(0);
}
TEST(Uninitialised, WholeObjectButNotTheValueOfAnEmptyOptional) {
  expectFound(launched(emptyOptional), {"at @optional: a read of uninitialised"});
}

[[kernel]] void mathOutputs(bool Bug, Ints V) {
  [[shared]] int Exponent, Quotient;
  [[shared]] float Whole;
  const auto X = static_cast<float>(V[0] + 5);
  V[1] = static_cast<int>(std::frexp(X, &Exponent) + std::modf(X, &Whole));
  if (!Bug)
    V[2] = static_cast<int>(std::remquo(X, 2.F, &Quotient));
  V[3] = Exponent + static_cast<int>(Whole);
  V[4] = Quotient; // @math
}
TEST(Uninitialised, UnlessAMathFunctionWroteIt) {
  expectFound(called(mathOutputs), {"at @math: a read of uninitialised"});
}

[[kernel]] void twoArms(bool Bug, Ints V) {
  if (thread() < 32 || !Bug) {
    kcc::sync_block(); // @first-arm
  } else {
    V[thread()] = 1;
    kcc::sync_block(); // @second-arm
  }
}
TEST(Barriers, OneInEachArm) {
  expectFound(launched(twoArms),
              {"divergent barriers: thread (32, 0, 0) of block (0, 0, 0) waits at @second-arm, but "
               "thread (0, 0, 0) of block (0, 0, 0) waits at @first-arm"});
}

[[kernel]] void unevenLoop(bool Bug, Ints) {
  for (unsigned I = Bug ? thread() : 0; I < 100; I += 64)
    kcc::sync_block(); // @in-loop
  kcc::sync_block();   // @after-loop
}
TEST(Barriers, InALoopOfUnevenLength) {
  expectFound(launched(unevenLoop), {"waits at @after-loop", "waits at @in-loop"});
}

int total(int Value) {
  return kcc::block_reduce(Value, std::plus{}); // @reduce
}
[[kernel]] void twoCalls(bool Bug, Ints V) {
  if (thread() < 32 || !Bug)
    V[thread()] = total(1); // @one-call
  V[thread()] += total(2);  // @other-call
}
TEST(Barriers, InTwoCallsOfAHelper) {
  expectFound(launched(twoCalls), {"@reduce from @one-call", "@reduce from @other-call"});
}

[[kernel]] void halfAWarp(bool Bug, Ints V) {
  if (thread() < (Bug ? 16 : 32))
    V[thread()] = kcc::shuffle_down(1, 1); // @shuffle
  kcc::sync_block();                       // @after-shuffle
}
TEST(Barriers, HalfAWarpInAShuffle) {
  expectFound(launched(halfAWarp), {"waits at @shuffle", "waits at @after-shuffle"});
}

[[kernel]] void oneBlockAhead(bool Bug, Ints) {
  if (kcc::block_idx().x == 0 || !Bug)
    kcc::sync_grid(); // @first-grid
  kcc::sync_grid();   // @second-grid
}
TEST(Barriers, BlocksAtDifferentSyncGrids) {
  expectFound(launched(oneBlockAhead, {.grid = 2, .block = 4}),
              {"block (1, 0, 0) waits at @second-grid", "block (0, 0, 0) waits at @first-grid"});
}

TEST(Findings, WaitInAStream) {
  kcc::buffer<int> V(64);
  kcc::stream Work;
  kcc::launch({.grid = 1, .block = 64, .stream = &Work}, reverse, true, V);
  EXPECT_THROW(Work.synchronize(), kcc::error);
}

} // namespace
