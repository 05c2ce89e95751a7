// Failures and printing, which both travel through the device's log.
#include "tests/e2e/Expectations.h"

#include <array>
#include <cassert>
#include <complex>
#include <optional>
#include <set>
#include <sstream>
#include <tuple>
#include <variant>

namespace {

struct Custom {
  int Code;
};

void require(bool Holds, const char *What) {
  if (!Holds)
    throw std::domain_error(What);
}

[[gnu::noinline]] int descend(int Depth) {
  return Depth == 0 ? throw Custom{1} : descend(Depth - 1) * 3 + 1;
}

constexpr int FirstCaseLine = __LINE__ + 6;
[[kernel]] void failIn(int Case, int Seven, std::span<int> Out) {
  for (auto I : kcc::grid(Out.size())) {
    const std::array<int, 3> Three{1, 2, 3};
    // clang-format off
    switch (I == 5 ? Case : -1) {
    case 0: assert(Seven == 8); break;
    case 1: throw std::invalid_argument("100% wrong");
    case 2: throw std::runtime_error("index " + std::to_string(I) + " is bad");
    case 3: Out[I] = Three.at(Seven); break;
    case 4: Out[I] = (Seven > 0 ? std::nullopt : std::optional(1)).value(); break; // NOLINT: it must throw.
    case 5: Out[I] = std::get<int>(Seven > 0 ? std::variant<char, int>('c') : 1); break;
    case 6: std::abort();
    case 7: [&] { if (Seven > 0) throw 7; }(); break;
    case 8: __builtin_trap();
    case 9: require(Seven < 0, "must be negative"); break;
    case 10: Out[I] = descend(Seven); break;
    default: Out[I] = 1;
    }
    // clang-format on
  }
}

TEST(Failures, NameTheKernelThePlaceAndTheCause) {
  const char *const Causes[] = {"assertion 'Seven == 8' failed",
                                "threw std::invalid_argument: 100% wrong",
                                "threw std::runtime_error: index ... is bad",
                                "(which is 7) >= _Nm (which is 3)",
                                "std::bad_optional_access",
                                "std::bad_variant_access",
                                "abort",
                                "threw an exception",
                                "trap",
                                "threw std::domain_error: must be negative",
                                "threw"};
  for (int Case = 0; Case < std::ssize(Causes); ++Case) {
    std::vector<int> Out(100);
    EXPECT_ERROR(Causes[Case], failIn(Case, 7, Out));
    EXPECT_ERROR("failIn", failIn(Case, 7, Out));
    EXPECT_ERROR("FailureTest.cpp:" + (Case < 9 ? std::to_string(FirstCaseLine + Case) : ""),
                 failIn(Case, 7, Out));
    failIn(-1, 7, Out); // The device is still usable.
    EXPECT_EQ(Out, std::vector<int>(100, 1));
  }
}

[[kernel]] void failInOneThread() {
  assert(kcc::block_idx().y != 2 || kcc::thread_idx() != kcc::dim3(3, 0, 1));
}

TEST(Failures, NameTheThreadAndWaitForAStream) {
  kcc::stream Queue;
  kcc::launch({.grid = {1, 3}, .block = {4, 2, 2}, .stream = &Queue}, failInOneThread);
  const std::string Message = errorOf([&] { Queue.synchronize(); });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "(0, 2, 0)", Message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "(3, 0, 1)", Message);
  EXPECT_NO_THROW(Queue.synchronize());
}

#ifdef _GLIBCXX_ASSERTIONS
TEST(Failures, IncludeTheStandardLibrarysOwnChecks) {
  const std::vector<int> Two(2);
  EXPECT_ERROR("__idx < size()", onDevice([From = std::span(Two)](int N) { return From[N]; }, 3));
}
#endif

template <class Function> [[kernel]] void runOnce(Function F) { F(); }

template <class Function> std::string outputOf(Function F) {
  testing::internal::CaptureStdout();
  F();
  return testing::internal::GetCapturedStdout();
}

enum class Level : unsigned char { High = 200 };

TEST(Print, ShowsEachTypeAsTheHostDoes) {
  const auto Show = [N = 3, X = 1.5e-9F] {
    kcc::print("5%d", N, X, 1e100, N > 0, UINT64_MAX, INT64_MIN, std::int8_t(-1), std::uint8_t(65),
               'c', Level::High);
    kcc::print(std::complex<float>(1, -2), std::tuple(N, 0.25, std::pair("a", false)),
               kcc::dim3(N, 2), std::array{1, 2}, std::string_view("abc").substr(1), -0.0,
               1234567.0, X / 0);
    kcc::print();
  };
  const std::string Wanted =
      "5%d 3 1.5e-09 1e+100 true 18446744073709551615 -9223372036854775808 -1 65 c 200\n"
      "(1,-2) (3, 0.25, (a, false)) (3, 2, 1) (1, 2) bc -0 1.23457e+06 inf\n\n";
  EXPECT_EQ(outputOf([&] { runOnce(Show); }), Wanted);
  EXPECT_EQ(outputOf(Show), Wanted);
}

TEST(Print, PrintfMatchesTheHosts) {
  const auto Show = [N = -3, X = 2.5F] {
    std::printf("%d %5u %lx %hhd %c|%-8.3f|%e %%\n", N, 7U, ~0UL, static_cast<signed char>(N), 'z',
                X, 1e10);
    std::printf("%s %.2s %*d %.*s %zu %lld\n", "text", "abcdef", 4, N, 1, "xy", sizeof N,
                1LL << 40);
    std::printf("plain\n");
    std::puts("line");
  };
  EXPECT_EQ(outputOf([&] { runOnce(Show); }), outputOf(Show));
}

[[kernel]] void printMany(int Count) {
  for (const int I : kcc::grid(Count))
    kcc::print("line", I, "of", Count);
}

TEST(Print, NeverTearsALine) {
  std::istringstream Output(outputOf([] { printMany(2000); }));
  std::multiset<std::string> Seen, Wanted;
  for (std::string Line; std::getline(Output, Line);)
    Seen.insert(Line);
  for (const int I : kcc::range(2000))
    Wanted.insert("line " + std::to_string(I) + " of 2000");
  EXPECT_EQ(Seen, Wanted);
}

} // namespace
