#include "parse/python/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/diagnostic.h"
#include "base/text.h"

namespace lauter::parse {
namespace {

using Kind = PythonToken::Kind;

constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";
/// Python's own limit.
constexpr std::size_t max_depth = 200;

bool is_name_byte(char byte) { return byte == '_' || (byte & 0x80) != 0 || std::isalnum(byte) != 0; }
bool is_quote(char byte) { return byte == '"' || byte == '\''; }

class Tokenizer {
 public:
  explicit Tokenizer(Span code)
      : file_(code.file),
        text_(std::string_view(code.file->text).substr(0, code.end)),
        position_(code.begin),
        line_start_(code.begin) {}

  std::vector<PythonToken> run() {
    while (skip_blanks()) read_token();
    if (!open_.empty())
      throw syntax_error(open_.back(), fmt::format("this '{}' is never closed", text_[open_.back()]));
    const Span last = tokens_.empty() ? span_from(position_) : tokens_.back().span;
    tokens_.push_back({Kind::End, {file_, last.end, last.end}, 0, 0});
    return std::move(tokens_);
  }

 private:
  char at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }

  Span span_from(std::size_t start) const {
    return {file_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(position_)};
  }

  Error syntax_error(std::size_t position, std::string message) const {
    const auto offset = static_cast<std::uint32_t>(position);
    return Error("python-syntax", std::move(message)).at({file_, offset, offset + 1});
  }

  /// False at the end.
  bool skip_blanks() {
    for (; position_ < text_.size(); ++position_) {
      const char next = text_[position_];
      if (next == '#') {
        position_ = std::min(text_.find('\n', position_), text_.size()) - 1;
      } else if (next == '\\') {
        position_ += at(position_ + 1) == '\r' ? 2 : 1;
      } else if (next == '\n' && open_.empty()) {
        line_start_ = position_ + 1;
      } else if (std::isspace(static_cast<unsigned char>(next)) == 0) {
        return true;
      }
    }
    return false;
  }

  void read_token() {
    const std::size_t start = position_;
    const std::size_t depth_before = open_.size();
    const char first = text_[start];
    const Kind kind = is_ascii_digit(first) || (first == '.' && is_ascii_digit(at(start + 1))) ? read_number()
                      : is_name_byte(first) || is_quote(first) ? read_name_or_string()
                                                               : read_symbol();
    const int indent = line_start_ ? static_cast<int>(start - *line_start_) : -1;
    tokens_.push_back(
        {kind, span_from(start), static_cast<int>(std::min(depth_before, open_.size())), indent});
    line_start_.reset();
  }

  Kind read_number() {
    while (is_name_byte(at(position_)) || at(position_) == '.') {
      const bool has_signed_exponent =
          (at(position_) | 0x20) == 'e' && (at(position_ + 1) == '-' || at(position_ + 1) == '+');
      position_ += has_signed_exponent ? 2 : 1;
    }
    return Kind::Number;
  }

  Kind read_name_or_string() {
    const std::size_t start = position_;
    while (is_name_byte(at(position_))) ++position_;
    const std::string prefix = to_lower(text_.substr(start, position_ - start));
    if (!is_quote(at(position_)) || prefix.size() > 2 ||
        prefix.find_first_not_of("rbuft") != std::string::npos)
      return Kind::Name;
    const std::string triple(3, at(position_));
    const std::string_view quote =
        text_.substr(position_, text_.substr(position_).starts_with(triple) ? 3 : 1);
    for (position_ += quote.size(); text_.substr(std::min(position_, text_.size()), quote.size()) != quote;
         ++position_) {
      if (position_ >= text_.size() || (at(position_) == '\n' && quote.size() == 1)) {
        throw syntax_error(start, "this string is never closed");
      }
      if (at(position_) == '\\') position_ += at(position_ + 1) == '\r' ? 2 : 1;
    }
    position_ += quote.size();
    return prefix.find_first_of("ft") == std::string::npos ? Kind::String : Kind::FormatString;
  }

  Kind read_symbol() {
    const char symbol = text_[position_];
    if (openers.contains(symbol)) {
      if (open_.size() == max_depth) throw syntax_error(position_, "too many brackets are open");
      open_.push_back(position_);
    } else if (closers.contains(symbol)) {
      if (open_.empty() || text_[open_.back()] != openers[closers.find(symbol)]) {
        throw syntax_error(position_, fmt::format("this '{}' has no bracket of its kind to close", symbol));
      }
      open_.pop_back();
    }
    ++position_;
    return Kind::Symbol;
  }

  const SourceFile* file_;
  std::string_view text_;
  std::size_t position_;
  /// Set until the line's first token is read.
  std::optional<std::size_t> line_start_;
  std::vector<std::size_t> open_;
  std::vector<PythonToken> tokens_;
};

}  // namespace

std::vector<PythonToken> read_python_tokens(Span code) { return Tokenizer(code).run(); }

std::vector<Span> format_string_fields(const PythonToken& token) {
  std::vector<Span> fields;
  std::uint32_t start = 0;
  int depth = 0;
  for (std::uint32_t offset = token.span.begin; offset < token.span.end; ++offset) {
    const char byte = token.span.file->text[offset];
    if (byte == '{' && depth++ == 0) start = offset + 1;
    if (byte == '}' && depth > 0 && --depth == 0) fields.push_back({token.span.file, start, offset});
  }
  return fields;
}

}  // namespace lauter::parse
