#include "warehouse/tokens.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace lauter::warehouse {
namespace {

bool is_in_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte > 0x7f || std::string_view("_$#@").contains(letter);
}

std::size_t through(std::string_view text, std::string_view closer) {
  return std::min(text.find(closer, 2), text.size() - closer.size()) + closer.size();
}

/// 0 unless `text` starts with a comment.
std::size_t comment_size(std::string_view text, const Lexicon& lexicon) {
  if (text.starts_with("--") || (lexicon.slash_comments && text.starts_with("//")))
    return through(text, "\n");
  if (!text.starts_with("/*")) return 0;
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    const int change = pair == "*/" ? -1 : static_cast<int>(pair == "/*" && lexicon.nested_comments);
    depth += change;
    at += change == 0 ? 1 : 2;
  }
  return at;
}

/// A doubled closer stays inside.
std::size_t quoted_size(std::string_view text, char closer, bool backslash_escapes) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == closer && (at + 1 == text.size() || text[at + 1] != closer)) return at + 1;
    if (text[at] == closer || (backslash_escapes && text[at] == '\\')) ++at;
  }
  return text.size();
}

std::size_t token_size(std::string_view text, const Lexicon& lexicon) {
  if (text[0] == '\'') return quoted_size(text, '\'', lexicon.backslash_escapes);
  if (text[0] == '"') return quoted_size(text, '"', false);
  if (text[0] == '[' && lexicon.bracket_names) return quoted_size(text, ']', false);
  if (text.starts_with("$$") && lexicon.dollar_strings) return through(text, "$$");
  if (lexicon.tagged_strings) {
    if (equals_ignoring_case(text.substr(0, 2), "e'")) return 1 + quoted_size(text.substr(1), '\'', true);
    const std::string_view tag = text.substr(0, text[0] == '$' ? text.find('$', 1) + 1 : 0);
    if (!tag.empty() && std::ranges::all_of(tag, is_in_word)) return through(text, tag);
  }
  return std::max<std::size_t>(
      1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin()));
}

}  // namespace

Tokens::Tokens(std::string_view sql, const Lexicon& lexicon) : sql_(sql) {
  std::vector<std::size_t> open;
  while (!(sql = trim(sql)).empty()) {
    if (const std::size_t comment = comment_size(sql, lexicon)) {
      sql.remove_prefix(comment);
      continue;
    }
    const std::string_view token = tokens_.emplace_back(sql.substr(0, token_size(sql, lexicon)));
    sql.remove_prefix(token.size());
    after_.push_back(size());
    if (token == "(") open.push_back(size() - 1);
    if (token == ")" && !open.empty()) {
      after_[open.back()] = size();
      open.pop_back();
    }
  }
}

std::size_t Tokens::begin_of(std::size_t at) const {
  return at < size() ? static_cast<std::size_t>(tokens_[at].data() - sql_.data()) : sql_.size();
}

std::string_view Tokens::text(std::size_t first, std::size_t last) const {
  return first < last ? sql_.substr(begin_of(first), end_of(last - 1) - begin_of(first)) : std::string_view();
}

bool Tokens::is(std::size_t at, std::string_view words) const {
  const std::size_t space = words.find(' ');
  return equals_ignoring_case((*this)[at], words.substr(0, space)) &&
         (space == std::string_view::npos || is(at + 1, words.substr(space + 1)));
}

bool Tokens::is_name(std::size_t at) const {
  const std::string_view token = (*this)[at];
  return !token.empty() && (is_in_word(token[0]) || (token.size() > 1 && token[0] != '\''));
}

std::size_t Tokens::find(std::size_t at, const Words& words) const {
  while (at < size() && tokens_[at] != ")" && !is_any(at, words)) at = after(at);
  return std::min(at, size());
}

void Respelling::put(std::size_t first, std::size_t last, std::string_view with) {
  const std::size_t length = tokens_.text(first, last).size();
  std::string padded(with);
  padded.resize(length, ' ');
  text_.replace(tokens_.begin_of(first), length, padded);
}

void Respelling::drop_top(std::size_t at) {
  std::size_t end = tokens_.after(at + 1);
  if (tokens_.is(end, "percent")) ++end;
  put(at, tokens_.is(end, "with ties") ? end + 2 : end);
}

void Respelling::fold_within_group(std::size_t at) { put(at - 1, at + 3); }

void Respelling::drop_first_argument(std::size_t at) {
  if (const std::size_t comma = tokens_.find(at + 2, {","}); tokens_[comma] == ",") put(at + 2, comma + 1);
}

}  // namespace lauter::warehouse
