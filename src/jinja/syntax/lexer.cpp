#include "jinja/syntax/lexer.h"

#include <fmt/format.h>

#include <cctype>

#include "base/text.h"
#include "jinja/syntax/scanning.h"

namespace lauter::jinja {
namespace {

std::string_view without_final_newline(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

bool is_digit_of(int base, char c) {
  return base == 16 ? std::isxdigit(static_cast<unsigned char>(c)) != 0 : c >= '0' && c < '0' + base;
}

int base_of_prefix(char letter) {
  switch (letter | 0x20) {
    case 'b':
      return 2;
    case 'o':
      return 8;
    case 'x':
      return 16;
    default:
      return 0;
  }
}

class Lexer {
 public:
  explicit Lexer(const TemplateText& source) : source_(source), text_(without_final_newline(source.text())) {
    constexpr std::size_t typical_bytes_per_token = 6;
    tokens_.reserve(text_.size() / typical_bytes_per_token + 8);
  }

  std::vector<Token> run() {
    for (std::size_t open = 0; (open = find_delimiter(text_, position_)) != nowhere;) {
      add_text_before(open);
      if (text_[open + 1] == '#') {
        skip_comment(open);
      } else if (text_[open + 1] == '{') {
        read_tag(open, TokenKind::OutputBegin, TokenKind::OutputEnd);
      } else if (const auto end = match_bare_tag(text_, open, "raw")) {
        read_raw(open, *end);
      } else {
        read_tag(open, TokenKind::TagBegin, TokenKind::TagEnd);
      }
    }
    add_text(text_.size());
    add(TokenKind::End, text_.size());
    return std::move(tokens_);
  }

 private:
  char at(std::size_t position) const { return byte_at(text_, position); }

  void add(TokenKind kind, std::size_t end) {
    tokens_.push_back({kind, range_of(position_, end)});
    position_ = end;
  }

  void add_text(std::size_t end) {
    const std::string_view text = text_.substr(0, end);
    for (std::size_t found = 0; (found = text.find('\r', position_)) != nowhere;) {
      if (found > position_) add(TokenKind::Text, found);
      if (at(found + 1) == '\n') {
        ++position_;
      } else {
        add(TokenKind::LineBreak, found + 1);
      }
    }
    if (end > position_) add(TokenKind::Text, end);
  }

  void add_text_before(std::size_t open) {
    add_text(at(open + 2) == '-' ? skip_spaces_back(text_, position_, open) : open);
    position_ = open;
  }

  void skip_comment(std::size_t open) {
    const std::size_t begin = skip_delimiter(text_, open);
    const std::size_t close = text_.find("#}", begin);
    if (close == nowhere)
      source_.fail(range_of(open, begin), "this comment is never closed", "end it with '#}'");
    position_ = close > begin && text_[close - 1] == '-' ? skip_spaces(text_, close + 2) : close + 2;
  }

  void read_raw(std::size_t open, std::size_t body) {
    const auto close = find_endraw(text_, body);
    if (!close)
      source_.fail(range_of(open, body), "this 'raw' is never closed", "end it with '{% endraw %}'");
    position_ = body;
    add_text_before(close->begin);
    position_ = close->end;
  }

  void read_tag(std::size_t open, TokenKind begin_kind, TokenKind end_kind) {
    add(begin_kind, skip_delimiter(text_, open));
    const Range opening = tokens_.back().range;
    const std::string_view closer = end_kind == TokenKind::TagEnd ? "%}" : "}}";
    while (true) {
      position_ = skip_spaces(text_, position_);
      if (position_ == text_.size()) {
        fail_unclosed(brackets_.empty() ? opening : brackets_.back(),
                      brackets_.empty() ? closer : closer_of(brackets_.back()));
      }
      if (brackets_.empty() && read_closer(closer, end_kind)) return;
      read_token();
    }
  }

  bool read_closer(std::string_view closer, TokenKind kind) {
    const char sign = text_[position_];
    const bool has_sign = sign == '-' || (sign == '+' && kind == TokenKind::TagEnd);
    const std::size_t begin = position_ + (has_sign ? 1 : 0);
    if (at(begin) != closer[0] || at(begin + 1) != closer[1]) return false;
    add(kind, begin + 2);
    if (sign == '-') position_ = skip_spaces(text_, position_);
    return true;
  }

  void read_token() {
    const char first = text_[position_];
    if (is_ascii_digit(first)) return read_number();
    if (first == '\'' || first == '"') return read_string();
    const std::size_t end = skip_name(text_, position_);
    if (end > position_) return add(TokenKind::Name, end);
    read_operator(first);
  }

  void read_string() {
    const std::size_t end = skip_string(text_, position_);
    if (end == nowhere) {
      source_.fail(range_of(position_, position_ + 1), "this string is never closed",
                   "add the closing quote");
    }
    add(TokenKind::String, end);
  }

  /// Digits, each perhaps after one underscore.
  std::size_t skip_digits(std::size_t position, int base) const {
    while (true) {
      const std::size_t digit = position + (at(position) == '_' ? 1 : 0);
      if (!is_digit_of(base, at(digit))) return position;
      position = digit + 1;
    }
  }

  std::size_t skip_fraction_and_exponent(std::size_t position) const {
    if (at(position) == '.' && is_ascii_digit(at(position + 1))) position = skip_digits(position + 1, 10);
    if (at(position) != 'e' && at(position) != 'E') return position;
    const std::size_t digits = position + (at(position + 1) == '+' || at(position + 1) == '-' ? 2 : 1);
    return is_ascii_digit(at(digits)) ? skip_digits(digits, 10) : position;
  }

  void read_number() {
    const std::size_t whole_end = skip_digits(position_, 10);
    // In `rows.0.1` both numbers are indexes.
    const std::size_t float_end =
        text_[position_ - 1] == '.' ? whole_end : skip_fraction_and_exponent(whole_end);
    if (float_end > whole_end) return add(TokenKind::Float, float_end);
    if (text_[position_] != '0') return add(TokenKind::Integer, whole_end);
    const int base = base_of_prefix(at(position_ + 1));
    const std::size_t end = skip_digits(position_ + 2, base);
    // Without a prefix, only zeros may follow a zero.
    add(TokenKind::Integer, end > position_ + 2 ? end : skip_digits(position_, 1));
  }

  void read_operator(char first) {
    using enum TokenKind;
    switch (first) {
      case '+':
        return add(Plus, position_ + 1);
      case '-':
        return add(Minus, position_ + 1);
      case '%':
        return add(Percent, position_ + 1);
      case '~':
        return add(Tilde, position_ + 1);
      case '.':
        return add(Dot, position_ + 1);
      case ':':
        return add(Colon, position_ + 1);
      case ',':
        return add(Comma, position_ + 1);
      case '|':
        return add(Pipe, position_ + 1);
      case '*':
        return add_either(Star, '*', StarStar);
      case '/':
        return add_either(Slash, '/', SlashSlash);
      case '=':
        return add_either(Assign, '=', Equal);
      case '<':
        return add_either(Less, '=', LessEqual);
      case '>':
        return add_either(Greater, '=', GreaterEqual);
      case '(':
        return open_bracket(OpenParen);
      case '[':
        return open_bracket(OpenBracket);
      case '{':
        return open_bracket(OpenBrace);
      case ')':
        return close_bracket(CloseParen);
      case ']':
        return close_bracket(CloseBracket);
      case '}':
        return close_bracket(CloseBrace);
      default:
        break;
    }
    if (first != '!' || at(position_ + 1) != '=') fail_on_character();
    add(NotEqual, position_ + 2);
  }

  void add_either(TokenKind single, char second, TokenKind pair) {
    const bool is_pair = at(position_ + 1) == second;
    add(is_pair ? pair : single, position_ + (is_pair ? 2 : 1));
  }

  void open_bracket(TokenKind kind) {
    add(kind, position_ + 1);
    brackets_.push_back(tokens_.back().range);
  }

  void close_bracket(TokenKind kind) {
    if (brackets_.empty()) fail_on_character();
    const std::string_view closer = closer_of(brackets_.back());
    if (closer[0] != text_[position_]) fail_unclosed(brackets_.back(), closer);
    brackets_.pop_back();
    add(kind, position_ + 1);
  }

  std::string_view closer_of(Range bracket) const {
    const char opener = text_[bracket.begin];
    if (opener == '(') return ")";
    return opener == '[' ? "]" : "}";
  }

  [[noreturn]] void fail_unclosed(Range opener, std::string_view closer) const {
    source_.fail(opener, fmt::format("this '{}' is never closed", source_.text(opener)),
                 fmt::format("add the missing '{}'", closer));
  }

  [[noreturn]] void fail_on_character() const {
    std::size_t end = position_ + 1;
    while ((static_cast<unsigned char>(at(end)) & 0xC0) == 0x80) ++end;
    const Range range = range_of(position_, end);
    source_.fail(range, fmt::format("unexpected '{}' inside a Jinja tag", source_.text(range)),
                 "check that the tag and the strings before this are closed");
  }

  const TemplateText& source_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::vector<Token> tokens_;
  std::vector<Range> brackets_;  // open ones, in the current tag
};

}  // namespace

std::vector<Token> tokenize(const TemplateText& source) { return Lexer(source).run(); }

}  // namespace lauter::jinja
