#include "tests/gpusim/ptx/lexer.hpp"

#include "tests/gpusim/error.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

namespace gpusim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

bool is_decimal_exponent(std::string_view number) {
  return (number.back() == 'e' || number.back() == 'E') &&
         number.find_first_not_of("0123456789.") == number.size() - 1;
}

} // namespace

void Lexer::skip_blanks() {
  while (cursor_ < text_.size()) {
    const std::string_view rest = text_.substr(cursor_);
    if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r')
      ++cursor_;
    else if (rest.starts_with("//"))
      cursor_ += std::min(rest.find('\n'), rest.size());
    else if (rest.starts_with("/*"))
      cursor_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    else
      return;
  }
}

Token Lexer::next() {
  const Token taken = token_;
  position_ = taken.position;
  skip_blanks();
  const std::size_t start = cursor_;
  const auto current = [&] { return cursor_ < text_.size() ? text_[cursor_] : '\0'; };
  const auto so_far = [&] { return text_.substr(start, cursor_ - start); };
  const char first = current();
  Token::Kind kind = Token::punctuation;
  ++cursor_;
  if (start == text_.size()) {
    kind = Token::end;
    cursor_ = start;
  } else if (is_digit(first)) {
    kind = Token::number;
    while (is_word(current()) || current() == '.' ||
           ((current() == '-' || current() == '+') && is_decimal_exponent(so_far())))
      ++cursor_;
  } else if (is_word(first) || first == '%' || first == '.') {
    kind = first == '.' ? Token::directive : Token::name;
    while (is_word(current()) || (kind == Token::directive && current() == ':'))
      ++cursor_;
  } else if (first == '"') {
    kind = Token::string;
    cursor_ = std::min(text_.find_first_of("\"\n", cursor_), text_.size() - 1) + 1;
  }
  token_ = {kind, so_far(), start};
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text))
    return false;
  next();
  return true;
}

void Lexer::expect(std::string_view text) {
  const Token token = next();
  if (token.text != text)
    reject_ptx("expected '" + std::string(text) + "' but found", token.text);
}

std::string_view Lexer::expect(Token::Kind kind) {
  const Token token = next();
  if (token.kind != kind)
    reject_ptx("syntax error at", token.text);
  return token.text;
}

std::uint64_t Lexer::expect_integer() { return parse_integer(expect(Token::number)); }

void Lexer::skip_line() {
  cursor_ = std::min(text_.find('\n', token_.position), text_.size());
  next();
}

void Lexer::skip_past(std::string_view text) {
  while (!at(text) && token_.kind != Token::end)
    next();
  expect(text);
}

std::uint64_t parse_integer(std::string_view text) {
  std::string_view digits = text;
  if (digits.ends_with('U'))
    digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (base == 8 && digits.size() > 2 && !is_digit(digits[1])) {
    base = digits[1] == 'b' || digits[1] == 'B' ? 2 : 16;
    digits.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const char *first = std::to_address(digits.begin()), *last = first + digits.size();
  const auto [end, error] = std::from_chars(first, last, value, base);
  if (error != std::errc() || end != last)
    reject_ptx("malformed number", text);
  return value;
}

} // namespace gpusim
