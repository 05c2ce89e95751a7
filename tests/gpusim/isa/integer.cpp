// Integer arithmetic.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/lanewise.hpp"

namespace gpusim {
namespace {

using I = const Instruction &;

enum Part { low_part, high_part, whole_product };
enum CarryMode : std::uint8_t { carry_in = 1, carry_out = 2, subtracts = 4 };

Word high_product(I i, Word a, Word b) {
  const auto product = static_cast<UnsignedWide>(value_of(a, i.type)) *
                       static_cast<UnsignedWide>(value_of(b, i.type));
  return static_cast<Word>(product >> i.type.bits);
}

Handler multiply_add(unsigned part) {
  if (part == low_part)
    return lanewise([](Word a, Word b, Word c) { return a * b + c; });
  if (part == high_part)
    return lanewise([](I i, Word a, Word b, Word c) { return high_product(i, a, b) + c; });
  return lanewise(
      [](I i, Word a, Word b, Word c) { return extend(a, i.type) * extend(b, i.type) + c; });
}

void add_with_carry(I i, const Step &step) {
  Row &flag = step.out(carry_register);
  for_each_lane(step.lanes, [&](unsigned lane) {
    const Wide a = truncate(step.in(i.in[0])[lane], i.type);
    const Wide b =
        Wide{truncate(step.in(i.in[1])[lane], i.type)} + (i.mode & carry_in ? flag[lane] & 1 : 0);
    const Wide result = i.mode & subtracts ? a - b : a + b;
    step.out(i.out[0])[lane] = static_cast<Word>(result);
    if (i.mode & carry_out)
      flag[lane] = static_cast<Word>(result >> i.type.bits);
  });
}

std::uint8_t take_carry_mode(Decoder &d) {
  return (d.opcode().ends_with('c') ? carry_in : 0) | (d.take(".cc") ? carry_out : 0);
}

Type take_type_or_pair(Decoder &d) {
  const Type type = d.instruction.type = d.take_type();
  d.check(type.bits >= 16 && type.bits <= 64);
  if (type.pair)
    d.needs(90, 80);
  return type;
}

void decode_add_or_subtract(Decoder &d) {
  const Type type = take_type_or_pair(d);
  const bool subtract = d.opcode().starts_with("sub");
  d.operands(type, {type, type});
  if (const std::uint8_t carry = type.pair ? 0 : take_carry_mode(d)) {
    d.instruction.mode = carry | (subtract ? subtracts : 0);
    return d.emit(add_with_carry);
  }
  if (!type.pair && d.take(".sat")) {
    d.instruction.mode = subtract;
    return d.emit(lanewise([](I i, Word a, Word b) {
      return clamp_to(value_of(a, i.type) + (i.mode ? -1 : 1) * value_of(b, i.type), i.type);
    }));
  }
  d.emit(subtract ? lanewise_or_pairwise(type, [](Word a, Word b) { return a - b; })
                  : lanewise_or_pairwise(type, [](Word a, Word b) { return a + b; }));
}

void decode_multiply(Decoder &d) {
  const Type type = d.take_integer_type();
  const unsigned part = d.take_one({".lo", ".hi", ".wide"});
  d.check(part != whole_product || type.bits < 64);
  Type result = type;
  result.bits *= part == whole_product ? 2 : 1;
  if (d.opcode() == "mul") {
    d.operands(result, {type, type});
    return d.emit(multiply_add(part));
  }
  d.operands(result, {type, type, result});
  Instruction &i = d.instruction;
  i.mode = take_carry_mode(d);
  if (i.mode == 0)
    return d.emit(multiply_add(part));
  d.check(part != whole_product);
  i.in = {d.prepare(multiply_add(part), {i.in[0], i.in[1], zero_constant}), i.in[2]};
  d.emit(add_with_carry);
}

void decode_multiply_24(Decoder &d) {
  const Type type = d.take_integer_type();
  d.instruction.mode = d.take_one({".lo", ".hi"}) == high_part ? 16 : 0;
  if (d.opcode() == "mul24")
    d.operands(type, {type, type});
  else
    d.operands(type, {type, type, type});
  d.emit(lanewise([](I i, Word a, Word b, Word c) {
    const Type narrow{i.type.kind, 24};
    return (extend(a, narrow) * extend(b, narrow) >> i.mode) + c;
  }));
}

/// Division by zero does not trap; its result is unspecified.
template <bool Remainder> Word divide(I i, Word a, Word b) {
  a = extend(a, i.type);
  b = extend(b, i.type);
  if (b == 0)
    return ~Word{0};
  if (!i.type.is_signed())
    return Remainder ? a % b : a / b;
  if (b == ~Word{0})
    return Remainder ? 0 : -a;
  const auto x = static_cast<std::int64_t>(a), y = static_cast<std::int64_t>(b);
  return static_cast<Word>(Remainder ? x % y : x / y);
}

void decode_divide(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type, type});
  d.emit(d.opcode() == "rem"
             ? lanewise([](I i, Word a, Word b) { return divide<true>(i, a, b); })
             : lanewise([](I i, Word a, Word b) { return divide<false>(i, a, b); }));
}

