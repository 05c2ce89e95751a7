// Comparison and selection.
#include "tests/gpusim/isa/decoder.hpp"
#include "tests/gpusim/isa/formats.hpp"

namespace gpusim {
namespace {

using I = const Instruction &;

/// A comparison's mode is the set of relations for which it is true.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

std::uint8_t take_relations(Decoder &d) {
  // In this order, a comparison's index plus one is its set of relations.
  if (const auto index = d.take_any({".lt", ".eq", ".le", ".gt", ".ne", ".ge", ".num", ".nan",
                                     ".ltu", ".equ", ".leu", ".gtu", ".neu", ".geu"}))
    return *index + 1;
  constexpr std::uint8_t relations[] = {less, less | equal, greater, greater | equal};
  return relations[d.take_one({".lo", ".ls", ".hi", ".hs"})];
}

Handler comparison(Type type) {
  if (!type.is_float())
    return lanewise([](I i, Word a, Word b) {
      const Word x = order_key(a, i.type), y = order_key(b, i.type);
      return i.mode >> ((x >= y) + (x > y));
    });
  return lanewise([](I i, Word a, Word b) {
    const double x = to_double(a, i.type, i.flush), y = to_double(b, i.type, i.flush);
    return (i.mode & (x < y ? less : x == y ? equal : x > y ? greater : unordered)) != 0;
  });
}

Handler selection() {
  return lanewise([](Word a, Word b, Word choice) { return b ^ ((a ^ b) & -(choice & 1)); });
}

void decode_inputs(Decoder &d, Type type) {
  d.check(type.bits >= 16 && type.bits <= 64);
  Instruction &i = d.instruction;
  i.type = type;
  i.mode = take_relations(d);
  i.flush = d.take(".ftz");
  i.in[0] = d.source(d.argument(1), type);
  i.in[1] = d.source(d.argument(2), type);
}

/// The two results of the general form: both halves of a pair, or the comparison and its inverse,
/// each combined with the optional third predicate.
std::array<Operand, 2> prepare_results(Decoder &d) {
  const Instruction &i = d.instruction;
  const auto upper = [&](Operand pair) {
    return d.prepare(lanewise([](Word a) { return a >> 16; }), {pair});
  };
  std::array<Operand, 2> results{d.prepare(comparison(i.type), {})};
  results[1] = i.type.pair ? d.prepare(comparison(i.type), {upper(i.in[0]), upper(i.in[1])})
                           : d.prepare(lanewise([](Word a) { return ~a; }), {results[0]});
  const auto logic = d.take_any({".and", ".or", ".xor"});
  d.check(d.argument_count() == (logic ? 4 : 3));
  if (!logic)
    return results;
  const Operand third = d.source(d.argument(3), types::pred);
  const Handler combine = lanewise([](I i, Word a, Word b) {
    return i.offset == 0 ? a & b : i.offset == 1 ? a | b : a ^ b;
  });
  for (Operand &result : results)
    result = d.prepare(combine, {result, third}, *logic);
  return results;
}

void decode_set_predicate(Decoder &d) {
  decode_inputs(d, d.take_type());
  Instruction &i = d.instruction;
  const auto destinations = d.items(0);
  d.check(!destinations.empty() && destinations.size() <= 2);
  for (std::size_t k = 0; k < destinations.size(); ++k)
    i.out[k] = d.destination(destinations[k], types::pred);
  if (destinations.size() == 1 && d.argument_count() == 3)
    return d.emit(comparison(i.type));
  const auto results = prepare_results(d);
  i.in = {results[0], results[1]};
  d.emit(copy_both);
}

void decode_set(Decoder &d) {
  const Type result = d.take_type();
  decode_inputs(d, d.take_type());
  Instruction &i = d.instruction;
  i.out[0] = d.destination(d.argument(0), result);
  const auto results = prepare_results(d);
  const Word truth = result.is_float() ? format_of(result).encode(1.0) : ~Word{0};
  i.in = {results[0], results[1], d.assembly.constant(truth)};
  d.emit(lanewise([](I i, Word first, Word second, Word truth) {
    if (!i.type.pair)
      return (first & 1) * truth;
    return ((first & 1) | (second & 1) << 16) * (truth & 0xffff);
  }));
}

void decode_select(Decoder &d) {
  const Type type = d.take_type();
  d.check(type.bits <= 64);
  d.operands(type, {type, type, types::pred});
  d.emit(selection());
}

void decode_select_by_sign(Decoder &d) {
  Instruction &i = d.instruction;
  const Type type = d.take_type();
  i.type = d.take_type();
  d.check(type.bits <= 64 && i.type.bits == 32);
  i.flush = d.take(".ftz");
  i.mode = greater | equal;
  d.operands(type, {type, type, i.type});
  i.in[2] = d.prepare(comparison(i.type), {i.in[2], zero_constant});
  d.emit(selection());
}

constexpr Opcode opcodes[] = {{"setp", decode_set_predicate},
                              {"set", decode_set},
                              {"selp", decode_select},
                              {"slct", decode_select_by_sign}};

} // namespace

std::span<const Opcode> comparison_opcodes() { return opcodes; }

} // namespace gpusim
