#include "tests/gpusim/isa/decoder.hpp"

#include "tests/gpusim/isa/lanewise.hpp"

#include <algorithm>

namespace gpusim {
namespace {

const Opcode *find_in(std::initializer_list<std::span<const Opcode>> tables,
                      std::string_view name) {
  for (const auto table : tables)
    for (const Opcode &opcode : table)
      if (opcode.name == name)
        return &opcode;
  return nullptr;
}

const Opcode *find_opcode(const Statement &statement) {
  const bool floating =
      std::any_of(statement.modifiers.begin(), statement.modifiers.end(),
                  [](auto modifier) { return type_named(modifier).value_or(Type{}).is_float(); });
  return find_in({move_opcodes(), floating ? floating_point_opcodes() : integer_opcodes(),
                  bit_opcodes(), comparison_opcodes(), conversion_opcodes(), control_opcodes(),
                  atomic_opcodes(), collective_opcodes()},
                 statement.opcode);
}

void shared_address(const Instruction &instruction, const Step &step) {
  step.out(instruction.out[0])
      .fill(step.warp.grid.launch.kernel->shared_addresses[instruction.offset]);
}

} // namespace

void decode(const Statement &statement, Assembly &assembly) {
  Decoder decoder(statement, assembly);
  const Opcode *opcode = find_opcode(statement);
  if (!opcode)
    decoder.reject();
  opcode->decode(decoder);
  decoder.finish();
}

Decoder::Decoder(const Statement &statement, Assembly &assembly)
    : assembly(assembly), statement_(statement), modifiers_(statement.modifiers) {
  assembly.begin_statement();
  instruction.position = statement.position;
  if (statement.guard) {
    instruction.guarded = true;
    instruction.guard_negated = statement.guard->negated;
    instruction.guard = destination(*statement.guard, types::pred);
  }
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end())
    return false;
  modifiers_.erase(found);
  return true;
}

std::optional<unsigned> Decoder::take_any(std::initializer_list<std::string_view> choices) {
  for (const std::string_view &choice : choices)
    if (take(choice))
      return &choice - choices.begin();
  return std::nullopt;
}

unsigned Decoder::take_one(std::initializer_list<std::string_view> choices) {
  if (const auto choice = take_any(choices))
    return *choice;
  reject();
}

Type Decoder::take_type() {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    if (const auto type = type_named(*modifier)) {
      modifiers_.erase(modifier);
      return *type;
    }
  }
  reject();
}

Type Decoder::take_integer_type() {
  const Type type = instruction.type = take_type();
  check(!type.is_float() && !type.pair && type.bits >= 16 && type.bits <= 64);
  return type;
}

Space Decoder::take_space() {
  if (take_any({".shared", ".shared::cta"}))
    return Space::shared;
  if (take_any({".param", ".param::entry", ".param::func"}))
    return assembly.function->is_kernel ? Space::parameter : Space::local;
  return take(".global")  ? Space::global
         : take(".local") ? Space::local
         : take(".const") ? Space::constant
                          : Space::generic;
}

std::optional<Rounding> Decoder::take_rounding() {
  const auto choice = take_any({".rn", ".rz", ".rm", ".rp"});
  return choice ? std::optional(static_cast<Rounding>(*choice)) : std::nullopt;
}

void Decoder::ignore(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers)
    take(modifier);
}

std::string Decoder::spelling() const {
  std::string text(statement_.opcode);
  for (const std::string_view modifier : statement_.modifiers)
    text += modifier;
  return text;
}

void Decoder::reject() const { reject_ptx("unknown instruction", spelling()); }

void Decoder::check(bool understood) const {
  if (!understood)
    reject();
}

void Decoder::needs(int target, int version) const {
  if (assembly.module.target < target || assembly.module.version < version)
    reject_ptx("the module's .target or .version is too old for", spelling());
}

const Argument &Decoder::argument(std::size_t index) const {
  check(index < argument_count());
  return statement_.arguments[index];
}

