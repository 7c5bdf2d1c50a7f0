#pragma once

#include <cctype>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace lauter {

// Case and white space mean ASCII's here.

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view left, std::string_view right);
std::string_view trim(std::string_view text);

inline bool is_ascii_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A letter, a digit or an underscore.
inline bool is_word_letter(char letter) {
  return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
}
/// Whether `word` stands in `text` with no word letter on either side. Never true of an empty word.
bool contains_word(std::string_view text, std::string_view word);

/// Keeps empty parts; the parts point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The number of characters in UTF-8 text.
std::size_t count_characters(std::string_view text);
/// The offset of the first byte that is not UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);

/// "1 model", "2 models".
std::string plural(std::size_t count, std::string_view noun);

/// Shell-style matching with `*`, `?` and `[a-z]`; `*` crosses slashes too.
bool glob_match(std::string_view pattern, std::string_view text);

/// "did you mean 'x'?" for the candidate nearest to `word`, or empty text if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// Hash containers that a string_view can search.
template <typename T>
using StringMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;
using StringSet = std::unordered_set<std::string, TextHash, std::equal_to<>>;

}  // namespace lauter
