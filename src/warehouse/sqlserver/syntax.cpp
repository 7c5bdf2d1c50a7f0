#include "warehouse/sqlserver/syntax.h"

#include <fmt/format.h>

#include <algorithm>

namespace lauter::warehouse::sqlserver {
namespace {

bool is_top(const Tokens& tokens, std::size_t at) {
  return tokens.is(at, "top") && tokens.is_any(at - 1, {"select", "distinct", "all"});
}

/// `select total = a + b` names a column as the scratch database's `total : a + b` does.
void respell_aliases(const Tokens& tokens, std::size_t at, Respelling& out) {
  if (tokens.is_any(at, {"distinct", "all"})) ++at;
  if (is_top(tokens, at)) at = tokens.after(at + 1);
  for (;; ++at) {
    if (tokens.is_name(at) && tokens[at + 1] == "=") out.put(at + 1, at + 2, ":");
    at = tokens.find(at, {",", "from", "union", "except", "intersect"});
    if (tokens[at] != ",") return;
  }
}

void respell_call(const Tokens& tokens, std::size_t at, Respelling& out) {
  if (tokens.is_any(at, {"convert", "try_convert", "datetrunc", "date_bucket", "datediff_big"})) {
    out.drop_first_argument(at);
  } else if (tokens.is(at, "isnull")) {
    out.put(at, at + 1, "ifnull");
  } else if (tokens.is_any(at, {"with", "option"})) {
    out.put(at, tokens.after(at + 1));
  } else if (tokens.is(at + 2, "max )")) {
    out.put(at + 1, at + 4);
  }
}

/// The first token of the operand that ends before `end`: a dotted name, or a call.
std::size_t start_of_operand(const Tokens& tokens, std::size_t first, std::size_t end) {
  std::size_t start = end - 1;
  if (tokens[start] == ")") {
    while (start > first && (tokens[start] != "(" || tokens.after(start) != end)) --start;
    return tokens.is(start - 1, "cast") ? start - 1 : start;
  }
  while (tokens[start - 1] == ".") start -= 2;
  return start;
}

}  // namespace

std::string literal(std::string_view text) {
  // A backslash before a line break would join the two lines, unless both are doubled.
  return "N" + string_literal(replace_all(replace_all(text, "\\\n", "\\\\\n\n"), "\\\r\n", "\\\\\r\n\r\n"));
}

std::string limit_rows(std::string_view query, std::string_view count) {
  const Tokens tokens(query, lexicon);
  const auto has = [&](const Words& words) { return tokens.find(0, words) < tokens.size(); };
  std::size_t head = tokens.find(0, {"select"});
  const std::string_view text = query.substr(0, tokens.end_of(tokens.find(0, {";"}) - 1));
  if (head < tokens.size() && !has({"top", "offset"})) {
    if (tokens.is_any(head + 1, {"distinct", "all"})) ++head;
    if (!has({"union", "except", "intersect"}))
      return fmt::format("{} top {}{}", text.substr(0, tokens.end_of(head)), count,
                         text.substr(tokens.end_of(head)));
    if (has({"order"})) return limit_rows(fmt::format("{} offset 0 rows", text), count);
  }
  return fmt::format("select top {} * from (\n{}\n) as dbt_limited", count, text);
}

std::string respell_for_parser(std::string_view query) {
  const Tokens tokens(query, lexicon);
  Respelling out(tokens);
  // Backwards, so that what takes out a run of tokens comes after the changes within it.
  for (std::size_t at = tokens.size(); at-- > 0;) {
    const std::string_view token = tokens[at];
    if (token.starts_with('[') && token.size() > 1) {
      out.put(at, at + 1, fmt::format("\"{}\"", replace_all(token.substr(1, token.size() - 2), "\"", "_")));
    } else if (token == "N" && tokens[at + 1].starts_with('\'')) {
      out.put(at, at + 1);
    } else if (token.starts_with('@')) {
      out.put(at, at + 1, "0");
    } else if (is_top(tokens, at)) {
      out.drop_top(at);
    } else if (tokens.is(at, "select")) {
      respell_aliases(tokens, at + 1, out);
    } else if (tokens.is(at + 1, "apply")) {
      out.put(at, at + 2, "cross join");
    } else if (tokens.is(at, "within group (")) {
      out.fold_within_group(at);
    } else if (tokens.is(at, "for xml") || tokens.is(at, "for json")) {
      out.put(at, tokens.find(at, {";"}));
    } else if (tokens[at + 1] == "(") {
      respell_call(tokens, at, out);
    }
  }
  return std::move(out.text());
}

std::string LoaderSpelling::operator()(std::string_view standard) {
  const Tokens tokens(standard, {});
  const std::size_t end = tokens.size();
  if (tokens.is(0, "create temporary table")) {
    temporary_tables_.emplace(tokens[3]);
    // Its text would otherwise be sorted as tempdb's, and could not be compared with the table's.
    return replace_all("create " + words(tokens, 2, end), " nvarchar(max)",
                       " nvarchar(max) collate database_default");
  }
  if (tokens.is(0, "create table if not exists")) {
    return fmt::format("if object_id({}) is null create table {}",
                       literal(tokens.text(5, tokens.find(5, {"("}))), words(tokens, 5, end));
  }
  if (tokens.is(end - 2, "limit")) return limit_rows(words(tokens, 0, end - 2), tokens[end - 1]);
  return words(tokens, 0, end) + (tokens.is(0, "merge") ? ";" : "");
}

std::string LoaderSpelling::words(const Tokens& tokens, std::size_t first, std::size_t last) const {
  // SQL Server has `is distinct from` only since its version 2022.
  for (std::size_t at = last; at-- > first;) {
    if (!tokens.is(at, "is distinct from")) continue;
    const std::size_t start = start_of_operand(tokens, first, at);
    const std::size_t end = std::min(last, tokens.find(at, {"and", "or"}));
    return fmt::format("{} exists (select {} except select {}) {}", words(tokens, first, start),
                       words(tokens, start, at), words(tokens, at + 3, end), words(tokens, end, last));
  }
  std::string text;
  for (std::size_t at = first; at < last; ++at) {
    const std::string_view token = tokens[at];
    if (at > first)
      text += tokens.sql().substr(tokens.end_of(at - 1), tokens.begin_of(at) - tokens.end_of(at - 1));
    if (tokens.is(at, "timestamp") && tokens[at + 1].starts_with('\'')) {
      text += fmt::format("cast({} as datetime2(6))", tokens[++at]);
    } else if (token.starts_with('\'')) {
      text += literal(replace_all(token.substr(1, token.size() - 2), "''", "'"));
    } else if (tokens.is(at, "false")) {
      text += "1 = 0";
    } else if (!tokens.is(at - 1, "add column")) {
      text.append(temporary_tables_.contains(token) ? "#" : "").append(token);
    }
  }
  return text;
}

}  // namespace lauter::warehouse::sqlserver
