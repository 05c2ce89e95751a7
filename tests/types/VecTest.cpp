#include <kcc/kcc.hpp>

#include <gtest/gtest.h>

#include <functional>

using kcc::vec;
using Float4 = vec<float, 4>;
using Int4 = vec<int, 4>;
using Bool4 = vec<bool, 4>;

static_assert(std::is_trivial_v<Float4> && sizeof(Float4) == 16 && alignof(Float4) == 16);
static_assert(alignof(vec<char, 2>) == 2 && alignof(vec<kcc::half, 4>) == 8);
static_assert(sizeof(vec<double, 16>) == 128 && alignof(vec<double, 16>) == 16);
static_assert(Float4(2) == Float4{2, 2, 2, 2} && Float4{} == 0 && Int4(Float4(2.5)) == 2);
static_assert(!std::is_constructible_v<Float4, float, float>);
static_assert(!std::is_invocable_v<std::multiplies<>, Int4, double>);
static_assert(!std::is_invocable_v<std::multiplies<>, Float4, vec<float, 2>>);
static_assert(!std::is_invocable_v<std::multiplies<>, Float4, decltype(Float4() == 0)>);
static_assert(!std::is_invocable_v<std::modulus<>, Float4, Float4>);

namespace {

[[kernel]] void applyOperators(Int4 A, Int4 B, std::span<Int4> Numbers, std::span<Bool4> Masks) {
  size_t Next = 0;
  for (const Int4 Value :
       {A + B, A - B, A * B, A / B, A % B, A & B, A | B, A ^ B, B << 1, B >> 1, -A, ~A, 10 - A})
    Numbers[Next++] = Value;
  Next = 0;
  for (const Bool4 Value :
       std::initializer_list<Bool4>{(A < B), A <= B, (A > B), 0 >= A, A == B, A != B, !A})
    Masks[Next++] = Value;
}

TEST(Vec, WorksElementByElement) {
  std::vector<Int4> Numbers(13);
  std::vector<Bool4> Masks(7);
  applyOperators({7, -7, 0, 3}, {2, 2, 5, 3}, Numbers, Masks);
  const std::vector<Int4> WantedNumbers{
      {9, -5, 5, 6},  {5, -9, -5, 0},  {14, -14, 0, 9}, {3, -3, 0, 1}, {1, -1, 0, 0},
      {2, 0, 0, 3},   {7, -5, 5, 3},   {5, -5, 5, 0},   {4, 4, 10, 6}, {1, 1, 2, 1},
      {-7, 7, 0, -3}, {-8, 6, -1, -4}, {3, 17, 10, 7}};
  const std::vector<Bool4> WantedMasks{{0, 1, 1, 0}, {0, 1, 1, 1}, {1, 0, 0, 0}, {0, 1, 1, 0},
                                       {0, 0, 0, 1}, {1, 1, 1, 0}, {0, 0, 1, 0}};
  EXPECT_EQ(Numbers, WantedNumbers);
  EXPECT_EQ(Masks, WantedMasks);
}

TEST(Vec, EqualityAsABoolSpeaksOfTheWhole) {
  const Int4 A{1, 2, 3, 4}, B{1, 2, 0, 4};
  EXPECT_FALSE(A == B);
  EXPECT_TRUE(A != B);
  EXPECT_TRUE(A == Int4(1, 2, 3, 4));
  EXPECT_FALSE(A != Int4(1, 2, 3, 4));
}

template <class V> [[kernel]] void updateInPlace(std::span<V> Flat, kcc::view<V, 2> Table, V Step) {
  for (auto I : kcc::grid(Flat.size())) {
    Flat[I] += Step;
    Flat[I] *= 2;
    Flat[I][I % V::size()] -= 1;
    Table(1, I) /= Step;
    Table[0][I] *= Table[0][I][0]; // The scalar is an element of the target.
  }
}

template <class V> void expectUpdates() {
  constexpr size_t Count = 19;
  std::vector<V> Flat(Count, V(1)), Table(2 * Count, V(6));
  updateInPlace<V>(Flat, kcc::view<V, 2>(Table, {2, Count}), V(3));
  for (size_t I = 0; I < Count; ++I)
    for (size_t K = 0; K < V::size(); ++K) {
      EXPECT_EQ(Flat[I][K], K == I % V::size() ? 7 : 8);
      EXPECT_EQ(Table[I][K], 36);
      EXPECT_EQ(Table[Count + I][K], 2);
    }
}

TEST(Vec, AssignsThroughSpansAndViews) {
  expectUpdates<vec<double, 2>>();
  expectUpdates<vec<kcc::bfloat16, 4>>();
  expectUpdates<vec<kcc::half, 8>>();
  expectUpdates<vec<int8_t, 16>>();
}

[[kernel]] void show(vec<kcc::half, 2> Pair) {
  auto &[First, Second] = Pair;
  First += Second;
  kcc::print(Pair, Pair == 2, kcc::bfloat16(Second));
}

TEST(Vec, BindsAndPrintsAsATuple) {
  testing::internal::CaptureStdout();
  show({0.5, 2});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "(2.5, 2) (false, true) 2\n");
}

} // namespace
