#pragma once

#include "tests/gpusim/machine/warp.hpp"

#include <type_traits>

namespace gpusim {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

constexpr Word low_bits(unsigned count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

constexpr Word truncate(Word value, Type type) { return value & (~Word{0} >> (64 - type.bits)); }

/// The value in 64 bits, by sign extension or zero extension.
constexpr Word extend(Word value, Type type) {
  const Word sign = Word{type.is_signed()} << (type.bits - 1);
  return (truncate(value, type) ^ sign) - sign;
}

/// The integer that the bits stand for.
constexpr Wide value_of(Word value, Type type) {
  const Word extended = extend(value, type);
  return type.is_signed() ? Wide{static_cast<std::int64_t>(extended)} : Wide{extended};
}

constexpr Wide least_of(Type type) { return type.is_signed() ? -(Wide{1} << (type.bits - 1)) : 0; }
constexpr Wide greatest_of(Type type) { return low_bits(type.bits - type.is_signed()); }

constexpr Word clamp_to(Wide value, Type type) {
  const Wide least = least_of(type), greatest = greatest_of(type);
  return static_cast<Word>(value < least ? least : value > greatest ? greatest : value);
}

/// An unsigned number that orders as the integer does.
constexpr Word order_key(Word value, Type type) {
  return (value << (64 - type.bits)) ^ (Word{type.is_signed()} << 63);
}

/// Calls a captureless lambda with as many inputs as it takes, after the instruction if it wants
/// it.
template <class Operation, class... Inputs>
[[gnu::always_inline]] inline Word invoke(const Instruction &instruction, Word a, Word b, Word c,
                                          Word d, Inputs... given) {
  if constexpr (std::is_invocable_v<Operation, Inputs...>)
    return Operation()(given...);
  else if constexpr (std::is_invocable_v<Operation, const Instruction &, Inputs...>)
    return Operation()(instruction, given...);
  else
    return invoke<Operation>(instruction, b, c, d, 0, given..., a);
}

/// The handler of an instruction whose result in each lane depends only on that lane's inputs.
template <class Operation> Handler lanewise(Operation = {}) {
  return [](const Instruction &shared, const Step &step) {
    // Copies, which the stores to registers cannot alias.
    const Instruction instruction = shared;
    const Row &a = step.in(instruction.in[0]), &b = step.in(instruction.in[1]);
    const Row &c = step.in(instruction.in[2]), &d = step.in(instruction.in[3]);
    Row &out = step.out(instruction.out[0]);
    const auto compute = [&](unsigned lane) {
      out[lane] = invoke<Operation>(instruction, a[lane], b[lane], c[lane], d[lane]);
    };
    if (step.lanes != all_lanes)
      return for_each_lane(step.lanes, compute);
    for (unsigned lane = 0; lane < warp_size; ++lane)
      compute(lane);
  };
}

/// Applies a 16-bit operation to one value, or to both halves of a pair.
template <class Operation> struct OnHalves {
  Word operator()(const Instruction &instruction, Word a, Word b, Word c) const {
    Word result = 0;
    for (unsigned shift = 0; shift < instruction.type.width(); shift += 16)
      result |= (invoke<Operation>(instruction, a >> shift, b >> shift, c >> shift, 0) & 0xffff)
                << shift;
    return result;
  }
};

template <class Operation> Handler lanewise_or_pairwise(Type type, Operation) {
  return type.pair ? lanewise<OnHalves<Operation>>() : lanewise<Operation>();
}

Handler add_words();
/// Copies the first two inputs to the first two outputs.
void copy_both(const Instruction &instruction, const Step &step);

} // namespace gpusim
