// The workloads' memory and inputs. All sides of a contest use the same arrays, so that none has
// the luckier alignment or pages.
#pragma once

#include <cmath>
#include <cstdint>
#include <new>
#include <vector>

namespace bench {

/// Aligns well enough for OpenCL to use the memory in place.
template <class T> struct aligned_allocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{128};

  T *allocate(std::size_t count) {
    return static_cast<T *>(operator new(count * sizeof(T), alignment));
  }
  void deallocate(T *data, std::size_t) { operator delete(data, alignment); }
  bool operator==(const aligned_allocator &) const = default;
};

template <class T> using array = std::vector<T, aligned_allocator<T>>;

/// An array of `element(i)`, computed on all cores.
template <class Element> auto tabulate(std::size_t size, Element element) {
  array<decltype(element(size))> values(size);
#pragma omp parallel for schedule(guided)
  for (std::size_t i = 0; i < size; ++i)
    values[i] = element(i);
  return values;
}

/// Number `index` of a random sequence. Unlike an engine, it lets threads share the work.
inline float random_between(float low, float high, unsigned seed, std::uint64_t index) {
  std::uint64_t bits = index + (std::uint64_t{seed} << 40);
  for (int round = 0; round < 3; ++round)
    bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15;
  return low + (high - low) * 0x1p-24f * static_cast<float>(bits >> 40);
}

inline array<float> random_values(std::size_t size, float low, float high, unsigned seed) {
  return tabulate(size, [=](std::size_t i) { return random_between(low, high, seed, i); });
}

/// Small, and zero on average, so that every order of addition gives the same sum.
inline array<float> whole_numbers(std::size_t size, unsigned seed) {
  return tabulate(size, [=](std::size_t i) { return std::rint(random_between(-8, 8, seed, i)); });
}

} // namespace bench
