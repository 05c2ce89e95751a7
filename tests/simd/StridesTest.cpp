// Loops in which a block's threads share a row, and loops along the rows of views.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <climits>
#include <numeric>

namespace {

std::vector<unsigned> pattern(std::size_t Count) {
  std::vector<unsigned> Values(Count);
  for (std::size_t I = 0; I < Count; ++I)
    Values[I] = I * 7919 % 1009;
  return Values;
}

/// The product makes the order matter, and the last index shows where the loop ended.
template <class Index>
unsigned hashShare(const unsigned *In, Index Origin, Index First, Index End, Index Step) {
  unsigned Hash = 1;
  Index J = First;
  for (; J < End; J += Step)
    Hash = Hash * 31 + In[J - Origin];
  return Hash + static_cast<unsigned>(J);
}

template <class Index>
[[kernel]] void hashShares(Index Start, Index End, Index Step, std::span<const unsigned> In,
                           std::span<unsigned> Out) {
  const auto [X, Y, Z] = kcc::thread_idx();
  Out[Y * kcc::block_dim().x + X] = hashShare<Index>(In.data(), Start, Start + X, End, Step);
}

template <class Index> void expectSharesHashed(Index Start) {
  const std::vector In = pattern(700);
  for (const unsigned Width : {32, 64, 100})
    for (const Index Length : {0, 1, 63, 64, 65, 200, 700})
      for (const Index Step : {Width, 7U, 3 * Width}) {
        std::vector<unsigned> Out(2 * Width);
        kcc::launch({.grid = 1, .block = {Width, 2}}, hashShares<Index>, Start, Start + Length,
                    Step, In, Out);
        for (unsigned T = 0; T < Out.size(); ++T)
          ASSERT_EQ(Out[T],
                    hashShare<Index>(In.data(), Start, Start + T % Width, Start + Length, Step))
              << Start << " + " << Length << " by " << Step << ", thread " << T << " of " << Width;
      }
}

TEST(StrideLoops, EachThreadKeepsItsOwnIterationsInOrder) {
  expectSharesHashed<int>(0);
  expectSharesHashed<int>(-90);
  expectSharesHashed<unsigned>(INT_MAX - 90U);
  expectSharesHashed<std::size_t>(UINT_MAX - 90UL);
}

[[kernel]] void scaleByTotal(int Columns, std::span<unsigned> Cells) {
  const int First = kcc::block_idx().x * Columns, Own = kcc::thread_idx().x;
  unsigned Total = 0;
  for (int J = Own; J < Columns; J += kcc::block_dim().x)
    Total += Cells[First + J];
  Total = kcc::block_reduce(Total, std::plus{});
  for (int J = Own; J < Columns; J += kcc::block_dim().x)
    if (J % 3 != 0)
      Cells[First + J] *= Total;
}

TEST(StrideLoops, MixWithTheKernelsOwnWaits) {
  for (const int Columns : {5, 128, 1000}) {
    std::vector Cells = pattern(3 * Columns), Expected = Cells;
    kcc::launch({.grid = 3, .block = 128}, scaleByTotal, Columns, Cells);
    for (auto Row = Expected.begin(); Row != Expected.end(); Row += Columns) {
      const unsigned Total = std::reduce(Row, Row + Columns);
      for (int J = 0; J < Columns; ++J)
        Row[J] *= J % 3 != 0 ? Total : 1;
    }
    EXPECT_EQ(Cells, Expected) << Columns;
  }
}

[[kernel]] void handOver(std::span<const unsigned> In, std::span<unsigned> Out) {
  [[shared]] unsigned Sums[64];
  const unsigned Own = kcc::thread_idx().x;
  if (Own < 32) {
    kcc::sync_block();
    Out[Own] = Sums[Own + 32];
  }
  unsigned Sum = 0;
  for (std::size_t J = Own; J < In.size(); J += 64)
    Sum += In[J];
  if (Own >= 32) {
    Sums[Own] = Sum;
    kcc::sync_block();
  }
}

TEST(StrideLoops, MayLieBetweenTwoBarriersThatMeet) {
  const std::vector In(5 * 64, 3U);
  std::vector Out(32, 0U);
  kcc::launch({.grid = 1, .block = 64}, handOver, In, Out);
  EXPECT_EQ(Out, std::vector(32, 15U));
}

[[kernel]] void shareByWarp(int Rows, int Columns, std::span<unsigned> Cells) {
  const int Row = static_cast<int>(kcc::global_idx() / kcc::warp_size);
  if (Row >= Rows)
    return;
  unsigned Total = 0;
  for (int J = kcc::lane_idx(); J < Columns; J += kcc::warp_size)
    Total += Cells[Row * Columns + J];
  Total = kcc::warp_reduce(Total, std::plus{});
  for (int J = kcc::lane_idx(); J < Columns; J += kcc::warp_size)
    Cells[Row * Columns + J] += Total;
}

TEST(StrideLoops, AWarpMayHaveARowOfItsOwn) {
  constexpr int Rows = 10, Columns = 77;
  std::vector Cells = pattern(Rows * Columns), Expected = Cells;
  kcc::launch({.grid = 3, .block = 128}, shareByWarp, Rows, Columns, Cells);
  for (auto Row = Expected.begin(); Row != Expected.end(); Row += Columns)
    std::for_each_n(Row, Columns,
                    [Total = std::reduce(Row, Row + Columns)](unsigned &Cell) { Cell += Total; });
  EXPECT_EQ(Cells, Expected);
}

float mixRow(kcc::view<const float, 1> Row) {
  float Mix = 0;
  for (std::size_t J = 0; J < Row.size(); ++J)
    Mix = Row[J] - Mix / 2;
  return Mix;
}

[[kernel]] void mixRows(kcc::view<const float, 2> In, std::span<float> Out) {
  for (auto Row : kcc::grid(In.extent(0)))
    Out[Row] = mixRow(In[Row]);
}

TEST(ViewRows, AreWalkedWithAnyStride) {
  const std::vector Whole = pattern(70 * 45);
  const std::vector<float> Cells(Whole.begin(), Whole.end());
  const kcc::view<const float, 2> All(std::span(Cells), {70, 45});
  for (const auto &In : {All, All.transpose(), All.slice(1, 2, 40), All.slice(1, 1, 45, 3),
                         All.slice(1, 44, -1, -1)}) {
    std::vector<float> Out(In.extent(0));
    mixRows(In, Out);
    for (std::size_t Row = 0; Row < Out.size(); ++Row)
      ASSERT_EQ(Out[Row], mixRow(In[Row])) << "row " << Row << ", stride " << In.stride(1);
  }
}

} // namespace
