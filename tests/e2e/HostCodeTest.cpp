// Host code that no device could run may share a file with kernels, under host-only flags.
#include "tests/e2e/Expectations.h"

#include <cpuid.h>
#include <immintrin.h>

#include <coroutine>
#include <filesystem>
#include <future>
#include <map>

static_assert(sizeof(long double) == 16 && alignof(std::max_align_t) == 16);

extern "C" int definedInAssembly();
asm(".pushsection .text\ndefinedInAssembly: mov $7, %eax\nret\n.popsection");

extern "C" int original() { return 8; }
extern "C" [[gnu::alias("original")]] int aliased();

template <class T> struct Printable {
  T Value;
};
template <class T> int operator<<(int Left, Printable<T> Right) { return Left + Right.Value; }
// clang-format off
template int operator<<<int>(int, Printable<int>);
// clang-format on
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it makes Clang emit every member.
template class std::map<std::string, long double>;

[[gnu::target_clones("avx2", "default")]] int cloned(int V) { return V + 1; }

namespace {

thread_local int PerThread = 1;
int Started = 0;
[[gnu::constructor]] void start() { Started = 1; }
const std::string Dynamic(100, 'x');

[[gnu::target("avx2")]] int withIntrinsics(int V) {
  return _mm256_extract_epi32(_mm256_abs_epi32(_mm256_set1_epi32(V)), 3);
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Task setLater(int &Target) {
  Target = 1;
  co_return;
}

int awkward() {
  unsigned A = 0, B = 0, C = 0, D = 0;
  int Sum = __get_cpuid(0, &A, &B, &C, &D) + definedInAssembly() + aliased() + cloned(1) +
            (1 << Printable<int>{1});
  asm volatile("inc %0" : "+a"(Sum));
  Sum += __builtin_cpu_supports("avx2") ? withIntrinsics(-3) : 3;
  Sum += static_cast<int>((_BitInt(256))1 << 200 >> 199) +
         static_cast<int>(static_cast<__float128>(2.5L) * 2);
#pragma omp simd reduction(+ : Sum)
  for (int I = 0; I < 4; ++I)
    Sum += I;
  int Flag = 0;
  setLater(Flag);
  try {
    throw std::filesystem::filesystem_error("", std::error_code());
  } catch (const std::exception &) {
    return Sum + Flag +
           std::async([] { return PerThread + Started + static_cast<int>(Dynamic.size()); }).get();
  }
}

TEST(HostCode, RunsUnchanged) {
  EXPECT_EQ(onDevice([Value = awkward()](int) { return Value; }, 1)[0], 140);
}

TEST(HostCode, AndDeviceCodeSeeTheSameMacros) {
  expectSameAsHost(
      [](int) {
        int Seen = __LDBL_MANT_DIG__ + __GNUC__ + 1000 * sizeof(__FILE__);
#if defined(__CUDA__) || defined(__CUDA_ARCH__) || defined(__NVPTX__) || defined(__HIPSTDPAR__)
        Seen += 1;
#endif
#if defined(__SSE4_2__) && defined(__OPTIMIZE__) && defined(__SSP_STRONG__) && defined(__x86_64__)
        Seen += 100;
#endif
        return Seen;
      },
      1);
}

const std::string EarlyError = errorOf([] { onDevice([](int) { return 11; }, 1); });

TEST(HostCode, MayLaunchFromAGlobalConstructor) { EXPECT_EQ(EarlyError, "no error"); }

} // namespace
