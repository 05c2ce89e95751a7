#pragma once

#include <cstdint>
#include <string_view>

namespace gpusim {

struct Token {
  /// A directive is any word after a dot, so it covers modifiers, types and `.x` too.
  enum Kind { end, name, directive, number, string, punctuation };
  Kind kind = end;
  std::string_view text;
  std::size_t position = 0;
};

class Lexer {
public:
  explicit Lexer(std::string_view text) : text_(text) { next(); }

  const Token &peek() const { return token_; }
  Token next();
  bool at(std::string_view text) const { return token_.text == text; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind);
  std::uint64_t expect_integer();
  /// Skips the line on which the next token stands.
  void skip_line();
  /// Skips tokens up to and including the given one.
  void skip_past(std::string_view text);
  /// Where the last token that was taken starts.
  std::size_t position() const { return position_; }

private:
  void skip_blanks();

  std::string_view text_;
  std::size_t cursor_ = 0;
  std::size_t position_ = 0;
  Token token_;
};

std::uint64_t parse_integer(std::string_view text);

} // namespace gpusim