std::span<const Argument> Decoder::items(std::size_t index) const {
  const Argument &whole = argument(index);
  if (whole.kind == Argument::list || whole.kind == Argument::pair)
    return whole.items;
  return {&whole, 1};
}

Operand Decoder::address_of(const Symbol &symbol) {
  if (symbol.kind == Symbol::function) {
    symbol.callee->address_taken = true;
    return assembly.constant(symbol.callee->address);
  }
  check(symbol.kind == Symbol::variable);
  if (symbol.space == Space::local)
    return prepare(add_words(), {frame_base_register, assembly.constant(symbol.value)});
  if (symbol.space != Space::shared)
    return assembly.constant(symbol.value);
  assembly.function->shared_variables.push_back(symbol.value);
  return prepare(shared_address, {}, static_cast<std::int64_t>(symbol.value));
}

Operand Decoder::source(const Argument &argument, Type type) {
  if (argument.kind == Argument::integer || argument.kind == Argument::float32 ||
      argument.kind == Argument::float64)
    return assembly.constant(literal_as(argument, type));
  check(argument.kind == Argument::symbol);
  const Symbol *symbol = assembly.find(argument.name);
  const Operand value = !symbol                       ? read_special_register(*this, argument)
                        : symbol->kind == Symbol::reg ? destination(argument, type)
                                                      : address_of(*symbol);
  if (argument.negated)
    return prepare(lanewise([](Word a) { return ~a; }), {value});
  if (argument.value != 0)
    return prepare(add_words(), {value, assembly.constant(argument.value)});
  return value;
}

Operand Decoder::destination(const Argument &argument, Type type) {
  check(argument.kind == Argument::symbol && argument.component.empty());
  if (argument.name == "_" && type.bits <= 64)
    return sink_register;
  const Symbol &symbol = assembly.get(argument.name, Symbol::reg);
  if (symbol.size < type.width() || (symbol.size == 1) != (type == types::pred))
    reject_ptx("wrong type of register for " + spelling() + ":", argument.name);
  return static_cast<Operand>(symbol.value);
}

void Decoder::operands(Type result, std::initializer_list<Type> inputs) {
  check(argument_count() == 1 + inputs.size());
  instruction.out[0] = destination(argument(0), result);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    instruction.in[i] = source(argument(i + 1), inputs.begin()[i]);
}

void Decoder::address(const Argument &argument) {
  check(argument.kind == Argument::address);
  instruction.offset = static_cast<std::int64_t>(argument.value);
  if (argument.name.empty())
    return;
  if (const Symbol *base = assembly.find(argument.name); base && base->kind == Symbol::reg) {
    check(base->size == 32 || base->size == 64);
    instruction.in[0] = static_cast<Operand>(base->value);
    instruction.short_address = base->size == 32;
    return;
  }
  const Symbol &variable = assembly.get(argument.name, Symbol::variable);
  const bool frame_parameter =
      instruction.space == Space::parameter && variable.space == Space::local;
  if (instruction.space != Space::generic && instruction.space != variable.space &&
      !frame_parameter)
    reject_ptx("wrong state space for", argument.name);
  instruction.space = variable.space;
  if (variable.space == Space::local) {
    instruction.in[0] = frame_base_register;
    instruction.offset += static_cast<std::int64_t>(variable.value);
  } else {
    instruction.in[0] = address_of(variable);
  }
}

Operand Decoder::prepare(Handler handler, std::initializer_list<Operand> inputs,
                         std::int64_t offset) {
  Instruction &step = assembly.function->code.emplace_back(instruction);
  step.run = handler;
  step.guarded = false;
  step.cost = 1;
  step.offset = offset;
  std::copy(inputs.begin(), inputs.end(), step.in.begin());
  return step.out[0] = assembly.scratch();
}

void Decoder::emit(Handler handler) {
  instruction.run = handler;
  assembly.function->code.push_back(instruction);
}

void Decoder::emit(Flow flow) {
  instruction.flow = flow;
  assembly.function->code.push_back(instruction);
}

} // namespace gpusim
