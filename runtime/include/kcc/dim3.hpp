#pragma once

namespace kcc {
namespace detail {

template <class T>
concept dimension = requires(T value) { static_cast<unsigned>(+value % 2); };

/// No launch accepts this extent.
constexpr unsigned invalid_dimension = ~0U;

template <class T> constexpr unsigned to_dimension(T value) noexcept {
  using promoted = decltype(+value);
  const auto narrow = static_cast<unsigned>(value);
  const bool fits = +value == 0 || (+value > 0 && static_cast<promoted>(narrow) == +value);
  return fits ? narrow : invalid_dimension;
}

} // namespace detail

/// The shape of a grid or a block, or a position in one. A negative value, or one past 32 bits,
/// becomes the largest unsigned, which every launch refuses.
struct dim3 {
  unsigned x = 1, y = 1, z = 1;

  constexpr dim3() noexcept = default;
  template <detail::dimension X, detail::dimension Y = unsigned, detail::dimension Z = unsigned>
  constexpr dim3(X along_x, Y along_y = 1, Z along_z = 1) noexcept
      : x(detail::to_dimension(along_x)), y(detail::to_dimension(along_y)),
        z(detail::to_dimension(along_z)) {}

  friend constexpr bool operator==(const dim3 &, const dim3 &) noexcept = default;
};

} // namespace kcc
