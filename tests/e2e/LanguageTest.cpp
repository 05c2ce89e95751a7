// Ordinary C++ and the standard library give in a kernel what they give on the host.
#include "tests/e2e/Expectations.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdarg>
#include <cstring>
#include <functional>
#include <numbers>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <string_view>
#include <tuple>
#include <variant>

int notDefinedHere(int);

namespace {

std::array<int, 24> scrambled(int N) {
  std::array<int, 24> Values{};
  std::ranges::generate(Values, [State = N + 1]() mutable { return State = State * 37 % 101; });
  return Values;
}

TEST(Library, Algorithms) {
  expectSameAsHost([](int N) {
    std::array<int, 24> A = scrambled(N), B = scrambled(N + 1), C{};
    std::sort(A.begin(), A.end(), std::greater<>());
    std::ranges::nth_element(B, B.begin() + 7);
    std::ranges::rotate(A, A.begin() + N % 24);
    std::make_heap(B.begin(), B.end());
    std::next_permutation(A.begin(), A.end());
    std::inclusive_scan(A.begin(), A.end(), C.begin());
    std::copy_n(B.begin(), N % 5, C.begin());
    C[20] = std::gcd(N, 12) + std::midpoint(N, 40) +
            std::inner_product(A.begin(), A.end(), B.begin(), 0);
    C[21] = (A == B) + (A < B) + *std::ranges::max_element(A) + std::clamp(N, 3, 9) +
            std::max({N, 4, 17});
    return C;
  });
}

TEST(Library, RangesAndBits) {
  expectSameAsHost([](int N) {
    unsigned Sum = std::rotl(unsigned(N), 29) + std::bit_ceil(unsigned(N)) +
                   std::countl_zero(unsigned(N)) + std::bit_cast<unsigned>(float(N)) +
                   (std::bitset<70>(N) << 60).count();
    const std::array Values = scrambled(N);
    for (const int V : Values | std::views::filter([](int I) { return I % 3 != 0; }) |
                           std::views::drop(2) | std::views::transform(std::negate<>()) |
                           std::views::reverse)
      Sum = Sum * 3 + V;
    return Sum + std::span(Values).subspan(N % 9, 4).back() +
           std::chrono::seconds(std::chrono::minutes(N)).count();
  });
}

template <int> struct Tag {};
template <class... F> struct Overloaded : F... {
  using F::operator()...;
};

TEST(Library, TuplesOptionalsAndVariants) {
  expectSameAsHost([](int N) {
    // With this many alternatives, std::visit goes through a table of function pointers.
    std::variant<int, double, Tag<0>, Tag<1>, Tag<2>, Tag<3>, Tag<4>, Tag<5>, Tag<6>, Tag<7>,
                 Tag<8>, Tag<9>>
        Many;
    N % 3 == 0 ? void(Many = N) : N % 3 == 1 ? void(Many = 0.5 * N) : void(Many = Tag<7>());
    const std::variant<char, long> Few = N > 9 ? decltype(Few)('a') : decltype(Few)(5L);
    const double Visited = std::visit(Overloaded{[]<int I>(Tag<I>, auto) { return -1.0 * I; },
                                                 [](auto A, auto B) -> double { return A + B; }},
                                      Many, Few);
    const std::optional<std::pair<int, float>> Maybe =
        N % 2 != 0 ? std::optional(std::pair(N, 1.5F)) : std::nullopt;
    const auto [Count, Weight] = Maybe.value_or(std::pair(-1, 0.F));
    return std::apply([](auto... V) { return (V + ...); },
                      std::tuple_cat(std::tuple(Visited), std::tuple(Count, Weight)));
  });
}

TEST(Library, Strings) {
  expectSameAsHost([](int N) {
    constexpr std::string_view Words[] = {"alpha", "beta", "gamma"};
    const std::string_view Word = Words[N % 3];
    char Copy[8] = {};
    std::memcpy(Copy, Word.data(), Word.size());
    return Word.find('a') + 10 * (Word < "bz") + 100 * std::strlen(Copy) +
           1000 * (std::strcmp(Copy, "beta") == 0);
  });
}

TEST(Library, RandomNumbers) {
  expectSameAsHost([](int N) {
    std::mt19937 Twister(N);
    std::minstd_rand Simple(N + 1);
    std::mt19937_64 Wide(N);
    std::array Values = scrambled(N);
    std::shuffle(Values.begin(), Values.end(), Twister);
    return std::tuple(Values, std::uniform_int_distribution(1, 600)(Simple),
                      std::uniform_int_distribution<long>(0, 1L << 40)(Wide),
                      std::uniform_real_distribution<float>()(Twister),
                      std::bernoulli_distribution(0.3)(Wide));
  });
  expectCloseToHost(
      [](int N) {
        std::mt19937 Twister(N);
        const double Normal = std::normal_distribution(1.0, 2.0)(Twister);
        const double Gamma = std::gamma_distribution(2.5)(Twister);
        return Normal + Gamma + std::poisson_distribution(30.0)(Twister);
      },
      1e-12);
}

TEST(Library, ComplexNumbers) {
  expectCloseToHost(
      [](int N) {
        const std::complex<double> Z(0.1 * N, std::numbers::pi / 3);
        const std::complex<float> W(Z);
        return std::abs(std::sqrt(Z * Z + Z) / std::log(Z + 2.0) + std::pow(Z, 3) +
                        std::polar(1.0, 0.2 * N)) +
               std::arg(std::exp(W) / (W * W + W));
      },
      1e-5);
}

constexpr std::array<int, 5> Primes{2, 3, 5, 7, 11};
const float Weights[] = {0.5F, 0.25F, 2};
const double Pi = 3.25, Tau = 2 * Pi; // Tau is no constant expression, but needs no code.
const char *const Names[] = {"x", "yz"};
constexpr const int *ThirdPrime = &Primes[2];
template <class T> struct Tables {
  static constexpr T Small[] = {4, 8, 15};
  static const T Later[2];
  static constexpr T One = 1;
};
template <class T> const T Tables<T>::Later[2] = {16, 23};
template <int N> constexpr std::array<int, 2> Pair{N, -N};
constexpr auto Squares = [] {
  std::array<int, 20000> Values{}; // More than a GPU's constant memory holds.
  for (int I = 0; I < 20000; ++I)
    Values[I] = I * I;
  return Values;
}();

TEST(Reach, ConstantTablesIndexedAtRunTime) {
  expectSameAsHost([](int N) {
    static constexpr int Static[] = {3, 1, 4};
    constexpr short Automatic[] = {9, 2, 6};
    return Primes[N % 5] + Weights[N % 3] + Names[N % 2][0] + ThirdPrime[N % 2] +
           Tables<int>::Small[N % 3] + Tables<int>::Later[N % 2] + std::min(N, Tables<int>::One) +
           Pair<7>[N % 2] + Squares[N * 499] + Static[N % 3] + std::min(Tau, 1.0 * N) + Tau +
           Automatic[N % 3] + std::min(std::numbers::e_v<float>, float(N));
  });
}

int viaDefault() { return 3; }
int withDefault(int A, int B = viaDefault()) { return A * B; }
struct Tally {
  int &Total;
  int Step = withDefault(2);
  ~Tally() { Total += Step; }
};
struct Holder {
  Tally Inner;
};
struct Money {
  int Cents;
  friend Money operator+(Money A, Money B) { return {A.Cents + B.Cents}; }
  explicit operator int() const { return Cents; }
  auto operator<=>(const Money &) const = default;
};

TEST(Reach, DestructorsDefaultsOperatorsAndGenericLambdas) {
  expectSameAsHost([](int N) {
    int Total = 0;
    {
      const Holder Scoped{{Total}};
    }
    static_cast<void>(Tally{Total, N});
    const auto Sum = [](auto A, auto B) { return A + B; };
    return Total + int(Sum(Money{N}, Money{5})) + (Money{N} < Money{7}) + withDefault(N);
  });
}

int fibonacci(int N) { return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2); }
bool isOdd(unsigned N);
bool isEven(unsigned N) { return N == 0 || isOdd(N - 1); }
bool isOdd(unsigned N) { return N != 0 && isEven(N - 1); }
int addUp(int Count, ...) { // NOLINT(modernize-avoid-variadic-functions): tested here.
  va_list Terms;
  va_start(Terms, Count);
  double Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += I % 2 != 0 ? va_arg(Terms, double) : va_arg(Terms, int);
  va_end(Terms);
  return static_cast<int>(Sum);
}
struct Shape {
  virtual int corners() const { return 0; }
};
struct Square final : Shape {
  int corners() const override { return 4; }
  int sides() const { return corners(); }
};

