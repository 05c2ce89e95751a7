// Compares types, shapes and values with the answers that NumPy gave to numpy_cases.py.
#include <kcc/array.hpp>

#include <gtest/gtest.h>

#include <optional>

namespace {

using kcc::half;
namespace arrays = kcc::detail::arrays;

/// Holds every element type exactly.
using Wide = std::complex<long double>;
constexpr std::nullopt_t Exact = std::nullopt;

template <class T> Wide widened(T Value) {
  if constexpr (arrays::complex_number<T>)
    return {Value.real(), Value.imag()};
  else
    return static_cast<long double>(Value);
}

template <class T> T parseOne(char *&Text) {
  if constexpr (arrays::complex_number<T>)
    return {parseOne<typename T::value_type>(Text), parseOne<typename T::value_type>(Text)};
  else
    return static_cast<T>(std::strtold(Text, &Text));
}

template <class T, size_t Rank>
kcc::array<T, Rank> input(const size_t (&Extents)[Rank], std::string Text) {
  const size_t Count = arrays::element_count(std::to_array(Extents));
  const auto Values = std::make_unique<T[]>(Count);
  char *Next = Text.data();
  for (size_t I = 0; I < Count; ++I)
    Values[I] = parseOne<T>(Next);
  return {std::to_array(Extents), {Values.get(), Count}};
}

bool isSame(long double A, long double B) { return A == B || (std::isnan(A) && std::isnan(B)); }

template <class T>
void expectValues(const std::vector<T> &Got, std::optional<double> Scale, std::string Text) {
  using Limits = std::numeric_limits<decltype(kcc::real(T()))>;
  constexpr int Ulps = arrays::complex_number<T> ? 64 : std::is_same_v<T, half> ? 2 : 8;
  char *Next = Text.data();
  for (const T Value : Got) {
    ASSERT_NE(*Next, 0);
    const Wide Actual = widened(Value), Wanted = widened(parseOne<T>(Next));
    const long double Size =
        std::max<long double>({std::abs(Wanted), Scale.value_or(0), Limits::min()});
    EXPECT_TRUE((isSame(Actual.real(), Wanted.real()) && isSame(Actual.imag(), Wanted.imag())) ||
                (Scale && std::abs(Actual - Wanted) / Size <= Ulps * Limits::epsilon()))
        << Actual << " is not " << Wanted;
  }
  EXPECT_EQ(*Next, 0);
}

template <class T, class Result>
void expectLikeNumpy(const Result &Got, const std::vector<size_t> &Shape,
                     std::optional<double> Scale, const char *Values) {
  if constexpr (requires { Got.to_vector(); }) {
    static_assert(std::is_same_v<typename Result::value_type, T>);
    const auto Extents = arrays::shape_of(Got.view());
    EXPECT_EQ(std::vector(Extents.begin(), Extents.end()), Shape);
    expectValues(Got.to_vector(), Scale, Values);
  } else if constexpr (arrays::expression<Result>) {
    expectLikeNumpy<T>(kcc::eval(Got), Shape, Scale, Values);
  } else {
    static_assert(std::is_same_v<Result, T>);
    EXPECT_TRUE(Shape.empty());
    expectValues<T>({Got}, Scale, Values);
  }
}

template <class... T> struct TypeList {};

template <class T, class... All> constexpr char letterOf(TypeList<All...>) {
  char Letter = 'a';
  return ((std::is_same_v<T, All> || (++Letter, false)) || ...) ? Letter : '-';
}

/// The letter of the type that the operation gives, without building an expression.
template <class List, class Operation, class... Operands> constexpr char resultLetter() {
  using Inputs = Operation::template inputs_for<Operands...>;
  return []<class... In>(arrays::inputs<In...>) {
    if constexpr (std::is_invocable_v<Operation, In...>)
      return letterOf<std::invoke_result_t<Operation, In...>>(List());
    else
      return '-';
  }(Inputs());
}

template <class Operation, class... T> std::string unaryTable(TypeList<T...> List) {
  return {resultLetter<decltype(List), Operation, arrays::array_of<T>>()...};
}

/// For each array type: with each array type, then with a scalar of each category.
template <class Operation, class... T> std::string binaryTable(TypeList<T...>) {
  const auto Row = []<class A, class... B>(A, B...) -> std::string {
    if constexpr (std::is_same_v<Operation, arrays::choose>)
      return {resultLetter<TypeList<T...>, Operation, arrays::array_of<bool>, A, B>()...};
    else
      return {resultLetter<TypeList<T...>, Operation, A, B>()...};
  };
  const auto RowOf = [&](auto First) {
    using arrays::scalar_of;
    return Row(First, arrays::array_of<T>()..., scalar_of<bool>(), scalar_of<int>(),
               scalar_of<double>(), scalar_of<std::complex<double>>());
  };
  return (RowOf(arrays::array_of<T>()) + ...);
}

template <class... T> std::string sameKindTable(TypeList<T...>) {
  const auto Row = []<class From>(From) {
    return std::string{(arrays::same_kind<From, T> ? '1' : '0')...};
  };
  return (Row(T()) + ...);
}

// Every operation takes these, so they reveal which one an operator or a function stands for.
[[maybe_unused]] const kcc::view<int, 1> A, B;
#define EXPECT_UNARY_TYPES(Table, Call)                                                            \
  EXPECT_EQ(unaryTable<decltype((Call).operation)>(Types()), Table) << #Call
#define EXPECT_BINARY_TYPES(Table, Call)                                                           \
  EXPECT_EQ(binaryTable<decltype((Call).operation)>(Types()), Table) << #Call

#include "NumpyCases.inc"

} // namespace
