// Whichever entry a launch gets, the results are those of the serial loop. The simulator faults
// on a misaligned access, and on ld.global.nc of memory that the kernel writes.
#include "tests/e2e/Expectations.h"
#include "tests/nvptx/Kernels.h"

#include <kcc/algorithm.hpp>

#include <algorithm>
#include <numeric>

namespace {

using Ints = std::vector<int>;

constexpr std::size_t Sizes[] = {0, 1, 2, 3, 4, 5, 15, 16, 17, 63, 1023, 1024, 1030};
const kcc::config Shapes[] = {
    {}, {.grid = 1, .block = 3}, {.grid = 3, .block = 64}, {.grid = {2, 2}, .block = {4, 3}}};

template <class Function> auto tableOf(std::size_t Count, Function F) {
  std::vector<decltype(F(0))> Values(Count);
  for (std::size_t I = 0; I < Count; ++I)
    Values[I] = F(static_cast<int>(I));
  return Values;
}

Ints squares(std::size_t Count) {
  return tableOf(Count, [](int I) { return I * I % 201 - 60; });
}

/// Runs Y = Map(X, Y) at every size, shape and pair of offsets, in host and in device memory.
/// The elements round Y must keep their values.
template <class From, class To, class Kernel, class Function>
void checkMap(Kernel Run, Function Map) {
  constexpr std::size_t Margin = 20;
  for (const std::size_t Size : Sizes)
    for (const auto &[SkipX, SkipY] : {std::pair(0, 0), {1, 0}, {0, 1}, {2, 2}, {16, 16}})
      for (const kcc::config &Shape : Shapes) {
        SCOPED_TRACE(testing::Message() << Size << " elements at " << SkipX << " and " << SkipY);
        const auto X = tableOf(Size + Margin, [](int I) { return From(I * 7 % 101 - 30); });
        auto Y = tableOf(Size + Margin, [](int I) { return To(I % 13); }), Wanted = Y;
        for (std::size_t I = 0; I < Size; ++I)
          Wanted[SkipY + I] = Map(X[SkipX + I], Y[SkipY + I]);
        kcc::buffer<From> DeviceX(X);
        kcc::buffer<To> DeviceY(Y);
        const auto Launch = [&](In<From> A, Out<To> B) {
          kcc::launch(Shape, [&] { Run(A.subspan(SkipX, Size), B.subspan(SkipY, Size)); });
        };
        Launch(DeviceX, DeviceY);
        ASSERT_EQ(DeviceY.to_vector(), Wanted);
        Launch(X, Y);
        ASSERT_EQ(Y, Wanted);
      }
}

TEST(Elementwise, Floats) {
  checkMap<float, float>([](auto X, auto Y) { saxpy(2, X, Y); },
                         [](float X, float Y) { return Y + 2 * X; });
}

TEST(Elementwise, Bytes) {
  checkMap<std::uint8_t, std::uint8_t>(invertBytes, [](int X, int) { return ~X; });
}

TEST(Elementwise, MixedSizesAndBranches) {
  kcc::buffer<int> Negatives(1);
  int Expected = 0;
  checkMap<int, double>([&](auto X, auto Y) { branchy(X, Y, Negatives); },
                        [&](int X, double) {
                          Expected += X < 0 ? 2 : 0;
                          return X % 3 == 0 ? 0 : 1000 / X;
                        });
  EXPECT_EQ(Negatives.to_vector()[0], Expected);
}

TEST(Elementwise, ConditionalStoresLeaveTheRest) {
  checkMap<int, int>(keepPositives, [](int X, int Y) { return X > 0 ? X : Y; });
}

TEST(Elementwise, StructsAtAnyAlignmentOfTheirOwn) {
  constexpr std::size_t Count = 38;
  const Ints X = squares(2 * Count + 4);
  const kcc::buffer<int> From(X);
  for (const int Skip : {0, 1, 2, 3, 4}) {
    kcc::buffer<int> To(2 * Count);
    swapHalves({reinterpret_cast<const Pair *>(From.data() + Skip), Count},
               {reinterpret_cast<Pair *>(To.data()), Count});
    EXPECT_EQ(To.to_vector(), tableOf(2 * Count, [&](int I) { return X[Skip + (I ^ 1)] + I % 2; }));
    using Quad = std::array<int, 4>;
    copyQuads({reinterpret_cast<const Quad *>(From.data() + Skip), Count / 2},
              {reinterpret_cast<Quad *>(To.data()), Count / 2});
    EXPECT_EQ(To.to_vector(), tableOf(2 * Count, [&](int I) { return X[Skip + I]; }));
  }
}

TEST(Elementwise, ReductionsCarryTheirSums) {
  for (const std::size_t Size : Sizes)
    for (const kcc::config &Shape : Shapes) {
      const Ints X = squares(Size);
      Ints Total(1);
      kcc::launch({.grid = Shape.grid, .block = Shape.block.x}, sum, X, Total);
      EXPECT_EQ(Total[0], std::accumulate(X.begin(), X.end(), 0)) << Size;
    }
}

TEST(Elementwise, RawPointers) {
  const Ints X = squares(41);
  kcc::buffer<int> From(X), To(41);
  addRaw(From.data(), To.data(), 41);
  addRaw(To.data(), To.data(), 41);
  addRaw(To.data() + 21, To.data() + 1, 20);
  addRaw(From.data(), nullptr, -5);
  EXPECT_EQ(To.to_vector(),
            tableOf(41, [&](int I) { return 2 * X[I] + (I >= 1 && I <= 20 ? 2 * X[I + 20] : 0); }));
}

TEST(Elementwise, ACheckComesBeforeTheLoadThatItGuards) {
  kcc::buffer<int> X(6), Y(64);
  EXPECT_ERROR("'checkedCopy' failed", checkedCopy(X, Y));
  checkedCopy(Y, X);
}

TEST(Overlap, InPlace) {
  std::vector<float> Host(50, 1);
  kcc::buffer<float> Device(Host);
  saxpy(2, Host, Host);
  saxpy(2, Device, Device);
  EXPECT_EQ(Host, std::vector<float>(50, 3));
  EXPECT_EQ(Device.to_vector(), Host);
}

TEST(Overlap, ResultsMayReplaceEitherOperand) {
  for (const std::size_t Size : Sizes) {
    const Ints X = squares(Size + 4);
    kcc::buffer<int> A(X), B(X);
    add(A, B, A);
    add(A, B, B);
    add(B, B, B);
    EXPECT_EQ(B.to_vector(), tableOf(Size + 4, [&](int I) { return 6 * X[I]; }));
  }
  kcc::buffer<int> Ones(Ints(24, 1));
  const In<int> Front = In<int>(Ones).first(20);
  kcc::launch({}, add, Front, Front, Out<int>(Ones).last(20));
  EXPECT_EQ(Ones.to_vector(), tableOf(24, [](int I) { return 1 << I / 4; }));
}

TEST(Overlap, InPlaceLoadsSeeEarlierStores) {
  kcc::buffer<int> X(Ints(40, 1)), Seen(1);
  storeAndReload(X, X, Seen);
  EXPECT_EQ(Seen.to_vector()[0], 7 * 40);
  kcc::launch({}, addFirst, X, X);
  EXPECT_EQ(X.to_vector(), tableOf(40, [](int I) { return I == 0 ? 14 : 21; }));
}

TEST(Overlap, OneThreadSeesItsOwnEarlierIterations) {
  for (const std::size_t Distance : {1, 4, 28, 32}) {
    std::vector<float> Host(32 + Distance, 1), Wanted = Host;
    for (std::size_t I = 0; I < 32; ++I)
      Wanted[I + Distance] += Wanted[I];
    kcc::buffer<float> Device(Host);
    for (const Out<float> All : {Out<float>(Host), Out<float>(Device)})
      kcc::launch({}, saxpy, 1, All.first(32), All.last(32));
    EXPECT_EQ(Host, Wanted) << Distance;
    EXPECT_EQ(Device.to_vector(), Wanted) << Distance;
  }
}

TEST(Overlap, StoresKeepTheirOrder) {
  kcc::buffer<int> A(40), B(40), Seen(40);
  reread(A, B, Seen);
  EXPECT_EQ(Seen.to_vector(), Ints(40, 1));
  reread(A, A, Seen);
  EXPECT_EQ(Seen.to_vector(), Ints(40, 2));
}

TEST(Overlap, WritesThatNoArgumentShows) {
  kcc::buffer<int> X(64), Y(32);
  const In<int> Front(X.data(), 32);
  const auto Targets = tableOf(32, [&](int I) { return X.data() + I; });
  const auto Changes = [&] { return std::exchange(Y, kcc::buffer<int>(32)).to_vector(); };
  writeThroughElements(Targets, Front, Y);
  EXPECT_EQ(Changes(), Ints(32, 10));
  writeThroughConst(Front, Front, Y);
  EXPECT_EQ(Changes(), Ints(32, 10));
  writeBeforeEnd(X.data() + 64, Front, Y, 64);
  EXPECT_EQ(Changes(), Ints(32, 10));
  writeBeforeEnd(X.data() + 40, Front, Y, 40);
  EXPECT_EQ(Changes(), Ints(32, 10));
}

TEST(Overlap, AcrossAGridBarrier) {
  const Ints X = squares(100);
  Ints Middle(100), Y = X;
  rotateTwice(Y, Middle, Y);
  EXPECT_EQ(Y, tableOf(100, [&](int I) { return X[(I + 2) % 100]; }));
}

TEST(Dealing, EqualRangesGiveAThreadTheSameValues) {
  for (const std::size_t Size : Sizes) {
    std::vector<unsigned> First(Size), Second(Size);
    kcc::launch({.grid = 2, .block = 5}, ownersInTwoLoops, First, Second);
    EXPECT_EQ(First, Second);
    kcc::launch({.grid = 2, .block = 5}, ownersInUnlikeLoops, First, Second);
    EXPECT_EQ(First, std::vector(Second.rbegin(), Second.rend()));
  }
}

TEST(Dealing, AGpuDealsRunsWhateverTheLengthButOnlyToAlignedArguments) {
  if (!kcc::current_device().is_gpu())
    GTEST_SKIP() << "the CPU has its own runs";
  kcc::buffer<unsigned> Long(47), Short(18);
  const auto Owners = [](std::size_t Count, int Run) {
    return tableOf(Count, [=](int I) { return unsigned(I / Run % 3); });
  };
  kcc::launch({.block = 3}, ownersInTwoLoops, Long, Short);
  EXPECT_EQ(Long.to_vector(), Owners(47, 4));
  EXPECT_EQ(Short.to_vector(), Owners(18, 4));
  kcc::launch({.block = 3}, ownersInTwoLoops, Long, Out<unsigned>(Short).subspan(1));
  EXPECT_EQ(Long.to_vector(), Owners(47, 1));
}

TEST(Indices, ViewsOfAnyStridesAndExtents) {
  const Ints X = squares(40 * 40);
  for (const int Side : {2, 3, 17, 40})
    for (const kcc::config &Shape : Shapes) {
      const kcc::view<const int, 2> Rows(X, {Side, Side});
      for (const auto &From : {Rows, Rows.transpose(), Rows.slice(0, Side - 1, -1, -1)}) {
        Ints Y(Side * Side), Wanted = Y;
        for (int I = 1; I < Side - 1; ++I)
          for (int J = 1; J < Side - 1; ++J)
            Wanted[I * Side + J] =
                From(I - 1, J) + From(I + 1, J) + From(I, J - 1) + From(I, J + 1);
        kcc::launch(Shape, inner, From, kcc::view<int, 2>(Y, {Side, Side}));
        EXPECT_EQ(Y, Wanted) << Side;
      }
    }
  Ints Y(5);
  EXPECT_ERROR("2^64 iterations", inner({X, {1, 5}}, {Y, {1, 5}}));
}

TEST(Indices, NeighboursAtAnyDistanceAndInReverse) {
  const Ints All = squares(30 * 50);
  const auto X = kcc::view<const int, 2>(All, {30, 50}).slice(1, 3, 20);
  Ints Y(21 * 17);
  farNeighbours(21, X, Y);
  EXPECT_EQ(Y, tableOf(Y.size(), [&](int At) {
              return X(At / 17 + 9, At % 17) - X(At / 17 + 2, 16 - At % 17) + X(21 - At / 17, 0);
            }));
}

TEST(Indices, AViewOfMoreThanTwoToThe31Elements) {
  constexpr std::size_t Columns = 800'000'000;
  const std::size_t Bytes = 3 * Columns;
  const kcc::detail::algorithms::scratch<char> Memory(Bytes);
  markCorners({Memory.all(), {3, Columns}});
  for (std::size_t Corner = 0; Corner < 6; ++Corner) {
    std::array<char, 1> Found{};
    kcc::copy(Memory.read().subspan(Corner / 2 * Columns + Corner % 2 * (Columns - 1), 1), Found);
    EXPECT_EQ(Found[0], static_cast<char>(1 + Corner));
  }
}

TEST(LocalArrays, KeepTheirMeaningInRegisters) {
  const Ints X = squares(100);
  Ints Y(60);
  runningMaxima(3, X, Y);
  EXPECT_EQ(Y, tableOf(60, [&](int I) { return runningMaximum(3, &X[I]); }));
  secondLargest(30, X, Y);
  EXPECT_EQ(Y, tableOf(60, [&](int I) {
              Ints Row(&X[I], &X[I + 30]);
              std::ranges::sort(Row);
              return Row[28];
            }));
}

TEST(Warps, WholeOrBroken) {
  const Ints X = squares(192);
  Ints Y(192), Short(110);
  kcc::launch({.grid = 2, .block = 96}, wholeWarps, X, Y);
  EXPECT_EQ(Y, tableOf(192, [&](int I) {
              const auto First = X.begin() + I / 96 * 96;
              return X[I % 32 < 29 ? I + 3 : I] + std::accumulate(First, X.begin() + I + 1, 0) +
                     std::accumulate(First, First + 96, 0);
            }));
  kcc::launch({.grid = 2, .block = 96}, brokenWarps, X, Short);
  EXPECT_EQ(Short, tableOf(110, [&](int I) { return X[I % 32 < 29 && I < 107 ? I + 3 : I]; }));
}

TEST(Indices, ThreeAxes) {
  for (const auto &[Rows, Columns] : {std::pair(0, 3), {1, 1}, {7, 5}, {2, 90}})
    for (const kcc::config &Shape : Shapes) {
      Ints Y(3 * Rows * Columns);
      kcc::launch(Shape, number, kcc::view<int, 3>(Y, {3, Rows, Columns}));
      EXPECT_EQ(Y, tableOf(Y.size(), [&](int I) {
                  return I / (Rows * Columns) * 10'000 + I / Columns % Rows * 100 + I % Columns;
                }));
    }
}

TEST(Indices, AFixedRowLength) {
  for (const int Rows : {0, 1, 30})
    for (const kcc::config &Shape : Shapes) {
      Ints Y(8 * Rows);
      kcc::launch(Shape, numberRows, Rows, Y);
      EXPECT_EQ(Y, tableOf(Y.size(), [](int I) { return I / 8 * 100 + I % 8; }));
    }
}

TEST(Indices, PastTwoToThe32) {
  for (const std::uint64_t Count : {7, 8, 16, 17, 40}) {
    std::vector<std::uint64_t> Y(Count);
    steps(3, Count << 28, Y);
    EXPECT_EQ(Y, tableOf(Count, [](int I) { return 3 + (std::uint64_t(I) << 28) * 5; }));
  }
  const char Origin = 0;
  for (const std::int64_t Stride : {INT32_MAX + 0L, INT32_MAX + 1L, 5L << 32, -3L}) {
    std::vector<std::int64_t> Y(9);
    rowOffsets({&Origin, {9, 1}, {Stride, 1}}, Y);
    EXPECT_EQ(Y, tableOf(9, [&](int I) { return I * Stride; }));
  }
}

TEST(Indices, Neighbours) {
  const Ints X = squares(31);
  Ints Y(30);
  differences(X, Y);
  EXPECT_EQ(Y, tableOf(30, [&](int I) { return X[I + 1] - X[I]; }));
}

TEST(Parameters, AreIndexedInPlaceOrCopiedIfChanged) {
  const Ints Rows[] = {squares(90), Ints(90, 1000), Ints(90, 2000)};
  Tables T{0, {}, {Rows[0], Rows[1], Rows[2]}};
  std::iota(T.Weights, T.Weights + 40, 5);
  Ints Y(90);
  lookUp(T, Y);
  EXPECT_EQ(Y, tableOf(90, [&](int I) { return 5 + I % 40 + Rows[I % 3][I]; }));
  changeWeights(T, Y);
  EXPECT_EQ(Y, tableOf(90, [&](int I) { return 5 + I % 40 + (I % 40 == 7 ? -1 : 12); }));
  for (const int Count : {0, 1, 11, 40}) {
    Y.assign(90, 0);
    sumWeights(T, Count, Y);
    EXPECT_EQ(Y, Ints(90, std::accumulate(T.Weights, T.Weights + Count, 0,
                                          [](int Sum, int W) { return Sum * 3 % 1001 + W; })));
  }
  choose(Rows[0], In<int>(Rows[1]).first(50), -7, Y);
  EXPECT_EQ(Y, tableOf(90, [&](int I) { return I % 2 == 0 ? Rows[0][I] : I < 50 ? 1000 : -7; }));
}

TEST(AddressSpaces, ReachAFunctionThatIsNotInlined) {
  Ints Y(32);
  const Ints Twos(32, 2);
  kcc::launch({.block = 32}, callHelper, Twos, Y);
  EXPECT_EQ(Y, tableOf(32, [](int T) { return T * (T - 1); }));
}

TEST(Atomics, WorkInEachScope) {
  Ints Counts(3), Flag{1}, Y(3);
  kcc::launch({.grid = 2, .block = 40}, countInScopes, Counts);
  EXPECT_EQ(Counts, (Ints{5, 80, -160}));
  kcc::launch({.block = 3}, readAfterFlag, Flag, Counts, Y);
  EXPECT_EQ(Y, Counts);
}

} // namespace
