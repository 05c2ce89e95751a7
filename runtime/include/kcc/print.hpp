// Printing from kernels, a whole line at a time.
#pragma once

#include <kcc/detail/print_piece.hpp>
#include <kcc/dim3.hpp>

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace kcc {
namespace detail {

/// Prints at once on the host. In device code the compiler makes it append to the device's log.
extern "C" inline void kcc_device_print(const print_piece *pieces, std::size_t count) {
  std::string line;
  for (const print_piece *piece = pieces; piece != pieces + count; ++piece) {
    using kind = print_piece::kind;
    char number[32] = "";
    if (piece->type == kind::text)
      line.append(piece->text, piece->bits);
    else if (piece->type == kind::real)
      std::snprintf(number, sizeof number, "%g", __builtin_bit_cast(double, piece->bits));
    else if (piece->type == kind::signed_integer)
      std::snprintf(number, sizeof number, "%ld", static_cast<long>(piece->bits));
    else
      std::snprintf(number, sizeof number, piece->type == kind::address ? "%#lx" : "%lu",
                    piece->bits);
    line += number;
  }
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stdout);
}

template <class T>
concept complex_like = requires(const T &value) { value.real(), value.imag(); };
template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; };

template <class T> constexpr std::size_t piece_count() {
  if constexpr (std::is_same_v<T, dim3>)
    return 7;
  else if constexpr (complex_like<T>)
    return 5;
  else if constexpr (tuple_like<T>)
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (2 + ... + (1 + piece_count<std::remove_cvref_t<std::tuple_element_t<I, T>>>()));
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  else
    return 1;
}

/// Fills an array of pieces, which point into the items: those must outlive it.
struct piece_writer {
  print_piece *end;

  void number(print_piece::kind type, unsigned long bits) { *end++ = {type, bits, nullptr}; }
  void text(std::string_view text) { *end++ = {print_piece::kind::text, text.size(), text.data()}; }

  template <class... T> void join([[maybe_unused]] std::string_view separator, const T &...items) {
    [[maybe_unused]] bool first = true;
    (((first ? void() : text(separator)), first = false, item(items)), ...);
  }

  template <class... T> void group(std::string_view separator, const T &...items) {
    text("(");
    join(separator, items...);
    text(")");
  }

  template <class T> void item(const T &value) {
    using kind = print_piece::kind;
    if constexpr (std::is_same_v<T, bool>)
      text(value ? "true" : "false");
    else if constexpr (std::is_same_v<T, char>)
      text({&value, 1});
    else if constexpr (std::is_enum_v<T>)
      item(+static_cast<std::underlying_type_t<T>>(value));
    else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(long))
      number(std::is_signed_v<T> ? kind::signed_integer : kind::unsigned_integer,
             static_cast<unsigned long>(static_cast<long>(value)));
    else if constexpr (std::is_floating_point_v<T>)
      number(kind::real, __builtin_bit_cast(unsigned long, static_cast<double>(value)));
    else if constexpr (std::is_null_pointer_v<T>)
      text("nullptr");
    else if constexpr (std::is_convertible_v<const T &, std::string_view>)
      text(value);
    else if constexpr (std::is_pointer_v<T>)
      number(kind::address, reinterpret_cast<unsigned long>(value));
    else if constexpr (std::is_same_v<T, dim3>)
      group(", ", value.x, value.y, value.z);
    else if constexpr (complex_like<T>)
      group(",", value.real(), value.imag());
    else if constexpr (tuple_like<T>)
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        using std::get;
        group(", ", get<I>(value)...);
      }(std::make_index_sequence<std::tuple_size_v<T>>());
    else if constexpr (std::is_class_v<T> && std::is_convertible_v<T, float>)
      item(static_cast<double>(value));
    else
      static_assert(std::is_void_v<T>, "kcc::print cannot show this type; print its members");
  }
};

} // namespace detail

/// Prints one line: the items, joined by a space.
template <class... Items> void print(const Items &...items) {
  detail::print_piece pieces[(1 + ... + (1 + detail::piece_count<Items>()))];
  detail::piece_writer writer{pieces};
  writer.join(" ", items...);
  detail::kcc_device_print(pieces, static_cast<std::size_t>(writer.end - pieces));
}

} // namespace kcc
