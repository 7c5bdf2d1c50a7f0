#include "warehouse/bindings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/object.h"
#include "base/text.h"
#include "warehouse/connection.h"
#include "warehouse/dialect.h"

namespace lauter::warehouse {
namespace {

/// The length of `text` up to the end of the first `closer` at or after `from`; all of it if there is none.
std::size_t length_through(std::string_view text, std::string_view closer, std::size_t from) {
  const std::size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

/// The length of the comment that `text` starts with; 0 if it starts with none.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("--")) return length_through(text, "\n", 2);
  return text.starts_with("/*") ? length_through(text, "*/", 2) : 0;
}

std::size_t escaped_string_length(std::string_view text) {
  std::size_t at = 2;
  while (at < text.size() && text[at] != '\'') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

/// The length of the comment, quoted text, word or other character that `text` starts with.
std::size_t token_length(std::string_view text) {
  if (const std::size_t comment = comment_length(text)) return comment;
  if (text[0] == '\'' || text[0] == '"') return length_through(text, text.substr(0, 1), 1);
  if (text.starts_with("e'") || text.starts_with("E'")) return escaped_string_length(text);
  if (text[0] != '$' && !is_word_letter(text[0])) return 1;

  std::size_t word = 1;
  while (word < text.size() && is_word_letter(text[word])) ++word;
  const bool opens_dollar_quote = text[0] == '$' && text.substr(word).starts_with('$');
  return opens_dollar_quote ? length_through(text, text.substr(0, word + 1), word + 1) : word;
}

/// The 3 of `$3`; 0 for any other token.
std::size_t placeholder_number(std::string_view token) {
  std::size_t number = 0;
  if (token.starts_with('$')) std::from_chars(token.data() + 1, token.data() + token.size(), number);
  return number;
}

std::string number_literal(const Value& number, double magnitude) {
  if (!std::isfinite(magnitude)) return fmt::format("cast('{}' as float8)", number.str());
  // Parentheses keep a sign from joining a minus before it, which would start a comment.
  return std::signbit(magnitude) ? "(" + number.str() + ")" : number.str();
}

}  // namespace

std::string sql_literal(const Value& value) {
  if (value.is_missing()) return "null";
  if (value.is_bool()) return value.as_bool() ? "true" : "false";
  if (value.is_number()) return number_literal(value, value.as_float());
  if (value.is_sequence()) {
    std::vector<std::string> items;
    for (const Value& item : value.items()) items.push_back(sql_literal(item));
    return "array[" + join(items, ", ") + "]";
  }
  const std::string text = value.str();
  if (value.is_object()) {
    if (const auto magnitude = value.as_object().to_float()) return number_literal(value, *magnitude);
    const std::string_view type = value.type_name();
    if (type == "date" || type == "time") return fmt::format("{} {}", type, string_literal(text));
    if (type == "datetime") {
      const bool has_zone = !value.as_object().attr("tzinfo").is_missing();
      return (has_zone ? "timestamp with time zone " : "timestamp ") + string_literal(text);
    }
  }
  return string_literal(text);
}

std::string bind_placeholders(std::string_view sql, std::span<const Value> values) {
  std::string bound;
  std::size_t wanted = 0;
  while (!sql.empty()) {
    const std::string_view token = sql.substr(0, token_length(sql));
    sql.remove_prefix(token.size());
    const std::size_t number = token == "?" ? wanted + 1 : placeholder_number(token);
    wanted = std::max(wanted, number);
    if (number == 0 || number > values.size()) {
      bound += token;
    } else {
      bound += sql_literal(values[number - 1]);
    }
  }
  if (wanted != values.size()) {
    throw SqlError(fmt::format("the statement has {} but was given {}", plural(wanted, "placeholder"),
                               plural(values.size(), "value")));
  }
  return bound;
}

std::vector<std::string_view> split_tokens(std::string_view sql) {
  std::vector<std::string_view> tokens;
  for (; !sql.empty(); sql.remove_prefix(tokens.back().size()))
    tokens.push_back(sql.substr(0, token_length(sql)));
  return tokens;
}

std::string bind_percent_marks(std::string_view sql, std::span<const Value> values,
                               std::string (*literal)(const Value&)) {
  std::string bound;
  std::size_t wanted = 0;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    const std::string_view pair = sql.substr(at, 2);
    if (pair != "%s") {
      bound += sql[at];
    } else if (++wanted <= values.size()) {
      bound += literal(values[wanted - 1]);
    }
    if (pair == "%s" || pair == "%%") ++at;
  }
  if (wanted == values.size()) return bound;
  throw SqlError(fmt::format("the statement has {} but was given {}", plural(wanted, "placeholder"),
                             plural(values.size(), "value")));
}

std::size_t statement_start(std::string_view sql, std::size_t position) {
  std::size_t start = 0;
  for (std::size_t at = 0; at < std::min(position, sql.size()); at += token_length(sql.substr(at))) {
    if (sql[at] == ';') start = at + 1;
  }
  return start;
}

std::string leading_words(std::string_view sql, std::size_t count) {
  std::vector<std::string> words;
  for (; words.size() < count && !(sql = trim(sql)).empty(); sql.remove_prefix(token_length(sql))) {
    if (comment_length(sql) == 0) words.push_back(to_lower(sql.substr(0, token_length(sql))));
  }
  return join(words, " ");
}

bool is_blank_sql(std::string_view sql) {
  while (!(sql = trim(sql)).empty()) {
    const std::size_t skipped = sql[0] == ';' ? 1 : comment_length(sql);
    if (skipped == 0) return false;
    sql.remove_prefix(skipped);
  }
  return true;
}

}  // namespace lauter::warehouse
