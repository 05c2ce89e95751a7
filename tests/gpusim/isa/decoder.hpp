#pragma once

#include "tests/gpusim/ptx/assembly.hpp"

#include <initializer_list>
#include <span>

namespace gpusim {

/// Appends a statement's instructions to the function under construction.
void decode(const Statement &statement, Assembly &assembly);

/// What the routine for one opcode works with. The routine must take every modifier that it
/// understands: one that is left over makes the instruction unknown.
class Decoder {
public:
  Decoder(const Statement &statement, Assembly &assembly);

  std::string_view opcode() const { return statement_.opcode; }
  bool take(std::string_view modifier);
  /// The index of the first choice that is present.
  std::optional<unsigned> take_any(std::initializer_list<std::string_view> choices);
  unsigned take_one(std::initializer_list<std::string_view> choices);
  Type take_type();
  /// An integer or untyped scalar of 16 to 64 bits, which also becomes the instruction's type.
  Type take_integer_type();
  Space take_space();
  std::optional<Rounding> take_rounding();
  void ignore(std::initializer_list<std::string_view> modifiers);

  [[noreturn]] void reject() const;
  void check(bool understood) const;
  /// Refuses the instruction under an older target or PTX ISA.
  void needs(int target, int version) const;

  std::size_t argument_count() const { return statement_.arguments.size(); }
  const Argument &argument(std::size_t index) const;
  Operand source(const Argument &argument, Type type);
  Operand destination(const Argument &argument, Type type);
  /// The items of a list or a pair, or else the argument itself.
  std::span<const Argument> items(std::size_t index) const;
  /// Decodes `d, a, b, ...`.
  void operands(Type result, std::initializer_list<Type> inputs);
  /// Decodes `[address]` into the first input, the offset and the space.
  void address(const Argument &argument);

  /// Emits an unguarded instruction that computes a value for the main one.
  Operand prepare(Handler handler, std::initializer_list<Operand> inputs, std::int64_t offset = 0);
  void emit(Handler handler);
  void emit(Flow flow);
  void finish() const { check(modifiers_.empty()); }

  Assembly &assembly;
  Instruction instruction;

private:
  std::string spelling() const;
  Operand address_of(const Symbol &symbol);

  const Statement &statement_;
  std::vector<std::string_view> modifiers_;
};

struct Opcode {
  std::string_view name;
  void (*decode)(Decoder &);
};

// Some opcodes are in both of the first two tables; the type chooses.
std::span<const Opcode> floating_point_opcodes();
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> control_opcodes();
std::span<const Opcode> collective_opcodes();

/// Emits the read of a special register such as `%tid.x`.
Operand read_special_register(Decoder &decoder, const Argument &argument);

} // namespace gpusim
