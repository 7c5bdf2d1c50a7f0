#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lauter::sql {

/// A table that a query is to read under another name.
struct Replacement {
  /// The text that names it in the query.
  std::string written;
  std::string replacement;
  /// What the query may call it without giving it an alias; empty for nothing.
  std::string implicit_alias;
  /// Whether `written` counts only before a column's name.
  bool only_qualifies = false;
};

/// A query whose tables were replaced, outside its strings and comments.
class Spliced {
 public:
  Spliced(std::string_view query, std::span<const Replacement> replacements);

  const std::string& text() const { return text_; }
  /// The offset in the original query of a byte of text().
  std::size_t original_offset(std::size_t offset) const;

 private:
  struct Edit {
    std::size_t begin, end;
    std::size_t original_begin, original_end;
  };

  std::string text_;
  std::vector<Edit> edits_;
};

/// The offset of the first byte from `at` on that is neither white space nor in a comment.
std::size_t skip_blanks(std::string_view query, std::size_t at);
/// The word, quoted name, string or sign that begins at `at`; empty at the end.
std::string_view token_at(std::string_view query, std::size_t at);
/// All of them, without comments.
std::vector<std::string_view> tokens_of(std::string_view query);
/// The name that a quoted name stands for; any other text as it is.
std::string unquoted(std::string_view text);

}  // namespace lauter::sql
