// Serial ranges with Python's meaning.
#pragma once

#include <kcc/detail/progression.hpp>

#include <compare>
#include <cstddef>
#include <span> // The lightest header that declares the iterator tags and the range traits.

namespace kcc::detail {

template <class T> class range_iterator {
public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  using reference = T;
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;

  range_iterator() = default;
  constexpr range_iterator(progression<T> values, std::uint64_t position)
      : values_(values), position_(position) {}

  constexpr T operator*() const { return values_[position_]; }
  constexpr T operator[](difference_type n) const { return *(*this + n); }

  constexpr range_iterator &operator+=(difference_type n) {
    position_ += static_cast<std::uint64_t>(n);
    return *this;
  }
  constexpr range_iterator &operator-=(difference_type n) { return *this += -n; }
  constexpr range_iterator &operator++() { return *this += 1; }
  constexpr range_iterator &operator--() { return *this -= 1; }
  constexpr range_iterator operator++(int) { return {values_, position_++}; }
  constexpr range_iterator operator--(int) { return {values_, position_--}; }

  friend constexpr range_iterator operator+(range_iterator i, difference_type n) { return i += n; }
  friend constexpr range_iterator operator+(difference_type n, range_iterator i) { return i += n; }
  friend constexpr range_iterator operator-(range_iterator i, difference_type n) { return i -= n; }
  friend constexpr difference_type operator-(range_iterator a, range_iterator b) {
    return static_cast<difference_type>(a.position_ - b.position_);
  }
  friend constexpr bool operator==(range_iterator a, range_iterator b) {
    return a.position_ == b.position_;
  }
  friend constexpr std::strong_ordering operator<=>(range_iterator a, range_iterator b) {
    return a.position_ <=> b.position_;
  }

private:
  progression<T> values_;
  std::uint64_t position_ = 0;
};

template <class T> class serial_range {
public:
  serial_range() = default;
  constexpr explicit serial_range(progression<T> values) : values_(values) {}

  constexpr range_iterator<T> begin() const { return {values_, 0}; }
  constexpr range_iterator<T> end() const { return {values_, values_.count}; }
  constexpr std::size_t size() const { return values_.count; }
  constexpr bool empty() const { return values_.count == 0; }
  constexpr T operator[](std::size_t position) const { return values_[position]; }

  friend constexpr counter<T> kcc_counted(serial_range range) { return {range.values_}; }

private:
  progression<T> values_;
};

template <class T, class... Bounds> constexpr progression<T> make_progression(Bounds... bounds) {
  if constexpr (sizeof...(Bounds) == 1)
    return progression<T>::between(0, static_cast<T>(bounds)..., 1);
  else if constexpr (sizeof...(Bounds) == 2)
    return progression<T>::between(static_cast<T>(bounds)..., 1);
  else
    return progression<T>::between(static_cast<T>(bounds)...);
}

} // namespace kcc::detail

namespace kcc {

/// range(stop), range(start, stop) or range(start, stop, step).
template <detail::integer... Bounds>
  requires(sizeof...(Bounds) >= 1 && sizeof...(Bounds) <= 3)
constexpr detail::serial_range<detail::index_t<Bounds...>> range(Bounds... bounds) {
  return detail::serial_range(detail::make_progression<detail::index_t<Bounds...>>(bounds...));
}

} // namespace kcc

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<kcc::detail::serial_range<T>> = true;
template <class T>
inline constexpr bool std::ranges::enable_view<kcc::detail::serial_range<T>> = true;
