#include "tests/blocks/Support.h"

#include <complex>
#include <numeric>

namespace {

/// Each instantiation has memory of its own, which all its calls share.
template <class T> T &sharedSlot(unsigned Index) {
  [[shared]] T Slots[8];
  return Slots[Index];
}

struct Constructed {
  // NOLINTNEXTLINE(modernize-use-default-member-init): the test is about a constructor.
  Constructed() : Value(-1) {}
  int Value;
};

struct alignas(64) Aligned {
  int Value;
};

[[kernel]] void everyPlace(std::span<int> Out) {
  choosePath();
  [[kcc::shared]] char Byte;
  const auto InLambda = [](unsigned Index) -> short & {
    [[shared]] short Slots[8];
    return Slots[Index];
  };
  const unsigned T = rankInBlock();
  const int Own = int(kcc::global_idx());
  if (T == 3)
    Byte = char(kcc::block_idx().x);
  InLambda(T) = short(Own);
  sharedSlot<int>(T) = 2 * Own;
  sharedSlot<std::complex<double>>(T) = {0, 3.0 * Own};
  sharedSlot<Constructed>(T).Value = 4 * Own;
  sharedSlot<Aligned>(T).Value = 5 * Own;
  kcc::sync_block();
  const unsigned Other = 7 - T;
  Out[Own] = Byte + InLambda(Other) + sharedSlot<int>(Other) +
             int(sharedSlot<std::complex<double>>(Other).imag()) +
             sharedSlot<Constructed>(Other).Value + sharedSlot<Aligned>(Other).Value;
}

TEST(SharedMemory, InHelpersTemplatesAndLambdasAndOfAnyType) {
  Ints Out(8 * 50);
  kcc::launch({.grid = 50, .block = 8}, everyPlace, Out);
  for (int I = 0; I < 8 * 50; ++I)
    ASSERT_EQ(Out[I], I / 8 + 15 * (I ^ 7));
}

[[kernel]] void addresses(std::span<const char *> Out) {
  struct alignas(256) Wide {
    char Bytes[256];
  };
  [[shared]] char Before[3];
  [[shared]] Wide Strict;
  Out[0] = Before;
  Out[1] = Strict.Bytes;
  Out[2] = kcc::dynamic_shared<char>().data();
}

TEST(SharedMemory, IsAlignedAsItsTypeAsks) {
  std::vector<const char *> Out(3);
  kcc::launch({.shared_bytes = 1}, addresses, Out);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(Out[1]) % 256, 0U);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(Out[2]) % 16, 0U);
}

[[kernel]] void sumDynamic(std::span<std::int64_t> Out) {
  choosePath();
  [[shared]] char Static[100];
  const std::span<std::int64_t> Dynamic = kcc::dynamic_shared<std::int64_t>();
  const unsigned T = rankInBlock();
  Static[T] = 1;
  for (std::size_t I = T; I < Dynamic.size(); I += 100)
    Dynamic[I] = std::int64_t(I) + 1;
  kcc::sync_block();
  if (T == 99)
    Out[kcc::block_idx().x] = std::accumulate(Dynamic.begin(), Dynamic.end(), std::int64_t{0}) +
                              std::accumulate(Static, Static + 100, 0);
}

TEST(SharedMemory, DynamicLiesBesideStaticAndMayPass48KiB) {
  for (const std::size_t Bytes : {0, 7, 805, 60'000}) {
    std::vector<std::int64_t> Out(2);
    kcc::launch({.grid = 2, .block = 100, .shared_bytes = Bytes}, sumDynamic, Out);
    const std::int64_t Count = Bytes / 8;
    EXPECT_EQ(Out, std::vector(2, Count * (Count + 1) / 2 + 100));
  }
}

TEST(SharedMemory, TooMuchRunsNothing) {
  std::vector<std::int64_t> Out(1);
  for (const std::size_t Bytes : {std::size_t{256 << 10}, std::size_t{1} << 32, ~std::size_t{0}})
    EXPECT_ERROR("shared memory",
                 kcc::launch({.block = 100, .shared_bytes = Bytes}, sumDynamic, Out));
  EXPECT_EQ(Out[0], 0);
}

} // namespace
