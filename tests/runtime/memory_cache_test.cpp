// The simulator's counters show what reaches the driver.
#include "tests/runtime/support.hpp"

namespace {

using bytes = kcc::buffer<char>;
constexpr std::size_t mebibyte = 1 << 20;

void on_simulator(variables settings, const std::function<void()> &body) {
  settings.insert({{"KCC_DEVICE", "cuda"}, {"LD_LIBRARY_PATH", SIMULATOR_DIR}});
  in_new_process(settings, body);
}

std::size_t calls(const char *function) {
  return call_driver<std::size_t>("gpusimCalls", function);
}
std::size_t live_blocks() { return call_driver<std::size_t>("gpusimLiveAllocations"); }

TEST(MemoryCache, ALoopAllocatesOnlyOnce) {
  on_simulator({}, [] {
    const auto round = [] {
      ints host(1000);
      kcc::buffer<int> first(1000), second(50'000);
      EXPECT_EQ(first.to_vector(), host); // Zeroed again.
      add(1, host, first);
    };
    round();
    const std::size_t before = calls("cuMemAlloc");
    for (int i = 0; i < 5; ++i)
      round();
    EXPECT_EQ(calls("cuMemAlloc"), before);
    EXPECT_EQ(calls("cuMemFree"), 0U);
  });
}

TEST(MemoryCache, ReusesOnlyABlockThatFitsClosely) {
  on_simulator({}, [] {
    const void *freed = bytes(10'000).data();
    EXPECT_NE(bytes(10'001).data(), freed);
    const bytes small(5'000), takes_the_newest(9'000), takes_the_other(9'000), fresh(9'000);
    EXPECT_EQ(takes_the_other.data(), freed);
    EXPECT_EQ(live_blocks(), 4U);
  });
}

TEST(MemoryCache, GivesMemoryBackBeforeItRunsOut) {
  on_simulator({{"GPUSIM_MEMORY", "8M"}}, [] {
    (void)bytes(5 * mebibyte);
    const bytes larger(6 * mebibyte);
    EXPECT_EQ(live_blocks(), 1U);
    EXPECT_ERROR("out of memory", (void)bytes(3 * mebibyte));
  });
}

TEST(MemoryCache, KeepsToItsLimit) {
  on_simulator({{"KCC_CACHE_MB", "2"}}, [] {
    {
      const bytes a(mebibyte), b(mebibyte), c(mebibyte);
    }
    EXPECT_EQ(live_blocks(), 2U);
    (void)bytes(3 * mebibyte);
    EXPECT_EQ(live_blocks(), 2U);
  });
  on_simulator({{"KCC_CACHE_MB", "0"}}, [] {
    (void)bytes(1);
    EXPECT_EQ(live_blocks(), 0U);
  });
  on_simulator({{"KCC_CACHE_MB", "lots"}},
               [] { EXPECT_ERROR("KCC_CACHE_MB is 'lots'", (void)bytes(1)); });
}

} // namespace
