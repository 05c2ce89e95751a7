// How device code hands failures and printed lines to the host. Part of the versioned format.
#pragma once

#include <stdint.h> // Device libraries are freestanding and have no <cstdint>.

namespace kcc::detail::abi {

struct serial_frame;

/// The first failure since the host last cleared `claimed`. Strings end in a zero byte.
struct failure_record {
  uint32_t claimed;
  uint32_t line; ///< 0, with an empty `file`, where unknown.
  union {
    uint64_t tag; ///< From the argument header.
    /// Until it is claimed: null, or a word in the host's memory that then becomes 1.
    uint32_t *alarm;
  };
  uint32_t block_idx[3];
  uint32_t thread_idx[3];
  char file[256];
  char message[512];
};

/// In a message, this and a decimal address stand for the class with that virtual table.
inline constexpr char class_placeholder[] = "\x01vtable ";

/// A thread takes room for a whole record by raising `print_used` atomically. If the record does
/// not fit, it adds one to `print_dropped` and leaves `print_used` at most at `print_capacity`. It
/// starts any room that it took in vain with `end_of_records`.
struct device_log {
  unsigned char *print_data;
  uint64_t print_capacity;
  uint64_t print_used;
  uint64_t print_dropped;
  failure_record failure;
  /// The state of sync_grid on a GPU. Zero before a launch, and the kernel leaves it so.
  uint64_t grid_barrier = 0;
  /// For a phased kernel. Aligned to `frame_alignment`.
  serial_frame *frame = nullptr;
};

/// A record is a uint32_t count of the bytes that follow, a record_kind, then items. An item is
/// an item_kind and its payload. Nothing is aligned or padded.
enum class record_kind : uint8_t {
  line,   ///< The items are written one after another, then a newline. Separators are items too.
  printf, ///< The first item is the format; one follows for each conversion and each `*`.
  error_printf, ///< The same, for standard error.
};

/// In place of a record's count.
inline constexpr uint32_t end_of_records = UINT32_MAX;

enum class item_kind : uint8_t {
  text,             ///< A uint32_t length, then that many bytes.
  signed_integer,   ///< int64_t
  unsigned_integer, ///< uint64_t
  real,             ///< double, which a line shows as std::cout would.
  address,          ///< uint64_t
};

} // namespace kcc::detail::abi
