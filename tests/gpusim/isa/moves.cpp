// Moving values between registers, and to and from memory.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"
#include "tests/gpusim/machine/access.hpp"

#include <cstring>

namespace gpusim {
namespace {

using I = const Instruction &;

/// Decodes a register or a vector of them as `count` elements of the instruction's type. A 128-bit
/// register is two rows, and so becomes a vector of two.
void decode_elements(Decoder &d, std::size_t index, Operand *operands, bool written) {
  Instruction &i = d.instruction;
  const auto elements = d.items(index);
  d.check(elements.size() == i.count && i.count <= 4 && i.type.bits >= 8);
  for (std::size_t k = 0; k < elements.size(); ++k)
    operands[k] = written || i.type.bits == 128 ? d.destination(elements[k], i.type)
                                                : d.source(elements[k], i.type);
  if (i.type.bits == 128) {
    d.check(i.count == 1);
    operands[1] = operands[0] + 1;
    i.type = types::b64;
    i.count = 2;
  }
  i.type = {i.type.kind, static_cast<std::uint8_t>(i.type.width())};
}

void unpack(I i, const Step &step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    const Word whole = step.in(i.in[0])[lane];
    for (unsigned k = 0; k < i.count; ++k)
      step.out(i.out[k])[lane] = whole >> (k * i.type.bits);
  });
}

void decode_move(Decoder &d) {
  Instruction &instruction = d.instruction;
  const Type type = d.take_type();
  const std::size_t outputs = d.items(0).size(), inputs = d.items(1).size();
  d.check(d.argument_count() == 2 && outputs > 0 && inputs > 0 && (outputs == 1 || inputs == 1));
  if (outputs == 1 && inputs == 1 && type.bits <= 64) {
    instruction.out[0] = d.destination(d.items(0)[0], type);
    instruction.in[0] = d.source(d.items(1)[0], type);
    return d.emit(lanewise([](Word a) { return a; }));
  }

  const auto decode_side = [&](bool written) {
    instruction.count = written ? outputs : inputs;
    instruction.type = {Type::untyped, static_cast<std::uint8_t>(type.width() / instruction.count)};
    decode_elements(d, written ? 0 : 1, written ? instruction.out.data() : instruction.in.data(),
                    written);
  };
  // The vector goes last, so that the instruction keeps its element type and count.
  decode_side(outputs == 1);
  decode_side(outputs != 1);
  if (type.bits == 128) {
    d.check(instruction.count == 2);
    d.emit(copy_both);
  } else if (outputs > 1) {
    d.emit(unpack);
  } else {
    d.emit(lanewise([](I i, Word a, Word b, Word c, Word e) {
      const Word low = truncate(a, i.type) | truncate(b, i.type) << i.type.bits;
      const Word high = truncate(c, i.type) | truncate(e, i.type) << i.type.bits;
      return i.count == 2 ? low : low | high << (2 * i.type.bits);
    }));
  }
}

template <class T, unsigned Count> void load(I i, const Step &step) {
  const Type type{i.type.kind, 8 * sizeof(T)};
  std::array<Row *, Count> outputs;
  for (unsigned k = 0; k < Count; ++k)
    outputs[k] = &step.out(i.out[k]);
  const auto read = [=](unsigned lane, const std::byte *bytes, Space) {
    T values[Count];
    std::memcpy(values, bytes, sizeof values);
    for (unsigned k = 0; k < Count; ++k)
      (*outputs[k])[lane] = extend(values[k], type);
  };
  for_each_access(i, step, Access::read, sizeof(T) * Count, read);
}

template <class T, unsigned Count> void store(I i, const Step &step) {
  std::array<const Row *, Count> inputs;
  for (unsigned k = 0; k < Count; ++k)
    inputs[k] = &step.in(i.in[1 + k]);
  std::size_t &idle_slices = step.warp.grid.idle_slices;
  const auto write = [inputs, &idle_slices](unsigned lane, std::byte *bytes, Space space) {
    T values[Count];
    for (unsigned k = 0; k < Count; ++k)
      values[k] = static_cast<T>((*inputs[k])[lane]);
    std::memcpy(bytes, values, sizeof values);
    if (space != Space::local)
      idle_slices = 0;
  };
  for_each_access(i, step, Access::write, sizeof(T) * Count, write);
}

template <class T> Handler transfer_of(unsigned count, bool stores) {
  if (stores)
    return count == 1 ? store<T, 1> : count == 2 ? store<T, 2> : store<T, 4>;
  return count == 1 ? load<T, 1> : count == 2 ? load<T, 2> : load<T, 4>;
}

void decode_load_or_store(Decoder &d) {
  Instruction &i = d.instruction;
  const bool stores = d.opcode() == "st";
  // Instructions run one at a time, so every ordering and cache hint is already honoured.
  const bool polls =
      d.take_any({".volatile", ".relaxed", stores ? ".release" : ".acquire"}) && !stores;
  i.non_coherent = d.take(".nc");
  d.ignore({".weak",
            ".mmio",
            ".cta",
            ".cluster",
            ".gpu",
            ".sys",
            ".ca",
            ".cg",
            ".cs",
            ".lu",
            ".cv",
            ".wb",
            ".wt",
            ".L1::evict_normal",
            ".L1::evict_first",
            ".L1::evict_last",
            ".L1::evict_unchanged",
            ".L1::no_allocate",
            ".L2::64B",
            ".L2::128B",
            ".L2::256B"});
  i.space = d.take_space();
  i.count = d.take(".v2") ? 2 : d.take(".v4") ? 4 : 1;
  i.type = d.take_type();
  d.check(d.argument_count() == 2 && i.count * i.type.bytes() <= 16);
  decode_elements(d, stores ? 1 : 0, stores ? &i.in[1] : i.out.data(), !stores);
  d.address(d.argument(stores ? 0 : 1));

  // Compilers widen small loads to a word, and mark the larger ones that they widen.
  const unsigned size = i.count * i.type.bytes();
  const bool partial = std::exchange(d.assembly.next_load_is_partial, false);
  i.checked_bytes = !stores && (size <= 4 || partial) ? 1 : size;
  i.cost = polls ? polling_cost : 1;
  d.emit(i.type.bits == 8    ? transfer_of<std::uint8_t>(i.count, stores)
         : i.type.bits == 16 ? transfer_of<std::uint16_t>(i.count, stores)
         : i.type.bits == 32 ? transfer_of<std::uint32_t>(i.count, stores)
                             : transfer_of<std::uint64_t>(i.count, stores));
}

void decode_prefetch(Decoder &d) {
  d.take_space();
  d.take_one({".L1", ".L2", ".L2::evict_last", ".L2::evict_normal"});
}

constexpr Opcode opcodes[] = {{"mov", decode_move},          {"ld", decode_load_or_store},
                              {"st", decode_load_or_store},  {"ldu", decode_load_or_store},
                              {"prefetch", decode_prefetch}, {"prefetchu", decode_prefetch}};

} // namespace

std::span<const Opcode> move_opcodes() { return opcodes; }

void copy_both(const Instruction &i, const Step &step) {
  for_each_lane(step.lanes, [&](unsigned lane) {
    step.out(i.out[0])[lane] = step.in(i.in[0])[lane];
    step.out(i.out[1])[lane] = step.in(i.in[1])[lane];
  });
}

} // namespace gpusim