TEST(Reach, RecursionFunctionPointersAndKnownVirtualCalls) {
  expectSameAsHost([](int N) {
    int (*const Choices[])(int) = {fibonacci, [](int V) { return V * V; },
                                   [](auto V) { return -V; }};
    int (Square::*const Member)() const = &Square::sides;
    const Square Box;
    return Choices[N % 3](N % 12) + 1000 * isEven(N) + addUp(3, N, 2.5, 7) + Box.corners() +
           (Box.*Member)();
  });
}

constexpr int sumThroughVector(int N) {
  const std::vector<int> Values(N, 2);
  return std::accumulate(Values.begin(), Values.end(), 0);
}
constexpr int eitherWay(int N) {
  if (!std::is_constant_evaluated())
    return 2 * N;
  return sumThroughVector(N);
}
template <bool Outside> int choose(int N) {
  if constexpr (Outside)
    return notDefinedHere(N);
  else
    return N + sizeof(notDefinedHere(N));
}

TEST(Reach, NotWhatIsDiscardedOrEvaluatedAtCompileTime) {
  expectSameAsHost([](int N) {
    constexpr int Known = eitherWay(4);
    return Known + eitherWay(N) + choose<false>(N);
  });
}

namespace own {
double pow(double Base, double Exponent) { return Base - Exponent; }
} // namespace own

