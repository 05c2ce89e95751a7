// Floating-point arithmetic. The host's own does `float` and `double`; the 16-bit formats are
// computed in `double` and rounded once more, which changes no result.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/formats.hpp"

#include <cfenv>

namespace gpusim {
namespace {

using I = const Instruction &;

/// An operation takes the instruction and three values, and ignores those that it does not need.
template <class T, class Operation> struct Native {
  [[gnu::always_inline]] Word operator()(I i, Word a, Word b, Word c) const {
    constexpr Format format = format_of({Type::ieee, 8 * sizeof(T)});
    if (!i.flush && !i.saturate)
      return to_bits(T(Operation()(i, from_bits<T>(a), from_bits<T>(b), from_bits<T>(c))));
    const auto flushed = [&](Word bits) { return i.flush ? format.flush(bits) : bits; };
    const auto input = [&](Word bits) { return from_bits<T>(flushed(bits)); };
    return flushed(to_bits(limit_result<T>(i, Operation()(i, input(a), input(b), input(c)))));
  }
};

template <class Operation> struct Half {
  [[gnu::noinline]] Word operator()(I i, Word a, Word b, Word c) const {
    const Format format = format_of(i.type);
    const auto input = [&](Word bits) { return to_double(bits, i.type, i.flush); };
    const Word result =
        format.encode(limit_result(i, Operation()(i, input(a), input(b), input(c))));
    return i.flush ? format.flush(result) : result;
  }
};

void run_rounded(I i, const Step &step) {
  constexpr int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(host_modes[static_cast<int>(i.rounding)]);
  i.rounded(i, step);
  std::fesetround(FE_TONEAREST);
}

Type decode_operands(Decoder &d, unsigned inputs) {
  Instruction &i = d.instruction;
  const Type type = i.type = d.take_type();
  d.check(type.bits >= 16 && type.bits <= 64);
  if (type.kind == Type::bfloat)
    d.needs(80, 70);
  i.flush = d.take(".ftz");
  if (inputs == 1)
    d.operands(type, {type});
  else if (inputs == 2)
    d.operands(type, {type, type});
  else
    d.operands(type, {type, type, type});
  return type;
}

template <class Operation> void emit(Decoder &d, Operation) {
  Instruction &i = d.instruction;
  const bool nearest = i.rounding == Rounding::nearest_even;
  d.check(i.type.bits > 16 || nearest);
  i.rounded = i.type.bits == 64   ? lanewise<Native<double, Operation>>()
              : i.type.bits == 32 ? lanewise<Native<float, Operation>>()
                                  : lanewise<OnHalves<Half<Operation>>>();
  d.emit(nearest ? i.rounded : run_rounded);
}

void decode_binary(Decoder &d) {
  decode_operands(d, 2);
  d.instruction.rounding = d.take_rounding().value_or(Rounding::nearest_even);
  d.instruction.saturate = d.take(".sat");
  if (d.opcode() == "add")
    emit(d, [](I, auto a, auto b, auto) { return a + b; });
  else if (d.opcode() == "sub")
    emit(d, [](I, auto a, auto b, auto) { return a - b; });
  else
    emit(d, [](I, auto a, auto b, auto) { return a * b; });
}

/// A product of halves is exact. An inexact sum is moved to an odd last bit, so that the later
/// rounding sees on which side of a tie it lies.
double half_fma(double a, double b, double c) {
  const double product = a * b, sum = product + c;
  const double c_part = sum - product;
  const double error = (product - (sum - c_part)) + (c - c_part);
  if (!std::isfinite(sum) || error == 0 || (to_bits(sum) & 1) != 0)
    return sum;
  return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

void take_required_rounding(Decoder &d) {
  d.instruction.rounding = static_cast<Rounding>(d.take_one({".rn", ".rz", ".rm", ".rp"}));
}

void decode_fma(Decoder &d) {
  const Type type = decode_operands(d, 3);
  take_required_rounding(d);
  d.instruction.saturate = d.take(".sat");
  d.instruction.relu = type.bits == 16 && d.take(".relu");
  emit(d, [](I i, auto a, auto b, auto c) -> decltype(a) {
    return i.type.bits == 16 ? half_fma(a, b, c) : std::fma(a, b, c);
  });
}

void decode_divide(Decoder &d) {
  d.check(decode_operands(d, 2).bits > 16);
  d.instruction.mode = d.take(".approx");
  if (!d.instruction.mode && !d.take(".full"))
    take_required_rounding(d);
  // The approximation multiplies by a reciprocal, which is zero for a huge divisor.
  emit(d, [](I i, auto a, auto b, auto) {
    return i.mode && std::abs(b) > 0x1p126F ? a * std::copysign(decltype(b){0}, b) : a / b;
  });
}

/// `.approx.ftz.f64` reads and writes only the upper halves of its operands.
template <class T, class Operation> T on_upper_half(I i, T a, Operation operation) {
  if constexpr (sizeof(T) == 8) {
    const auto upper = [](T value) { return from_bits<T>(to_bits(value) & ~low_bits(32)); };
    if (i.mode && i.flush)
      return upper(operation(upper(a)));
  }
  return operation(a);
}

void decode_root_or_reciprocal(Decoder &d) {
  d.check(decode_operands(d, 1).bits > 16);
  d.instruction.mode = d.take(".approx");
  if (!d.instruction.mode)
    take_required_rounding(d);
  if (d.opcode() == "sqrt")
    emit(d, [](I, auto a, auto, auto) { return std::sqrt(a); });
  else if (d.opcode() == "rcp")
    emit(d,
         [](I i, auto a, auto, auto) { return on_upper_half(i, a, [](auto x) { return 1 / x; }); });
  else
    emit(d, [](I i, auto a, auto, auto) {
      return on_upper_half(i, a, [](double x) { return 1 / std::sqrt(x); });
    });
}

void decode_transcendental(Decoder &d) {
  static constexpr std::pair<std::string_view, double (*)(double)> functions[] = {
      {"sin", ::sin}, {"cos", ::cos}, {"lg2", ::log2}, {"ex2", ::exp2}, {"tanh", ::tanh}};
  d.check(decode_operands(d, 1).bits < 64 && d.take(".approx"));
  while (functions[d.instruction.mode].first != d.opcode())
    ++d.instruction.mode;
  emit(d, [](I i, double a, double, double) { return functions[i.mode].second(a); });
}

void decode_extremum(Decoder &d) {
  enum : std::uint8_t { larger = 1, keeps_nan = 2, by_magnitude = 4 };
  decode_operands(d, 2);
  d.instruction.mode = (d.opcode() == "max" ? larger : 0) | (d.take(".NaN") ? keeps_nan : 0) |
                       (d.take(".xorsign") && d.take(".abs") ? by_magnitude : 0);
  if (d.instruction.mode > larger || d.instruction.type.bits == 16)
    d.needs(80, 70);
  emit(d, [](I i, auto a, auto b, auto) {
    if (i.mode & keeps_nan && std::isunordered(a, b))
      return a + b;
    if (!(i.mode & by_magnitude))
      return extremum(a, b, i.mode & larger);
    const auto magnitude = extremum(std::abs(a), std::abs(b), i.mode & larger);
    return std::signbit(a) != std::signbit(b) ? -magnitude : magnitude;
  });
}

void decode_sign_change(Decoder &d) {
  const Type type = decode_operands(d, 1);
  d.instruction.mode = d.opcode() == "neg";
  d.emit(lanewise_or_pairwise(type, [](I i, Word a) {
    const Format format = format_of(i.type);
    a = i.flush ? format.flush(a) : a;
    return i.mode ? a ^ format.sign() : a & ~format.sign();
  }));
}

void decode_copysign(Decoder &d) {
  d.check(decode_operands(d, 2).bits > 16);
  d.emit(lanewise([](I i, Word sign_source, Word magnitude) {
    const Word sign = format_of(i.type).sign();
    return (sign_source & sign) | (magnitude & ~sign);
  }));
}

void decode_classify(Decoder &d) {
  d.instruction.mode =
      d.take_one({".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal"});
  d.instruction.type = d.take_type();
  d.operands(types::pred, {d.instruction.type});
  d.emit(lanewise([](I i, Word a) {
    const double value = to_double(a, i.type, false);
    const bool subnormal = value != 0 && to_double(a, i.type, true) == 0;
    // PTX counts zero as normal.
    const bool answers[] = {std::isfinite(value),
                            std::isinf(value),
                            !std::isnan(value),
                            std::isnan(value),
                            std::isfinite(value) && !subnormal,
                            subnormal};
    return answers[i.mode];
  }));
}

constexpr Opcode opcodes[] = {
    {"add", decode_binary},
    {"sub", decode_binary},
    {"mul", decode_binary},
    {"fma", decode_fma},
    {"mad", decode_fma},
    {"div", decode_divide},
    {"sqrt", decode_root_or_reciprocal},
    {"rsqrt", decode_root_or_reciprocal},
    {"rcp", decode_root_or_reciprocal},
    {"sin", decode_transcendental},
    {"cos", decode_transcendental},
    {"lg2", decode_transcendental},
    {"ex2", decode_transcendental},
    {"tanh", decode_transcendental},
    {"min", decode_extremum},
    {"max", decode_extremum},
    {"abs", decode_sign_change},
    {"neg", decode_sign_change},
    {"copysign", decode_copysign},
    {"testp", decode_classify},
};

} // namespace

std::span<const Opcode> floating_point_opcodes() { return opcodes; }

} // namespace gpusim
