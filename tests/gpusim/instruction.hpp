#pragma once

#include "tests/gpusim/settings.hpp"

#include <array>
#include <cstdint>

namespace gpusim {

/// One thread's register. The bits above the width of the type that wrote it mean nothing.
using Word = std::uint64_t;
/// One register across a warp.
using Row = std::array<Word, warp_size>;
/// A set of lanes.
using Mask = std::uint32_t;
inline constexpr Mask all_lanes = ~Mask{0};

/// A register of the frame, or the complement of an index into the module's constants.
using Operand = std::int32_t;
inline constexpr Operand zero_constant = ~0;

enum HiddenRegister : Operand {
  frame_base_register,
  caller_stack_register,
  carry_register,
  sink_register,
  hidden_register_count
};

struct Type {
  enum Kind : std::uint8_t { predicate, untyped, unsigned_integer, signed_integer, ieee, bfloat };
  Kind kind = untyped;
  std::uint8_t bits = 0;
  bool pair = false;

  constexpr bool is_signed() const { return kind == signed_integer; }
  constexpr bool is_float() const { return kind == ieee || kind == bfloat; }
  constexpr unsigned width() const { return pair ? 2 * bits : bits; }
  constexpr unsigned bytes() const { return width() / 8; }
  bool operator==(const Type &) const = default;
};

namespace types {
inline constexpr Type pred{Type::predicate, 1};
inline constexpr Type b32{Type::untyped, 32};
inline constexpr Type b64{Type::untyped, 64};
inline constexpr Type f32{Type::ieee, 32};
inline constexpr Type f64{Type::ieee, 64};
} // namespace types

enum class Space : std::uint8_t { generic, global, shared, local, constant, parameter };
enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };
enum class Flow : std::uint8_t { next, branch, table_branch, call, ret, exit, barrier, collective };
enum class BarrierMode : std::uint8_t { wait, arrive, count, all, any };

struct Instruction;
struct Step;
using Handler = void (*)(const Instruction &, const Step &);

/// Where a collective instruction keeps its member mask among its inputs.
inline constexpr unsigned member_mask_input = 4;

struct Instruction {
  Handler run = nullptr;
  /// What `run` calls once it has set the host's rounding mode.
  Handler rounded = nullptr;
  std::array<Operand, 4> out{sink_register, sink_register, sink_register, sink_register};
  std::array<Operand, 5> in{zero_constant, zero_constant, zero_constant, zero_constant,
                            zero_constant};
  Operand guard = zero_constant;
  /// An address's displacement, a branch's distance, or an index into a table.
  std::int64_t offset = 0;
  /// The length of a vector or of a branch table.
  std::uint32_t count = 1;
  /// Where the statement starts in the module's text.
  std::uint32_t position = 0;
  /// Of lanes that have parted, those at the lowest go first.
  std::uint32_t turn = 0;
  /// The part of the warp's time slice that the instruction uses.
  std::uint16_t cost = 1;
  Flow flow = Flow::next;
  Type type;
  Type source_type;
  Space space = Space::generic;
  Rounding rounding = Rounding::nearest_even;
  /// A variant whose meaning depends on the handler.
  std::uint8_t mode = 0;
  /// How many bytes from the start of an access must be in bounds.
  std::uint8_t checked_bytes = 0;
  bool guarded = false;
  bool guard_negated = false;
  bool short_address = false;
  bool aligned = false;
  /// An `ld.global.nc`, whose bytes nothing may write while the kernel runs.
  bool non_coherent = false;
  bool flush = false;
  bool saturate = false;
  bool relu = false;
};

/// The cost of instructions that spin loops are made of, so that spinning soon yields.
inline constexpr std::uint16_t polling_cost = 256;

} // namespace gpusim
