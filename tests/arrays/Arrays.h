// Small helpers for the array tests.
#pragma once

#include <kcc/array.hpp>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include <numeric>

/// 0, 1, 2, ...
template <class T, size_t Rank> kcc::array<T, Rank> counting(const size_t (&Extents)[Rank]) {
  std::vector<T> Values(kcc::detail::arrays::element_count(std::to_array(Extents)));
  std::iota(Values.begin(), Values.end(), T());
  return {std::to_array(Extents), Values};
}

template <class T> kcc::array<T, 1> listed(const std::vector<T> &Values) {
  return {{Values.size()}, Values};
}

template <class E> auto valuesOf(const E &Source) { return kcc::eval(Source).to_vector(); }

template <class F> uint64_t launchesOf(F Action) {
  const uint64_t Before = kcc::stats().launches;
  Action();
  return kcc::stats().launches - Before;
}

#define EXPECT_ERROR(Text, ...)                                                                    \
  EXPECT_THAT([&] { (void)(__VA_ARGS__); },                                                        \
              testing::ThrowsMessage<kcc::error>(testing::HasSubstr(Text)))
