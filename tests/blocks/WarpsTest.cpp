#include "tests/blocks/Support.h"

#include <array>
#include <atomic>
#include <numeric>

namespace {

constexpr kcc::dim3 Shapes[] = {1, 2, 31, 32, 33, 100, 1024, {5, 7}, {3, 5, 7}, {1, 1, 64}};

/// Which threads return at once.
enum class Gaps { None, EveryThird, FirstLanes, SecondWarp };
constexpr Gaps AllGaps[] = {Gaps::None, Gaps::EveryThird, Gaps::FirstLanes, Gaps::SecondWarp};

bool leaves(unsigned Thread, Gaps Kind) {
  return (Kind == Gaps::EveryThird && Thread % 3 == 1) ||
         (Kind == Gaps::FirstLanes && Thread % 32 < 5) ||
         (Kind == Gaps::SecondWarp && Thread / 32 == 1);
}

/// The threads of one launch, for the host's model of it.
struct Team {
  kcc::dim3 Block;
  Gaps Kind;

  bool takesPart(unsigned Thread) const {
    return Thread < volumeOf(Block) && !leaves(Thread, Kind);
  }
};

template <class Result, class Check>
void checkEveryThread(void (*Kernel)(std::span<Result>, Gaps), Check Expect) {
  for (const kcc::dim3 Block : Shapes)
    for (const Gaps Kind : AllGaps) {
      std::vector<Result> Out(volumeOf(Block));
      kcc::launch({.grid = 1, .block = Block}, Kernel, Out, Kind);
      for (unsigned T = 0; T < Out.size(); ++T)
        if (!leaves(T, Kind))
          ASSERT_EQ(Out[T], Expect(Team{Block, Kind}, T))
              << "thread " << T << " of " << Out.size() << ", gaps " << int(Kind);
    }
}

using Four = std::array<unsigned, 4>;

[[kernel]] void shuffles(std::span<Four> Out, Gaps Kind) {
  choosePath();
  const unsigned T = rankInBlock();
  if (leaves(T, Kind))
    return;
  Out[T] = {kcc::shuffle(T, T * 7 + 3), kcc::shuffle_up(T, 3), kcc::shuffle_down(T, 5L),
            kcc::shuffle_xor(T, 9)};
}

TEST(Warps, ShufflesGiveTheOwnValueForAMissingLane) {
  checkEveryThread(shuffles, [](Team Threads, unsigned T) {
    const unsigned Lane = T % 32;
    const auto From = [&](unsigned Source) {
      return Source < 32 && Threads.takesPart(T - Lane + Source) ? T - Lane + Source : T;
    };
    return Four{From((T * 7 + 3) % 32), From(Lane - 3), From(Lane + 5), From(Lane ^ 9)};
  });
}

[[kernel]] void votes(std::span<Four> Out, Gaps Kind) {
  choosePath();
  const unsigned T = rankInBlock();
  if (leaves(T, Kind))
    return;
  Out[T] = {kcc::ballot(T % 5 == 0), kcc::any(T == 34), kcc::all(T % 3 != 1), kcc::lane_idx()};
}

TEST(Warps, VotesCountOnlyTheLanesThatTakePart) {
  checkEveryThread(votes, [](Team Threads, unsigned T) {
    Four Expected{0, 0, 1, T % 32};
    for (unsigned Lane = 0, Other = T - T % 32; Lane < 32; ++Lane, ++Other)
      if (Threads.takesPart(Other)) {
        Expected[0] |= unsigned{Other % 5 == 0} << Lane;
        Expected[1] |= Other == 34;
        Expected[2] &= Other % 3 != 1;
      }
    return Expected;
  });
}

/// Has no default constructor, and a size that is no multiple of a word.
struct Odd {
  explicit Odd(unsigned T) : Bytes{char(T), char(T + 1), 2, 3, char(T + 4)} {}
  bool operator==(const Odd &) const = default;
  std::array<char, 5> Bytes;
};

template <class T> bool survives(T Own, T Neighbours) {
  return kcc::shuffle_xor(Own, 1) == Neighbours;
}

[[kernel]] void shuffleTypes(std::span<int> Out) {
  choosePath();
  const unsigned T = rankInBlock(), N = T ^ 1;
  Out[T] = survives(T % 2 == 0, N % 2 == 0) + survives(char(T), char(N)) +
           survives(T / 3.0, N / 3.0) + survives(T + (1ULL << 60), N + (1ULL << 60)) +
           survives(Odd(T), Odd(N)) + survives(&Out[T], &Out[N]) +
           survives(kcc::half(float(T)), kcc::half(float(N)));
}

TEST(Warps, ShufflesMoveAnyTriviallyCopyableType) {
  Ints Out(64);
  kcc::launch({.grid = 1, .block = 64}, shuffleTypes, Out);
  EXPECT_EQ(Out, Ints(64, 7));
}

/// A polynomial hash of a sequence. Joining two is associative but not commutative.
struct Hash {
  std::uint64_t Value, Scale;
  bool operator==(const Hash &) const = default;
};

Hash hashOf(unsigned Thread) { return {Thread + 1, 1000003}; }
constexpr auto Join = [](Hash A, Hash B) {
  return Hash{A.Value * B.Scale + B.Value, A.Scale * B.Scale};
};

[[kernel]] void combine(std::span<std::array<Hash, 4>> Out, Gaps Kind) {
  choosePath();
  const unsigned T = rankInBlock();
  if (leaves(T, Kind))
    return;
  const Hash Own = hashOf(T);
  Out[T] = {kcc::warp_scan(Own, Join), kcc::warp_reduce(Own, Join), kcc::block_scan(Own, Join),
            kcc::block_reduce(Own, Join)};
}

TEST(Warps, ReductionsAndScansKeepTheOrderOfTheThreads) {
  checkEveryThread(combine, [](Team Threads, unsigned T) {
    const auto Fold = [&](unsigned First, unsigned Last) {
      Hash Total{0, 1};
      for (unsigned Other = First; Other <= Last; ++Other)
        if (Threads.takesPart(Other))
          Total = Join(Total, hashOf(Other));
      return Total;
    };
    return std::array{Fold(T - T % 32, T), Fold(T - T % 32, T | 31), Fold(0, T), Fold(0, 1023)};
  });
}

[[kernel]] void sumFloats(std::span<float> Out) {
  choosePath();
  const unsigned T = rankInBlock();
  Out[T] = kcc::block_scan(float(T * 2654435761U), std::plus{});
}

TEST(Warps, FloatSumsHaveTheSameBitsOnEveryDevice) {
  std::vector<float> Expected(200), Out(200);
  for (unsigned T = 0; T < 200; ++T)
    Expected[T] = float(T * 2654435761U);
  // The documented order: distances that double within a warp, then warp after warp.
  for (unsigned Distance = 1; Distance < 32; Distance *= 2)
    for (unsigned T = 200; T-- > 0;)
      Expected[T] += T % 32 >= Distance ? Expected[T - Distance] : 0;
  for (unsigned T = 32; T < 200; ++T)
    Expected[T] += Expected[T - T % 32 - 1];
  kcc::launch({.grid = 1, .block = 200}, sumFloats, Out);
  EXPECT_EQ(Out, Expected);
}

[[kernel]] void meetFromTwoPlaces(std::span<int> Out) {
  const int T = int(rankInBlock());
  if (T % 2 == 0)
    Out[T] = kcc::shuffle_xor(T * 10, 1);
  else
    Out[T] = -kcc::shuffle_xor(T + 100, 1);
}

TEST(Warps, LanesMeetWhateverTheirCallSite) {
  Ints Out(4);
  kcc::launch({.grid = 1, .block = 4}, meetFromTwoPlaces, Out);
  EXPECT_EQ(Out, (Ints{101, 0, 103, -20}));
}

[[kernel]] void loopPerWarp(std::span<int> Out) {
  [[shared]] int Slots[96];
  const unsigned T = rankInBlock();
  Slots[T] = int(T);
  for (unsigned Round = 0; Round < T / 32 * 100; ++Round) {
    kcc::sync_warp();
    const int Next = Slots[T - T % 32 + (T + 1) % 32];
    kcc::sync_warp();
    Slots[T] = Next;
  }
  kcc::sync_block();
  Out[T] = Slots[95 - T];
}

TEST(Warps, EachWarpMayLoopADifferentNumberOfTimes) {
  Ints Out(96);
  kcc::launch({.grid = 1, .block = 96}, loopPerWarp, Out);
  for (int T = 0; T < 96; ++T)
    EXPECT_EQ(Out[95 - T], T - T % 32 + (T + T / 32 * 100) % 32);
}

[[kernel]] void shuffleAfterTwoBarriers(std::span<int> Out) {
  kcc::fixed_block<64>();
  const int T = static_cast<int>(kcc::thread_idx().x);
  if (T < 32) {
    Out[T] = 1;
    kcc::sync_block();
  } else {
    kcc::sync_block();
    Out[T] = 2;
  }
  Out[T] += kcc::shuffle_xor(T, 1);
}

TEST(Warps, MayWaitForTheBlockAtPlacesOfTheirOwn) {
  Ints Out(64);
  kcc::launch({.grid = 1, .block = 64}, shuffleAfterTwoBarriers, Out);
  for (int T = 0; T < 64; ++T)
    ASSERT_EQ(Out[T], 1 + T / 32 + (T ^ 1));
}

[[kernel]] void halveUntilSmall(std::span<int> Cells) {
  kcc::fixed_block<96>();
  choosePath();
  int Own = Cells[kcc::thread_idx().x];
  while (kcc::block_reduce(Own, std::plus{}) > 500)
    Own /= 2;
  Cells[kcc::thread_idx().x] = Own;
}

TEST(Warps, ABlocksTotalMayEndALoop) {
  Ints Cells(96);
  std::iota(Cells.begin(), Cells.end(), 0);
  kcc::launch({.grid = 1, .block = 96}, halveUntilSmall, Cells);
  for (int T = 0; T < 96; ++T)
    ASSERT_EQ(Cells[T], T / 16);
}

[[kernel]] void awaitLaterWarp(std::span<int> Flag, std::span<int> Out) {
  kcc::fixed_block<64>();
  choosePath();
  const unsigned T = kcc::thread_idx().x;
  const std::atomic_ref Shared(Flag[0]);
  int Seen = 0;
  if (T < 32) {
    while (kcc::any((Seen = Shared.load()) == 0)) {
    }
  } else if (Seen = kcc::shuffle(static_cast<int>(T), 5); T == 32) {
    Shared.store(Seen);
  }
  Out[T] = Seen;
}

TEST(Warps, OneThatPollsLetsALaterOneRun) {
  Ints Flag(1), Out(64);
  kcc::launch({.grid = 1, .block = 64}, awaitLaterWarp, Flag, Out);
  EXPECT_EQ(Out, Ints(64, 37));
}

} // namespace
