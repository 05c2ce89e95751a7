// Small helpers for messages and environment variables.
#pragma once

#include <kcc/dim3.hpp>
#include <kcc/error.hpp>

#include <charconv>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace kcc::detail {

inline void append(std::string &text, std::string_view part) { text += part; }
inline void append(std::string &text, std::integral auto part) { text += std::to_string(part); }
inline void append(std::string &text, const std::same_as<dim3> auto &part) {
  text += "(" + std::to_string(part.x) + ", " + std::to_string(part.y) + ", " +
          std::to_string(part.z) + ")";
}

template <class... Parts> std::string concat(const Parts &...parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts> [[noreturn, gnu::cold]] void fail(const Parts &...parts) {
  throw error(concat(parts...));
}

/// Empty where the variable is not set.
inline std::string_view environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// The whole of `text` as a decimal number.
inline std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t value = 0;
  const char *first = std::to_address(text.begin()), *last = std::to_address(text.end());
  const auto [stop, problem] = std::from_chars(first, last, value);
  if (problem != std::errc() || stop != last)
    return std::nullopt;
  return value;
}

} // namespace kcc::detail
