#include "tests/blocks/Support.h"

#include <numeric>

namespace {

using Matrix = kcc::view<int, 2>;

Ints counting(std::size_t Size) {
  Ints Values(Size);
  std::iota(Values.begin(), Values.end(), 0);
  return Values;
}

[[kernel]] void copy(kcc::view<const int, 2> From, Matrix To) {
  for (auto [I, J] : kcc::grid2(To.extent(0), To.extent(1)))
    To(I, J) = From[I][J];
}

TEST(Views, SlicesTransposesAndNegativeStridesAreStaged) {
  Ints From = counting(12), To(6);
  const Matrix Source(From, {3, 4});
  copy(Source.slice(1, 3, 0, -2).transpose(), Matrix(To, {2, 3}));
  EXPECT_EQ(To, (Ints{3, 7, 11, 1, 5, 9}));
  copy(Matrix(&From[5], {2, 3}, {0, -1}), Matrix(&To[5], {2, 3}, {-1, -2}));
  EXPECT_EQ(To, (Ints{3, 3, 4, 4, 5, 5}));
}

TEST(Views, GapsKeepTheirValues) {
  Ints From = counting(4), To(12, -1);
  copy(Matrix(From, {2, 2}), Matrix(To, {3, 4}).slice(0, 2, -1, -2).slice(1, 1, 4, 2));
  EXPECT_EQ(To, (Ints{-1, 2, -1, 3, -1, -1, -1, -1, -1, 0, -1, 1}));
}

TEST(Views, InterleavedViewsOfOneArray) {
  Ints Values = counting(6);
  const Matrix All(Values, {3, 2});
  copy(All.slice(1, 0, 1), All.slice(1, 1, 2));
  EXPECT_EQ(Values, (Ints{0, 0, 2, 2, 4, 4}));
}

TEST(Views, EmptyAndLongAxes) {
  copy(Matrix(), Matrix());
  Ints From = counting(140'000), To(140'000);
  copy(Matrix(From, {0, 9}), Matrix(To, {0, 9}));
  copy(Matrix(From, {2, 70'000}).transpose(), Matrix(To, {70'000, 2}));
  for (int I = 0; I < 140'000; ++I)
    ASSERT_EQ(To[I], I / 2 + I % 2 * 70'000);
}

TEST(Views, OfDeviceMemoryAreNotCopied) {
  kcc::buffer<int> From(counting(6)), To(6);
  const auto Before = kcc::stats();
  copy(Matrix(From, {2, 3}).transpose(), Matrix(To, {3, 2}));
  EXPECT_EQ(kcc::stats().bytes_to_device, Before.bytes_to_device);
  EXPECT_EQ(To.to_vector(), (Ints{0, 3, 1, 4, 2, 5}));
}

[[kernel]] void farElement(Matrix Values, std::span<int> Out) {
  Out[0] = Values.slice(0, 1LL << 32, (1LL << 32) + 2)(1, 1) + int(Values.size() >> 34);
}

TEST(Views, IndicesPast32Bits) {
  Ints Values{5, 7}, Out(1);
  farElement(Matrix(Values.data(), {1LL << 33, 2}, {0, 1}), Out);
  EXPECT_EQ(Out[0], 8);
}

[[kernel]] void throughSharedTile(kcc::view<int, 3> Stack, int Stop) {
  [[shared]] int Memory[12];
  const Matrix Tile(Memory, {3, 4}), Layer = Stack[kcc::block_idx().x].slice(1, 0, Stop);
  const kcc::dim3 At = kcc::thread_idx();
  Tile(At.y, At.x) = Layer[At.y][At.x];
  kcc::sync_block();
  Layer(At.y, At.x) *= 100;
  Layer[At.y][At.x] += Tile.slice(0, 2, -1, -1).transpose()(At.x, At.y);
}

TEST(Views, AreMadeAndCheckedInsideKernels) {
  Ints Values = counting(24);
  const kcc::view<int, 3> Stack(Values, {2, 3, 4});
  kcc::launch({.grid = 2, .block = {4, 3}}, throughSharedTile, Stack, 4);
  for (int I = 0; I < 24; ++I)
    EXPECT_EQ(Values[I], 100 * I + I + 8 - I % 12 / 4 * 8);
  EXPECT_ERROR("outside its view", kcc::launch({.block = {4, 3}}, throughSharedTile, Stack, 5));
}

TEST(Views, BadShapesAreErrorsOnTheHost) {
  Ints Values(6);
  EXPECT_ERROR("more elements", Matrix(Values, {2, 4}));
  EXPECT_ERROR("more elements", Matrix(Values, {1LL << 32, 1LL << 32}));
  EXPECT_ERROR("negative", Matrix(Values, {-2, -3}));
  const Matrix Whole(Values, {2, 3});
  EXPECT_ERROR("axis", Whole.slice(2, 0, 1));
  EXPECT_ERROR("outside", Whole.slice(0, -1, 1));
  EXPECT_ERROR("step", Whole.slice(0, 0, 1, 0));
  EXPECT_TRUE(Whole.slice(1, 9, 3).empty());
}

} // namespace
