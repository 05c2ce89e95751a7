// One part of a printed line. The compiler's device library includes this, so it needs no header.
#pragma once

namespace kcc::detail {

struct print_piece {
  enum class kind : unsigned char { text, signed_integer, unsigned_integer, real, address };

  kind type;
  unsigned long bits; ///< The number, or the length of the text.
  const char *text;
};

} // namespace kcc::detail
