#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace lauter::jinja {

// What the lexer and the block finder both look for. White space and names are Python's, so not only ASCII.

inline constexpr std::size_t nowhere = std::string_view::npos;

/// The byte at `position`, or zero past the end.
inline char byte_at(std::string_view text, std::size_t position) {
  return position < text.size() ? text[position] : '\0';
}

/// The end of the white space that begins at `position`.
std::size_t skip_spaces(std::string_view text, std::size_t position);
/// The beginning of the white space that ends at `end`, or `floor` if it begins before that.
std::size_t skip_spaces_back(std::string_view text, std::size_t floor, std::size_t end);
/// The end of the letters, digits and underscores that begin at `position`.
std::size_t skip_name(std::string_view text, std::size_t position);
/// The end of the string whose opening quote is at `position`; nowhere if it is never closed.
std::size_t skip_string(std::string_view text, std::size_t position);

/// The next `{{`, `{%` or `{#`; nowhere if there is none.
std::size_t find_delimiter(std::string_view text, std::size_t position);
/// The end of the delimiter at `position`, with its `-` or `+`.
std::size_t skip_delimiter(std::string_view text, std::size_t position);

/// If the tag at `position` holds nothing but `word`, its end, after any white space that it removes.
std::optional<std::size_t> match_bare_tag(std::string_view text, std::size_t position, std::string_view word);

struct BareTag {
  std::size_t begin;
  std::size_t end;
};

/// The next `{% endraw %}`.
std::optional<BareTag> find_endraw(std::string_view text, std::size_t position);

}  // namespace lauter::jinja
