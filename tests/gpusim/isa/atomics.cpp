// Atomic operations and fences. Instructions run one at a time, so every ordering already holds.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/formats.hpp"
#include "tests/gpusim/machine/access.hpp"

#include <algorithm>
#include <cstring>

namespace gpusim {
namespace {

using I = const Instruction &;

enum Operation : std::uint8_t { add, min, max, bit_and, bit_or, bit_xor, inc, dec, exchange, cas };

Word float_operation(I i, Word old, Word operand, Space space) {
  const Format format = format_of(i.type);
  // The adder at global memory flushes; in shared memory the operation is an ordinary addition.
  const bool flush = i.type == types::f32 && space == Space::global;
  Word result = 0;
  for (unsigned shift = 0; shift < i.type.width(); shift += i.type.bits) {
    const Word sum = format.encode(to_double(old >> shift, i.type, flush) +
                                   to_double(operand >> shift, i.type, flush));
    result |= (flush ? format.flush(sum) : sum) << shift;
  }
  return result;
}

Word integer_operation(I i, Word old, Word operand, Word replacement) {
  const Word x = order_key(old, i.type), y = order_key(operand, i.type);
  switch (static_cast<Operation>(i.mode)) {
  case add:
    return old + operand;
  case min:
    return x < y ? old : operand;
  case max:
    return x > y ? old : operand;
  case bit_and:
    return old & operand;
  case bit_or:
    return old | operand;
  case bit_xor:
    return old ^ operand;
  case inc:
    return x >= y ? 0 : old + 1;
  case dec:
    return old == 0 || x > y ? operand : old - 1;
  case exchange:
    return operand;
  case cas:
    break;
  }
  return x == y ? replacement : old;
}

void atomic(I i, const Step &step) {
  const unsigned size = i.type.bytes();
  for_each_access(i, step, Access::atomic, size, [&](unsigned lane, std::byte *bytes, Space space) {
    const auto input = [&](unsigned index) { return step.in(i.in[index])[lane]; };
    std::array<Word, 2> old{}, updated{};
    std::memcpy(old.data(), bytes, size);
    if (i.type.bits == 128) {
      const std::array<Word, 2> operand{input(1), input(3)}, replacement{input(2), input(4)};
      updated = i.mode == exchange ? operand : old == operand ? replacement : old;
    } else {
      updated[0] = i.type.is_float() ? float_operation(i, old[0], input(1), space)
                                     : integer_operation(i, old[0], input(1), input(2));
    }
    if (std::memcmp(old.data(), updated.data(), size) != 0)
      step.warp.grid.idle_slices = 0;
    std::memcpy(bytes, updated.data(), size);
    step.out(i.out[0])[lane] = old[0];
    step.out(i.out[1])[lane] = old[1];
  });
}

void decode_atomic(Decoder &d) {
  Instruction &i = d.instruction;
  d.ignore({".relaxed", ".acquire", ".release", ".acq_rel", ".cta", ".cluster", ".gpu", ".sys",
            ".noftz"});
  i.space = d.take_space();
  i.mode =
      d.take_one({".add", ".min", ".max", ".and", ".or", ".xor", ".inc", ".dec", ".exch", ".cas"});
  const Type type = i.type = d.take_type();
  const bool wide = type.bits == 128;
  d.check(type.bits >= 16 && (!type.is_float() || i.mode == add) && (!wide || i.mode >= exchange));

  const std::size_t address = d.opcode() == "atom" ? 1 : 0, inputs = i.mode == cas ? 2 : 1;
  d.check(d.argument_count() == address + 1 + inputs);
  if (address == 1) {
    i.out[0] = d.destination(d.argument(0), type);
    i.out[1] = wide ? i.out[0] + 1 : sink_register;
  }
  for (std::size_t k = 1; k <= inputs; ++k) {
    const Argument &input = d.argument(address + k);
    i.in[k] = wide ? d.destination(input, type) : d.source(input, type);
    i.in[k + 2] = wide ? i.in[k] + 1 : zero_constant;
  }
  d.address(d.argument(address));
  // Compilers build narrower atomics from those on the containing word.
  i.checked_bytes = type.bytes() <= 4 ? 1 : type.bytes();
  i.cost = polling_cost;
  d.emit(atomic);
}

void decode_fence(Decoder &d) {
  d.ignore({".sc", ".acq_rel", ".acquire", ".release"});
  d.take_one({".cta", ".cluster", ".gpu", ".gl", ".sys"});
}

constexpr Opcode opcodes[] = {{"atom", decode_atomic},
                              {"red", decode_atomic},
                              {"fence", decode_fence},
                              {"membar", decode_fence}};

} // namespace

std::span<const Opcode> atomic_opcodes() { return opcodes; }

} // namespace gpusim
