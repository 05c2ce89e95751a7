// The arithmetic behind range and grid: start, step and a count that is worked out once.
#pragma once

#include <kcc/detail/fail.hpp>

#include <cstdint>
#include <type_traits>

namespace kcc::detail {

template <class T>
concept integer = (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) ||
                  (std::is_enum_v<T> && std::is_convertible_v<T, std::int64_t>);

template <class T> using promoted_t = decltype(+T{});
template <class T> using plain_integer_t = std::conditional_t<std::is_enum_v<T>, promoted_t<T>, T>;

template <class... T>
inline constexpr bool mixes_signs = (std::is_signed_v<plain_integer_t<T>> || ...) &&
                                    (std::is_unsigned_v<plain_integer_t<T>> || ...);

/// The type of a loop variable with bounds of these types.
template <class... T>
using index_t =
    std::conditional_t<mixes_signs<T...>, std::int64_t, std::common_type_t<plain_integer_t<T>...>>;

/// Holds any distance between two values of T, and wraps instead of overflowing.
template <class T> using distance_t = std::make_unsigned_t<promoted_t<T>>;

template <class T> struct progression {
  T start = 0;
  T step = 1;
  distance_t<T> count = 0;

  static constexpr progression between(T start, T stop, T step) {
    using distance = distance_t<T>;
    if (step == 0)
      kcc_device_fail("the step of a range must not be 0");
    const bool rising = step > 0;
    if (rising ? start >= stop : start <= stop)
      return {start, step, 0};
    const distance length =
        rising ? distance(stop) - distance(start) : distance(start) - distance(stop);
    const distance stride = rising ? distance(step) : distance{0} - distance(step);
    return {start, step, (length - 1) / stride + 1};
  }

  constexpr T operator[](std::uint64_t position) const {
    using distance = distance_t<T>;
    return static_cast<T>(distance(start) + distance(position) * distance(step));
  }
};

/// The state of a counted loop, which the compiler writes in place of a range-based one.
template <class T> struct counter : progression<T> {
  constexpr bool more() const { return this->count != 0; }
  constexpr T value() const { return this->start; }
  constexpr void next() {
    // The plain sum lets the optimiser widen the index. It can overflow only after the last
    // value, and in device code an overflow that nothing reads is harmless unless it traps.
#ifdef KCC_DETAIL_OVERFLOW_TRAPS
    if (--this->count != 0)
#else
    if (--this->count != 0 || !std::is_constant_evaluated())
#endif
      this->start = static_cast<T>(this->start + this->step);
  }
};

} // namespace kcc::detail
