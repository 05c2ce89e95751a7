#include "tests/gpusim/ptx/syntax.hpp"

#include <bit>
#include <charconv>
#include <memory>

namespace gpusim {
namespace {

Argument parse_literal(Lexer &lexer) {
  const bool negative = lexer.accept("-");
  const std::string_view text = lexer.expect(Token::number);
  Argument literal;
  literal.kind = Argument::integer;
  if (text.starts_with("0f") || text.starts_with("0F"))
    literal.kind = Argument::float32;
  if (text.starts_with("0d") || text.starts_with("0D"))
    literal.kind = Argument::float64;

  if (literal.kind == Argument::integer && text.find_first_of("xX") == std::string_view::npos &&
      text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    const char *first = std::to_address(text.begin()), *last = first + text.size();
    if (std::from_chars(first, last, value).ptr != last)
      reject_ptx("malformed number", text);
    literal.kind = Argument::float64;
    literal.value = std::bit_cast<Word>(value);
  } else {
    literal.value = parse_integer(text);
  }

  if (negative && literal.kind == Argument::integer)
    literal.value = -literal.value;
  else if (negative)
    literal.value ^= Word{1} << (literal.kind == Argument::float32 ? 31 : 63);
  return literal;
}

Argument parse_term(Lexer &lexer) {
  if (lexer.at("-") || lexer.peek().kind == Token::number)
    return parse_literal(lexer);
  Argument term;
  term.negated = lexer.accept("!");
  term.name = lexer.expect(Token::name);
  if (lexer.peek().kind == Token::directive)
    term.component = lexer.next().text;
  if (lexer.accept("+") || lexer.at("-"))
    term.value = parse_literal(lexer).value;
  return term;
}

} // namespace

std::optional<Type> type_named(std::string_view directive) {
  if (directive == ".pred")
    return types::pred;
  constexpr std::pair<std::string_view, Type::Kind> prefixes[] = {{".bf", Type::bfloat},
                                                                  {".b", Type::untyped},
                                                                  {".u", Type::unsigned_integer},
                                                                  {".s", Type::signed_integer},
                                                                  {".f", Type::ieee}};
  constexpr std::pair<std::string_view, std::uint8_t> widths[] = {
      {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}, {"128", 128}, {"16x2", 16}};
  for (const auto &[prefix, kind] : prefixes)
    if (directive.starts_with(prefix))
      for (const auto &[suffix, bits] : widths)
        if (directive.substr(prefix.size()) == suffix)
          return Type{kind, bits, suffix.ends_with("x2")};
  return std::nullopt;
}

Argument parse_argument(Lexer &lexer) {
  if (lexer.accept("[")) {
    Argument address = parse_term(lexer);
    address.kind = Argument::address;
    lexer.expect("]");
    return address;
  }
  Argument compound;
  if (lexer.at("{") || lexer.at("(")) {
    const std::string_view close = lexer.next().text == "{" ? "}" : ")";
    compound.kind = Argument::list;
    while (!lexer.accept(close)) {
      if (!compound.items.empty())
        lexer.expect(",");
      compound.items.push_back(parse_term(lexer));
    }
    return compound;
  }
  Argument term = parse_term(lexer);
  if (!lexer.accept("|"))
    return term;
  compound.kind = Argument::pair;
  compound.items = {std::move(term), parse_term(lexer)};
  return compound;
}

Declaration parse_declaration(Lexer &lexer) {
  Declaration declaration;
  // After `.ptr`, the space and the alignment describe what a parameter points to.
  bool describes_pointee = false;
  while (lexer.peek().kind == Token::directive) {
    const std::string_view directive = lexer.next().text;
    if (const auto type = type_named(directive)) {
      declaration.type = *type;
    } else if (directive == ".align") {
      const std::uint64_t alignment = lexer.expect_integer();
      declaration.alignment = describes_pointee ? declaration.alignment : alignment;
    } else if (directive == ".attribute") {
      lexer.expect("(");
      lexer.expect(".managed");
      lexer.expect(")");
      declaration.managed = true;
    } else if (directive == ".ptr") {
      describes_pointee = true;
    } else if (!describes_pointee) {
      reject_ptx("unknown directive", directive);
    }
  }
  declaration.name = lexer.expect(Token::name);
  if (declaration.alignment == 0)
    declaration.alignment = declaration.type.bytes();
  if (declaration.type.bytes() == 0 || !std::has_single_bit(declaration.alignment))
    reject_ptx("bad type or alignment for", declaration.name);
  while (lexer.accept("[")) {
    declaration.elements *= lexer.at("]") ? 0 : lexer.expect_integer();
    lexer.expect("]");
  }
  return declaration;
}

Word literal_as(const Argument &literal, Type type) {
  if (type == types::pred)
    return literal.value != 0;
  if (literal.kind == Argument::float32 && type == types::f64)
    return std::bit_cast<Word>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))});
  if (literal.kind == Argument::float64 && type.width() == 32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
  if (literal.kind == Argument::integer && type.is_float() && literal.value != 0)
    reject_ptx("an integer stands for a floating-point value:", std::to_string(literal.value));
  return literal.value;
}

} // namespace gpusim
