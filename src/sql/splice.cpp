#include "sql/splice.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "warehouse/dialect.h"

namespace lauter::sql {
namespace {

/// What may follow a table that has no alias.
const warehouse::Words clause_words = {"anti",  "asof",  "cross",       "except",  "fetch",   "for",
                                       "full",  "group", "having",      "inner",   "join",    "intersect",
                                       "left",  "limit", "natural",     "offset",  "on",      "order",
                                       "pivot", "right", "positional",  "qualify", "unpivot", "select",
                                       "semi",  "union", "tablesample", "using",   "where",   "window"};

bool is_word_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) || byte == '_' || byte == '$' || code >= 0x80;
}

std::size_t end_of(std::string_view query, std::string_view mark, std::size_t from) {
  const std::size_t found = query.find(mark, from);
  return found == std::string_view::npos ? query.size() : found + mark.size();
}

/// `open` is where the string or name begins.
std::size_t end_of_quoted(std::string_view query, std::size_t open, bool has_escapes) {
  for (std::size_t at = open + 1; at < query.size(); ++at) {
    if (has_escapes && query[at] == '\\') {
      ++at;
    } else if (query[at] == query[open] && (++at == query.size() || query[at] != query[open])) {
      return at;
    }
  }
  return query.size();
}

/// Most engines nest comments. Where that would leave this one open, the engine must be one that does not.
std::size_t end_of_comment(std::string_view query, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t at = open; at < query.size(); ++at) {
    const std::string_view mark = query.substr(at, 2);
    if (mark != "/*" && mark != "*/") continue;
    if (mark == "/*") {
      ++depth;
    } else if (--depth == 0) {
      return at + 2;
    }
    ++at;
  }
  return end_of(query, "*/", open + 2);
}

/// The `$$` or `$tag$` that opens a string at `at`; empty if none does.
std::string_view dollar_quote_at(std::string_view query, std::size_t at) {
  if (query[at] != '$') return {};
  std::size_t end = at + 1;
  while (end < query.size() && query[end] != '$' && is_word_byte(query[end])) ++end;
  return query.substr(end).starts_with('$') ? query.substr(at, end + 1 - at) : "";
}

bool is_alias(std::string_view token) {
  if (token.empty()) return false;
  return token.front() == '"' || (is_word_byte(token.front()) && !warehouse::is_one_of(token, clause_words));
}

const Replacement* longest_match(std::string_view rest, std::span<const Replacement> replacements) {
  const Replacement* best = nullptr;
  for (const Replacement& candidate : replacements) {
    const std::size_t size = candidate.written.size();
    if (size == 0 || !rest.starts_with(candidate.written)) continue;
    if (size < rest.size() && is_word_byte(rest[size]) && is_word_byte(rest[size - 1])) continue;
    if (candidate.only_qualifies && !rest.substr(size).starts_with('.')) continue;
    if (!best || size > best->written.size()) best = &candidate;
  }
  return best;
}

}  // namespace

std::size_t skip_blanks(std::string_view query, std::size_t at) {
  while (true) {
    at = std::min(query.find_first_not_of(" \t\r\n\f\v", at), query.size());
    const std::string_view opening = query.substr(at, 2);
    if (opening != "--" && opening != "/*") return at;
    at = opening == "--" ? end_of(query, "\n", at + 2) : end_of_comment(query, at);
  }
}

std::string_view token_at(std::string_view query, std::size_t at) {
  if (at >= query.size()) return {};
  std::size_t end = at + 1;
  if (query[at] == '\'' || query[at] == '"') {
    end = end_of_quoted(query, at, false);
  } else if (equals_ignoring_case(query.substr(at, 2), "e'")) {
    end = end_of_quoted(query, at + 1, true);
  } else if (const std::string_view quote = dollar_quote_at(query, at); !quote.empty()) {
    end = end_of(query, quote, at + quote.size());
  } else if (is_word_byte(query[at])) {
    while (end < query.size() && is_word_byte(query[end])) ++end;
  }
  return query.substr(at, end - at);
}

std::vector<std::string_view> tokens_of(std::string_view query) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = skip_blanks(query, 0); at < query.size();) {
    at = skip_blanks(query, at + tokens.emplace_back(token_at(query, at)).size());
  }
  return tokens;
}

std::string unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 2 && text.starts_with('"') && token_at(text, 0) == text;
  return is_quoted ? replace_all(text.substr(1, text.size() - 2), "\"\"", "\"") : std::string(text);
}

Spliced::Spliced(std::string_view query, std::span<const Replacement> replacements) {
  std::size_t copied = 0;
  std::string_view previous;
  for (std::size_t at = skip_blanks(query, 0); at < query.size(); at = skip_blanks(query, at)) {
    const Replacement* match = previous == "." ? nullptr : longest_match(query.substr(at), replacements);
    const bool takes_alias = !equals_ignoring_case(previous, "table");
    previous = token_at(query, at);
    if (!match) {
      at += previous.size();
      continue;
    }
    text_ += query.substr(copied, at - copied);
    Edit edit{text_.size(), 0, at, at + match->written.size()};
    const std::string_view next = token_at(query, skip_blanks(query, edit.original_end));
    if (next == ".") {
      text_ += match->implicit_alias;
    } else {
      text_ += match->replacement;
      if (takes_alias && !is_alias(next) && !match->implicit_alias.empty()) {
        text_ += " " + match->implicit_alias;
      }
    }
    text_ += ' ';
    edit.end = text_.size();
    edits_.push_back(edit);
    copied = at = edit.original_end;
  }
  text_ += query.substr(copied);
}

std::size_t Spliced::original_offset(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(edits_, offset, {}, &Edit::begin);
  if (after == edits_.begin()) return offset;
  const Edit& edit = after[-1];
  return offset < edit.end ? edit.original_begin : edit.original_end + (offset - edit.end);
}

}  // namespace lauter::sql
