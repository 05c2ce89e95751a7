// Conversions between types, and between generic addresses and those of a state space.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/formats.hpp"

#include <algorithm>

namespace gpusim {
namespace {

using I = const Instruction &;

enum ConversionMode : std::uint8_t { to_integral = 1, stays_finite = 2 };

double round_to_integral(double value, Rounding rounding) {
  return rounding == Rounding::toward_zero ? std::trunc(value)
         : rounding == Rounding::down      ? std::floor(value)
         : rounding == Rounding::up        ? std::ceil(value)
                                           : std::nearbyint(value);
}

/// `.ftz` concerns only 32-bit values.
double float_input(I i, Word a) {
  return to_double(a, i.source_type, i.flush && i.source_type.bits == 32);
}

Word integer_to_float(I i, Word a) {
  const Wide value = value_of(a, i.source_type);
  const auto magnitude = static_cast<Word>(i.saturate ? value > 0 : value < 0 ? -value : value);
  return format_of(i.type).encode(value < 0 && !i.saturate, magnitude, 0, i.rounding);
}

Word float_to_integer(I i, Word a) {
  const double value = round_to_integral(float_input(i, a), i.rounding);
  if (std::isnan(value)) {
    const bool gives_top_bit = i.source_type.bits == 64 || i.type.bits == 64;
    return extend(Word{gives_top_bit} << (i.type.bits - 1), i.type);
  }
  if (std::abs(value) < 0x1p63)
    return clamp_to(static_cast<std::int64_t>(value), i.type);
  return clamp_to(static_cast<Wide>(std::clamp(value, -0x1p65, 0x1p65)), i.type);
}

Word float_to_format(I i, Word a, Format format) {
  double value = float_input(i, a);
  if (i.mode & to_integral)
    value = round_to_integral(value, i.rounding);
  const Word bits = format.encode(limit_result(i, value), i.rounding);
  if (i.mode & stays_finite && (bits & ~format.sign()) == format.infinity())
    return bits - 1;
  return i.flush && i.type.bits == 32 ? format.flush(bits) : bits;
}

Handler from_integer(I i) {
  if (!i.type.is_float() && i.saturate)
    return lanewise([](I i, Word a) { return clamp_to(value_of(a, i.source_type), i.type); });
  if (!i.type.is_float())
    return lanewise([](I i, Word a) { return extend(extend(a, i.source_type), i.type); });
  const bool fits_int64 = i.source_type.is_signed() || i.source_type.bits < 64;
  if (!fits_int64 || i.rounding != Rounding::nearest_even || i.saturate || i.type.bits == 16)
    return lanewise([](I i, Word a) { return integer_to_float(i, a); });
  return lanewise([](I i, Word a) {
    const auto value = static_cast<std::int64_t>(extend(a, i.source_type));
    return i.type.bits == 32 ? to_bits(static_cast<float>(value))
                             : to_bits(static_cast<double>(value));
  });
}

Handler from_float(I i) {
  if (!i.type.is_float())
    return lanewise([](I i, Word a) { return float_to_integer(i, a); });
  if (i.type.pair)
    return lanewise([](I i, Word high, Word low) {
      const Format format = format_of(i.type);
      return float_to_format(i, high, format) << 16 | float_to_format(i, low, format);
    });
  return lanewise([](I i, Word a) { return float_to_format(i, a, format_of(i.type)); });
}

void decode_convert(Decoder &d) {
  Instruction &i = d.instruction;
  const bool tensor_float = d.take(".tf32");
  const Type to = i.type = tensor_float ? types::f32 : d.take_type();
  const Type from = i.source_type = d.take_type();
  d.check(to.bits >= 8 && to.bits <= 64 && from.bits >= 8 && from.bits <= 64 && !from.pair);
  d.check(!to.pair || (to.is_float() && from == types::f32));
  i.flush = d.take(".ftz");
  i.saturate = d.take(".sat");
  i.relu = from.is_float() && d.take(".relu");
  i.mode = from.is_float() && d.take(".satfinite") ? stays_finite : 0;

  const auto rounding = d.take_any({".rn", ".rz", ".rm", ".rp", ".rna"});
  const auto integral = d.take_any({".rni", ".rzi", ".rmi", ".rpi"});
  i.rounding = static_cast<Rounding>(integral.value_or(rounding.value_or(0)));
  i.mode |= integral ? to_integral : 0;
  if (from.is_float() && !to.is_float())
    d.check(integral && !rounding);
  if (to.is_float() && (!from.is_float() || to.bits < from.bits))
    d.check(rounding && !integral);

  if (to.pair)
    d.operands(to, {from, from});
  else
    d.operands(to, {from});
  if (tensor_float)
    d.emit(lanewise([](I i, Word a) { return float_to_format(i, a, {8, 10}) << 13; }));
  else
    d.emit(from.is_float() ? from_float(i) : from_integer(i));
}

/// What is added to an address in the space to make it generic.
Address generic_base(Decoder &d, Space space) {
  d.check(space != Space::generic);
  if (space == Space::constant)
    return d.assembly.module.constant_bank().address - space_origin;
  return space == Space::global ? 0 : window_of(space);
}

void decode_convert_address(Decoder &d) {
  const bool to_space = d.take(".to");
  const Address base = generic_base(d, d.take_space());
  d.check(d.take(".u64"));
  d.operands(types::b64, {types::b64});
  d.instruction.in[1] = d.assembly.constant(to_space ? -base : base);
  d.emit(add_words());
}

void decode_test_space(Decoder &d) {
  Instruction &instruction = d.instruction;
  instruction.space = d.take_space();
  d.operands(types::pred, {types::b64});
  instruction.in[1] = d.assembly.constant(generic_base(d, instruction.space) + space_origin);
  d.emit(lanewise([](I i, Word address, Word first) {
    return i.space == Space::constant ? address - first < constant_bank_size
                                      : space_of(address) == i.space;
  }));
}

constexpr Opcode opcodes[] = {
    {"cvt", decode_convert}, {"cvta", decode_convert_address}, {"isspacep", decode_test_space}};

} // namespace

std::span<const Opcode> conversion_opcodes() { return opcodes; }

} // namespace gpusim
