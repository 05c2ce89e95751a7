// Logic, shifts and bit fields.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"

#include <algorithm>

namespace gpusim {
namespace {

using I = const Instruction &;
using types::b32;

constexpr Word low32(Word value) { return value & low_bits(32); }
constexpr Word join(Word low, Word high) { return high << 32 | low32(low); }

void decode_logic(Decoder &d) {
  const Type type = d.take_type();
  d.check(type == types::pred || (type.kind == Type::untyped && type.bits <= 64));
  if (d.opcode() == "not") {
    d.operands(type, {type});
    return d.emit(lanewise([](Word a) { return ~a; }));
  }
  d.operands(type, {type, type});
  d.emit(d.opcode() == "and"  ? lanewise([](Word a, Word b) { return a & b; })
         : d.opcode() == "or" ? lanewise([](Word a, Word b) { return a | b; })
                              : lanewise([](Word a, Word b) { return a ^ b; }));
}

void decode_truth_table(Decoder &d) {
  d.check(d.take(".b32"));
  d.operands(b32, {b32, b32, b32, b32});
  d.emit(lanewise([](Word a, Word b, Word c, Word table) {
    Word result = 0;
    for (unsigned row = 0; row < 8; ++row)
      if (table >> row & 1)
        result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
  }));
}

void decode_shift(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type, b32});
  if (d.opcode() == "shl")
    d.emit(lanewise([](Word a, Word count) { return low32(count) < 64 ? a << low32(count) : 0; }));
  else if (type.is_signed())
    d.emit(lanewise([](I i, Word a, Word count) {
      return static_cast<std::int64_t>(extend(a, i.type)) >> std::min<Word>(low32(count), 63);
    }));
  else
    d.emit(lanewise([](I i, Word a, Word count) {
      return low32(count) < 64 ? truncate(a, i.type) >> low32(count) : 0;
    }));
}

/// A count of up to 32 bits, which `.clamp` saturates and `.wrap` takes modulo 32.
Word limited(I i, Word count) { return i.saturate ? std::min<Word>(low32(count), 32) : count & 31; }

void take_limit_mode(Decoder &d) { d.instruction.saturate = d.take_one({".wrap", ".clamp"}) == 1; }

void decode_funnel_shift(Decoder &d) {
  d.check(d.take(".b32"));
  take_limit_mode(d);
  d.instruction.mode = d.take_one({".r", ".l"});
  d.operands(b32, {b32, b32, b32});
  d.emit(lanewise([](I i, Word low, Word high, Word count) {
    return join(low, high) >> (i.mode ? 32 - limited(i, count) : limited(i, count));
  }));
}

void decode_bit_mask(Decoder &d) {
  d.check(d.take(".b32"));
  take_limit_mode(d);
  d.operands(b32, {b32, b32});
  d.emit(lanewise([](I i, Word start, Word length) {
    return low_bits(limited(i, length)) << limited(i, start);
  }));
}

void decode_extend(Decoder &d) {
  const Type type = d.take_integer_type();
  take_limit_mode(d);
  d.operands(type, {type, b32});
  d.emit(lanewise([](I i, Word a, Word count) {
    const auto bits = static_cast<std::uint8_t>(limited(i, count));
    return bits == 0 ? 0 : extend(a, {i.type.kind, bits});
  }));
}

void decode_count(Decoder &d) {
  d.operands(b32, {d.take_integer_type()});
  d.emit(d.opcode() == "popc"
             ? lanewise([](I i, Word a) { return std::popcount(truncate(a, i.type)); })
             : lanewise([](I i, Word a) {
                 return std::countl_zero(truncate(a, i.type)) - (64 - i.type.bits);
               }));
}

void decode_find(Decoder &d) {
  d.instruction.mode = d.take(".shiftamt");
  d.operands(b32, {d.take_integer_type()});
  d.emit(lanewise([](I i, Word a) {
    const Word width = std::bit_width(truncate(value_of(a, i.type) < 0 ? ~a : a, i.type));
    return width == 0 ? ~Word{0} : i.mode ? i.type.bits - width : width - 1;
  }));
}

void decode_find_nth(Decoder &d) {
  d.check(d.take(".b32"));
  d.operands(b32, {b32, b32, b32});
  d.emit(lanewise([](Word mask, Word base, Word offset) {
    const std::int64_t nth = static_cast<std::int32_t>(offset);
    if (nth == 0)
      return (mask >> (base & 31) & 1) ? base : ~Word{0};
    std::int64_t left = std::abs(nth);
    for (Word position = low32(base); position < 32; position += nth > 0 ? 1 : -1)
      if ((mask >> position & 1) && --left == 0)
        return position;
    return ~Word{0};
  }));
}

void decode_unary(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type});
  if (d.opcode() == "cnot")
    return d.emit(lanewise([](I i, Word a) { return truncate(a, i.type) == 0; }));
  d.emit(lanewise([](I i, Word a) {
    Word reversed = 0;
    for (unsigned bit = 0; bit < i.type.bits; ++bit)
      reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  }));
}

void decode_extract(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type, b32, b32});
  d.emit(lanewise([](I i, Word a, Word start, Word length) -> Word {
    const auto bits = static_cast<std::uint8_t>(std::min<Word>(length & 0xff, i.type.bits));
    const auto field = static_cast<Word>(value_of(a, i.type) >> std::min<Word>(start & 0xff, 64));
    return bits == 0 ? 0 : extend(field, {i.type.kind, bits});
  }));
}

void decode_insert(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type, type, b32, b32});
  d.emit(lanewise([](Word field, Word base, Word start, Word length) {
    start &= 0xff;
    if (start >= 64)
      return base;
    const Word mask = low_bits(length & 0xff) << start;
    return (base & ~mask) | (field << start & mask);
  }));
}

void decode_permute(Decoder &d) {
  d.check(d.take(".b32"));
  const auto mode = d.take_any({".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"});
  d.instruction.mode = mode ? *mode + 1 : 0;
  d.operands(b32, {b32, b32, b32});
  d.emit(lanewise([](I i, Word a, Word b, Word selector) {
    static constexpr std::uint16_t fixed_selectors[6][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    if (i.mode)
      selector = fixed_selectors[i.mode - 1][selector & 3];
    Word result = 0;
    for (unsigned k = 0; k < 4; ++k, selector >>= 4) {
      const Word byte = join(a, b) >> (8 * (selector & 7)) & 0xff;
      result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * k);
    }
    return result;
  }));
}

constexpr Opcode opcodes[] = {
    {"and", decode_logic},    {"or", decode_logic},         {"xor", decode_logic},
    {"not", decode_logic},    {"lop3", decode_truth_table}, {"shl", decode_shift},
    {"shr", decode_shift},    {"shf", decode_funnel_shift}, {"bmsk", decode_bit_mask},
    {"szext", decode_extend}, {"popc", decode_count},       {"clz", decode_count},
    {"bfind", decode_find},   {"fns", decode_find_nth},     {"brev", decode_unary},
    {"cnot", decode_unary},   {"bfe", decode_extract},      {"bfi", decode_insert},
    {"prmt", decode_permute},
};

} // namespace

std::span<const Opcode> bit_opcodes() { return opcodes; }

} // namespace gpusim