void decode_sign_change(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type});
  d.emit(d.opcode() == "neg" ? lanewise([](Word a) { return -a; }) : lanewise([](I i, Word a) {
    return value_of(a, i.type) < 0 ? -a : a;
  }));
}

void decode_extremum(Decoder &d) {
  const Type type = take_type_or_pair(d);
  d.instruction.mode = d.opcode() == "max";
  d.instruction.relu = d.take(".relu");
  d.operands(type, {type, type});
  d.emit(lanewise_or_pairwise(type, [](I i, Word a, Word b) {
    const Word chosen = (order_key(a, i.type) > order_key(b, i.type)) == (i.mode != 0) ? a : b;
    return i.relu && value_of(chosen, i.type) < 0 ? 0 : chosen;
  }));
}

void decode_absolute_difference(Decoder &d) {
  const Type type = d.take_integer_type();
  d.operands(type, {type, type, type});
  d.emit(lanewise([](I i, Word a, Word b, Word c) {
    return c + (order_key(a, i.type) < order_key(b, i.type) ? b - a : a - b);
  }));
}

void decode_dot_product(Decoder &d) {
  Instruction &instruction = d.instruction;
  const bool of_bytes = d.opcode() == "dp4a";
  instruction.mode = !of_bytes && d.take_one({".lo", ".hi"}) == high_part ? 16 : 0;
  instruction.type = {d.take_type().kind, static_cast<std::uint8_t>(of_bytes ? 8 : 16)};
  instruction.source_type = {d.take_type().kind, 8};
  d.operands(types::b32, {types::b32, types::b32, types::b32});
  d.emit(lanewise([](I i, Word a, Word b, Word c) {
    for (unsigned k = 0; k * i.type.bits < 32; ++k)
      c += extend(a >> (k * i.type.bits), i.type) * extend(b >> (i.mode + 8 * k), i.source_type);
    return c;
  }));
}

constexpr Opcode opcodes[] = {
    {"add", decode_add_or_subtract}, {"addc", decode_add_or_subtract},
    {"sub", decode_add_or_subtract}, {"subc", decode_add_or_subtract},
    {"mul", decode_multiply},        {"mad", decode_multiply},
    {"madc", decode_multiply},       {"mul24", decode_multiply_24},
    {"mad24", decode_multiply_24},   {"div", decode_divide},
    {"rem", decode_divide},          {"neg", decode_sign_change},
    {"abs", decode_sign_change},     {"min", decode_extremum},
    {"max", decode_extremum},        {"sad", decode_absolute_difference},
    {"dp4a", decode_dot_product},    {"dp2a", decode_dot_product},
};

} // namespace

std::span<const Opcode> integer_opcodes() { return opcodes; }

Handler add_words() {
  return lanewise([](Word a, Word b) { return a + b; });
}

} // namespace gpusim
