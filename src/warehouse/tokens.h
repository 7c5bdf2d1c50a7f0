#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/dialect.h"

namespace lauter::warehouse {

/// What an engine's SQL has beyond standard quotes and comments.
struct Lexicon {
  /// In strings.
  bool backslash_escapes = false;
  /// `$$text$$`.
  bool dollar_strings = false;
  /// `// to the end of the line`.
  bool slash_comments = false;
  bool nested_comments = false;
  /// `[a name]`.
  bool bracket_names = false;
  /// `$tag$text$tag$`, and `e'text'` with backslash escapes.
  bool tagged_strings = false;
};

/// The words, quoted names, strings and single signs of some SQL, without its comments. It borrows the text.
/// Any index may be asked for: there is empty text beyond either end.
class Tokens {
 public:
  Tokens(std::string_view sql, const Lexicon& lexicon);

  std::string_view sql() const { return sql_; }
  std::size_t size() const { return tokens_.size(); }
  std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at] : std::string_view(); }
  /// The offsets of a token's first byte and of the one after its last.
  std::size_t begin_of(std::size_t at) const;
  std::size_t end_of(std::size_t at) const { return begin_of(at) + (*this)[at].size(); }
  /// The text from the token `first` up to, but without, `last`.
  std::string_view text(std::size_t first, std::size_t last) const;

  /// Whether these words stand from `at` on, in any case. They have single spaces between them.
  bool is(std::size_t at, std::string_view words) const;
  bool is_any(std::size_t at, const Words& words) const { return is_one_of((*this)[at], words); }
  /// Whether it is a word or a quoted name.
  bool is_name(std::size_t at) const;
  /// The index after the token, or after the `)` that closes it if it is a `(`.
  std::size_t after(std::size_t at) const { return at < size() ? after_[at] : size(); }
  /// The first of `words` from `at` on that is in no deeper parentheses, or else the end of this level.
  std::size_t find(std::size_t at, const Words& words) const;

 private:
  std::string_view sql_;
  std::vector<std::string_view> tokens_;
  std::vector<std::size_t> after_;
};

/// A copy of some SQL in which tokens are overwritten, so that all others keep their offsets.
class Respelling {
 public:
  explicit Respelling(const Tokens& tokens) : tokens_(tokens), text_(tokens.sql()) {}

  /// Puts `with` in the place of the tokens from `first` up to `last`, and pads it with spaces. It must fit.
  void put(std::size_t first, std::size_t last, std::string_view with = {});
  /// Takes out the `top n` at `at`.
  void drop_top(std::size_t at);
  /// Moves the ordering of the `within group` at `at` into the call before it.
  void fold_within_group(std::size_t at);
  /// Takes out the first argument of the call at `at`.
  void drop_first_argument(std::size_t at);

  std::string& text() { return text_; }

 private:
  const Tokens& tokens_;
  std::string text_;
};

}  // namespace lauter::warehouse
