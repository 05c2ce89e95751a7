#pragma once

#include "tests/gpusim/instruction.hpp"
#include "tests/gpusim/ptx/lexer.hpp"

#include <optional>
#include <vector>

namespace gpusim {

/// An operand as it is written.
struct Argument {
  /// A list is in braces or parentheses, and a pair is `a|b`.
  enum Kind { symbol, integer, float32, float64, address, list, pair };
  Kind kind = symbol;
  /// Empty for an absolute address.
  std::string_view name;
  std::string_view component;
  /// A literal's bits, or what is added to the symbol.
  Word value = 0;
  bool negated = false;
  std::vector<Argument> items;
};

struct Statement {
  std::size_t position = 0;
  std::optional<Argument> guard;
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Argument> arguments;
};

/// What follows the state space in a declaration, up to any initialiser.
struct Declaration {
  Type type;
  std::string_view name;
  std::size_t alignment = 0;
  /// Zero for an array without bounds.
  std::size_t elements = 1;
  bool managed = false;

  std::size_t size() const { return elements * type.bytes(); }
};

std::optional<Type> type_named(std::string_view directive);
Argument parse_argument(Lexer &lexer);
Declaration parse_declaration(Lexer &lexer);
/// The bits of a literal as a value of the type.
Word literal_as(const Argument &literal, Type type);

} // namespace gpusim
