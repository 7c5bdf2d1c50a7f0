#include "load/read_tables.h"

#include "warehouse/tokens.h"

namespace lauter::load {
namespace {

std::string without_quotes(std::string_view name) {
  const bool is_quoted = name.size() > 1 && (name.starts_with('"') || name.starts_with('['));
  return std::string(is_quoted ? name.substr(1, name.size() - 2) : name);
}

/// Adds the tables that are named from `at` to the end of its level of parentheses. `is_join` says that the
/// level starts with a table, as in `from (a join b using (id))`.
void collect_tables(const warehouse::Tokens& tokens, std::size_t at, bool is_join,
                    std::vector<TableName>& tables) {
  static const warehouse::Words clauses = {"select",    "where",  "group", "having", "window",
                                           "qualify",   "order",  "limit", "values", "union",
                                           "intersect", "except", "with"};
  // Without this, the `from` of `extract(year from o.day)` would seem to lead to a table.
  bool is_query = tokens.is(at, "from");
  bool is_in_from = is_join;
  for (bool wants_table = is_join; at < tokens.size() && tokens[at] != ")"; at = tokens.after(at)) {
    if (tokens[at] == "(") {
      collect_tables(tokens, at + 1, std::exchange(wants_table, false), tables);
    } else if (tokens.is_any(at, clauses)) {
      is_query |= tokens.is(at, "select");
      is_in_from = wants_table = false;
    } else if (tokens.is_any(at, {"join", "table"}) || (tokens[at] == "," && is_in_from) ||
               (is_query && tokens.is(at, "from") && !tokens.is(at - 1, "distinct"))) {
      is_in_from = wants_table = true;
    } else if (!tokens.is_any(at, {"only", "lateral"}) && std::exchange(wants_table, false) &&
               tokens.is_name(at)) {
      TableName name{without_quotes(tokens[at])};
      for (; tokens[at + 1] == "." && tokens.is_name(at + 2); at += 2)
        name.push_back(without_quotes(tokens[at + 2]));
      tables.push_back(std::move(name));
    }
  }
}

}  // namespace

std::vector<TableName> tables_read_by(const SqlSource& source) {
  const std::string sql = source.table.empty() ? source.query : "select * from " + source.table;
  std::vector<TableName> tables;
  collect_tables(warehouse::Tokens(sql, {.dollar_strings = true, .bracket_names = true}), 0, false, tables);
  return tables;
}

}  // namespace lauter::load