TEST(Values, KeepTheirCppMeaning) {
  expectSameAsHost([](int N) {
    const float Nan = N >= 0 ? std::numeric_limits<float>::quiet_NaN() : 0,
                X = 0.37F * static_cast<float>(N);
    const double Wide = 1 + 1e-9 * N;
    using own::pow;
    return std::tuple(
        std::isnan(std::min(Nan, X)), std::min(X, Nan), std::fmin(Nan, X), std::fmax(X, Nan),
        std::pow(N % 11, N % 7), std::pow(static_cast<float>(N), 2.F), pow(N, 2),
        static_cast<float>(static_cast<int>(X)), static_cast<double>(static_cast<float>(Wide)),
        static_cast<int>(static_cast<float>(16777217 + N)), std::fmod(X * 1e9F, 3.F),
        std::fpclassify(X), std::div(N, -7).rem, std::div(-9L * N, 4L).quot,
        std::numeric_limits<float>::denorm_min() * static_cast<float>(N));
  });
}

TEST(Values, WideIntegers) {
  expectSameAsHost([](int N) {
    const __int128 Big = (__int128{N - 20} << 100) + 12345 * N;
    const auto Unsigned = static_cast<unsigned __int128>(Big);
    const double Real = 1.5e30 * (N - 20);
    return std::tuple(static_cast<long>(Big / (N + 7) >> 50),
                      static_cast<long>(Unsigned % (UINT64_MAX - N)), static_cast<double>(Big),
                      static_cast<float>(Unsigned >> 2),
                      static_cast<long>(static_cast<__int128>(Real) >> 60));
  });
}

} // namespace
