// Kernels whose accesses follow a pattern run with fewer watches. These break the patterns.
#include "tests/check/Planted.h"

#include <algorithm>

using namespace kcc::test;

namespace {

[[kernel]] void increase(ConstInts In, Ints Out) {
  for (auto I : kcc::grid(Out.size()))
    Out[I] = In[I] + 1; // @increase
}
TEST(OwnElements, ArgumentsThatOverlap) {
  expectFound(
      [](bool Bug) {
        std::vector<int> Values(2000);
        increase(Ints(Values).first(1000), Ints(Values).subspan(Bug ? 999 : 1000, 1000));
        EXPECT_EQ(std::ranges::count(Values, 1), 1000);
      },
      {"data race", "@increase by iteration 999", "@increase by iteration 0"});
}

[[kernel]] void fillTwo(Ints First, Ints Second) {
  for (auto I : kcc::grid(First.size()))
    First[I] = Second[I] = 1; // @two
}
TEST(OwnElements, OutputsThatOverlap) {
  expectFound(
      [](bool Bug) {
        std::vector<int> Values(200);
        fillTwo(Ints(Values).first(100), Ints(Values).subspan(Bug ? 50 : 100, 100));
      },
      {"data race", "@two by iteration 50", "@two by iteration 0"});
}

[[kernel]] void number(kcc::view<int, 2> Out) {
  for (auto [I, J] : kcc::grid2(Out.extent(0), Out.extent(1)))
    Out(I, J) = static_cast<int>(I + J); // @number
}
TEST(OwnElements, AViewThatRepeatsItsElements) {
  for (const int Pitch : {0, 39, -39})
    expectFound(
        [=](bool Bug) {
          std::vector<int> Values(1000);
          number(kcc::view<int, 2>(&Values[500], {8, 40}, {Bug ? Pitch : 40, 1}));
        },
        {"data race", "@number by iteration (1, ", "@number by iteration (0, "});
}

[[kernel]] void twoPasses(bool Bug, Ints V) {
  kcc::fixed_block<2>();
  for (int Pass = 0; Pass < 2; ++Pass)
    for (const int I : kcc::grid(Bug ? Pass * 17 : 0, 64))
      V[I] += 1; // @passes
}
TEST(OwnElements, ALoopThatRunsTwice) {
  expectFound(launched(twoPasses, {.grid = 2, .block = 2}), {"@passes: data race on V["});
}

[[kernel]] void lastBlockRaces(bool Bug, Ints V) {
  [[shared]] int Tile[64];
  const unsigned T = kcc::thread_idx().x;
  Tile[Bug && kcc::block_idx().x == 3 ? T / 2 : T] = 1; // @late
  kcc::sync_block();
  V[kcc::global_idx()] = Tile[63 - T];
}
TEST(LaterBlocks, RaceByTheirIndex) {
  expectFound(
      launched(lastBlockRaces, {.grid = 4, .block = 64}),
      {"@late: data race on shared memory (byte 0)", "[block (3, 0, 0), thread (1, 0, 0)]"});
}

[[kernel]] void keepPositive(ConstInts In, Ints Out) {
  kcc::fixed_block<64>();
  [[shared]] int Tile[64];
  const unsigned T = kcc::thread_idx().x;
  if (In[kcc::global_idx()] > 0)
    Tile[T] = 1;
  kcc::sync_block();
  Out[kcc::global_idx()] = Tile[63 - T]; // @unset
}
TEST(LaterBlocks, LeaveSharedMemoryUnsetByTheirData) {
  expectFound(
      [](bool Bug) {
        std::vector<int> In(256, 1), Out(256);
        In[130] = Bug ? 0 : 1;
        kcc::launch({.grid = 4, .block = 64}, keepPositive, In, Out);
      },
      {"@unset: a read of uninitialised shared memory (byte 8)", "[block (2, 0, 0)"});
}

[[kernel]] void reverseTiles(bool Bug, Ints V) {
  kcc::fixed_block<64>();
  [[shared]] int Tile[64];
  const unsigned T = kcc::thread_idx().x, Block = kcc::block_idx().x;
  Tile[T] = static_cast<int>(T);
  kcc::sync_block();
  V[(Bug && Block == 3 ? 2 : Block) * 64 + T] = Tile[63 - T]; // @global
}
TEST(LaterBlocks, StillRaceInGlobalMemory) {
  expectFound(launched(reverseTiles, {.grid = 4, .block = 64}),
              {"@global: data race on V[128]", "[block (3, 0, 0), thread (0, 0, 0)]"});
  std::vector<int> Values(256);
  kcc::launch({.grid = 4, .block = 64}, reverseTiles, false, Values);
  for (int I = 0; I < 256; ++I)
    ASSERT_EQ(Values[I], 63 - I % 64);
}

[[kernel]] void countAndPeek(bool Bug, Ints V) {
  [[shared]] int Bins[64];
  const unsigned T = kcc::thread_idx().x;
  Bins[T] = 0;
  kcc::sync_block();
  kcc::atomic_add(Bins[V[T]], 1); // @count
  if (Bug && T == 40)
    V[T] = Bins[0]; // @peek
}
TEST(SharedAtomics, RaceWithAPlainRead) {
  expectFound(launched(countAndPeek), {"a read at @peek", "an atomic write at @count"});
}

[[kernel]] void countUnset(bool Bug, Ints V) {
  [[shared]] int Bins[64];
  const unsigned T = kcc::thread_idx().x;
  if (!Bug || T != 7)
    Bins[T] = 0;
  kcc::sync_block();
  kcc::atomic_add(Bins[63 - T], V[T]); // @add
}
TEST(SharedAtomics, NeedInitialisedMemory) {
  expectFound(launched(countUnset), {"@add: a read of uninitialised shared memory (byte 28)"});
}

} // namespace
