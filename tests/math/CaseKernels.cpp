// A kernel for each case and type. Each profile under test compiles this file once.
#include "tests/math/Cases.h"

#include <kcc/kcc.hpp>

namespace kcc::detail::test {
namespace {

template <class Case, class T> [[kernel]] void apply(std::span<const T> In, std::span<T> Out) {
  const std::size_t Count = Out.size() / 2;
  for (std::size_t I : kcc::grid(Count)) {
    const Results<T> R =
        Case{}(Arguments<T>{In[I], In[Count + I], In[2 * Count + I], In[3 * Count + I]});
    Out[I] = R.First;
    Out[Count + I] = R.Second;
  }
}

template <class T> bool dispatch(std::string_view Wanted, std::span<const T> In, std::span<T> Out) {
  bool Found = false;
  const auto Visit = [&]<class Case>(std::string_view Name, Case) {
    if (Name == Wanted) {
      apply<Case, T>(In, Out);
      Found = true;
    }
  };
  forEachInexactCase(Visit);
  forEachExactCase(Visit);
  forEachComplexCase(Visit);
#ifdef KCC_TEST_WITH_TOOLKIT
  forEachToolkitCase(Visit);
#endif
  return Found;
}

} // namespace

bool evaluate(std::string_view Case, std::span<const float> In, std::span<float> Out) {
  return dispatch(Case, In, Out);
}

bool evaluate(std::string_view Case, std::span<const double> In, std::span<double> Out) {
  return dispatch(Case, In, Out);
}

} // namespace kcc::detail::test
