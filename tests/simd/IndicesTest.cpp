// What a gang assumes about its indices, and the cases in which that does not hold.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <climits>
#include <numeric>

namespace {

template <class Index> unsigned classify(Index I, Index Low, Index High, unsigned Old) {
  if (I >= Low && I < High)
    return Old + 1;
  return I == High || I < Low - 3 ? Old * 3 : Old;
}

template <class Index>
[[kernel]] void classifyAll(Index Start, Index Low, Index High, std::span<unsigned> Out) {
  const auto Own = kcc::global_idx();
  const auto I = static_cast<Index>(static_cast<std::uint64_t>(Start) + Own);
  if (I >= Low && I < High)
    Out[Own] += 1;
  else if (I == High || I < Low - 3)
    Out[Own] *= 3;
}

template <class Index> void expectClassified() {
  constexpr Index Most = std::numeric_limits<Index>::max();
  for (const Index Start : {Index(0), Index(-21), Index(Most - 37), Index(Most - 63)})
    for (const auto &[Low, High] :
         {std::pair<Index, Index>(3, 40), {16, 48}, {5, Most}, {Most - 30, Most - 2}}) {
      std::vector<unsigned> Out(128, 5);
      kcc::launch({.grid = 2, .block = 64}, classifyAll<Index>, Start, Low, High, Out);
      for (std::uint64_t Own = 0; Own < Out.size(); ++Own)
        ASSERT_EQ(Out[Own], classify<Index>(Start + Own, Low, High, 5))
            << "from " << Start << " in " << Low << " to " << High << ", thread " << Own;
    }
}

TEST(Bounds, HoldWhereAGangWrapsRound) {
  expectClassified<int>();
  expectClassified<unsigned>();
  expectClassified<std::size_t>();
}

[[kernel]] void shiftFrom(int Offset, int Count, std::span<const int> In, std::span<int> Out) {
  const int T = static_cast<int>(kcc::thread_idx().x);
  // The sum would overflow in the threads that are left out.
  if (T < Count)
    Out[T] = In[static_cast<long>(Offset + T) - Offset] + 1;
}

TEST(Extensions, IgnoreIdleLanes) {
  std::vector<int> In(64), Out(64), Expected(64);
  std::iota(In.begin(), In.end(), 0);
  std::iota(Expected.begin(), Expected.begin() + 21, 1);
  kcc::launch({.grid = 1, .block = 64}, shiftFrom, INT_MAX - 20, 21, In, Out);
  EXPECT_EQ(Out, Expected);
}

[[kernel]] void rotateRing(int Size, int Shift, std::span<const int> In, std::span<int> Out) {
  for (const int I : kcc::grid(static_cast<int>(Out.size())))
    Out[I] = (I ^ Shift) & 1 ? In[(I + Shift) & (Size - 1)] : -In[I & (Size - 1)];
}

TEST(Rings, WrapAtAnyPowerOfTwo) {
  std::vector<int> In(256), Out(1000);
  std::iota(In.begin(), In.end(), 1);
  for (const int Size : {1, 4, 16, 256})
    for (const int Shift : {0, 5, -3}) {
      rotateRing(Size, Shift, In, Out);
      for (int I = 0; I < 1000; ++I)
        ASSERT_EQ(Out[I], (I ^ Shift) & 1 ? In[(I + Shift) & (Size - 1)] : -In[I & (Size - 1)]);
    }
}

struct Link {
  int Target;
  unsigned Weight;
};

unsigned hashRow(std::span<const int> Starts, std::span<const Link> Links,
                 std::span<const unsigned> Values, int Row) {
  unsigned Hash = 1;
  for (int K = Starts[Row]; K < Starts[Row + 1]; ++K)
    if (Links[K].Target >= 0)
      Hash = Hash * Links[K].Weight + Values[Links[K].Target] / (Hash | 1);
  return Hash;
}

[[kernel]] void hashRows(std::span<const int> Starts, std::span<const Link> Links,
                         std::span<const unsigned> Values, std::span<unsigned> Out) {
  for (const int Row : kcc::grid(static_cast<int>(Out.size())))
    Out[Row] = hashRow(Starts, Links, Values, Row);
}

TEST(SparseRows, MayBeEmptyAndSoMayTheirSpans) {
  for (const int Targets : {0, 1, 50}) {
    std::vector<int> Starts{0};
    std::vector<Link> Links;
    for (unsigned Row = 0; Row < 300; ++Row) {
      for (unsigned K = 0; K < Row * 7 % 11 % 6; ++K)
        Links.push_back({static_cast<int>((Row + K) % (Targets + 1)) - 1, Row + K});
      Starts.push_back(static_cast<int>(Links.size()));
    }
    std::vector<unsigned> Values(Targets), Out(300);
    std::iota(Values.begin(), Values.end(), 1'000'000);
    hashRows(Starts, Links, Values, Out);
    for (int Row = 0; Row < 300; ++Row)
      ASSERT_EQ(Out[Row], hashRow(Starts, Links, Values, Row)) << Row << " of " << Targets;
  }
}

} // namespace
