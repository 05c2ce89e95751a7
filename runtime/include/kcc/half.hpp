// The 16-bit floating-point types, for the host and the device.
#pragma once

#include <kcc/atomic.hpp>
#include <kcc/detail/small_float.hpp>

namespace kcc {

/// IEEE 754 binary16. Conversions to it and its own arithmetic round once, to nearest even. With
/// an operand of any other type it acts as the float that it converts to.
class half : public detail::small_float<half, detail::binary16_format> {
public:
  using small_float::small_float;
};

/// Float's range with 8 binary digits. It rounds and converts as half does.
class bfloat16 : public detail::small_float<bfloat16, detail::bfloat16_format> {
public:
  using small_float::small_float;
};

namespace detail {
template <class T>
concept small_floating = std::same_as<T, half> || std::same_as<T, bfloat16>;
} // namespace detail

inline half atomic_add(half &target, half value) {
#ifdef __clang__
  using native [[gnu::may_alias]] = detail::binary16_format::native;
  const native old = __atomic_fetch_add(reinterpret_cast<native *>(&target),
                                        __builtin_bit_cast(native, value), __ATOMIC_RELAXED);
  return __builtin_bit_cast(half, old);
#else
  return detail::atomic_update(target, [=](half old) { return old + value; });
#endif
}

} // namespace kcc

template <>
class std::numeric_limits<kcc::half>
    : public kcc::detail::small_float_limits<kcc::half, kcc::detail::binary16_format> {};
template <>
class std::numeric_limits<kcc::bfloat16>
    : public kcc::detail::small_float_limits<kcc::bfloat16, kcc::detail::bfloat16_format> {};
