#include "warehouse/snowflake/session.h"

#include <fmt/format.h>

#include "base/decimal_number.h"
#include "base/text.h"
#include "warehouse/bindings.h"
#include "warehouse/snowflake/profile.h"
#include "warehouse/snowflake/redaction.h"
#include "warehouse/snowflake/staging.h"
#include "warehouse/snowflake/syntax.h"

namespace lauter::warehouse::snowflake {
namespace {

constexpr std::string_view type_keys[] = {"SNOWFLAKE_TYPE", "logicalType"};

std::string with_values(std::string_view sql, std::span<const Value> values) {
  return bind_percent_marks(sql, values, [](const Value& value) {
    return value.is_string() ? literal(value.as_string()) : sql_literal(value);
  });
}

/// Every number is a decimal here; the whole ones become integers. A change of rows answers with counts.
void interpret(QueryResult& result) {
  result.response = {"SUCCESS", "SUCCESS", result.response.rows_affected};
  std::optional<std::int64_t> changed;
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    auto& [name, type] = result.columns[column];
    if (!type.starts_with("DECIMAL(")) continue;
    type = replace_all(type, "DECIMAL", "NUMBER");
    if (!type.ends_with(",0)")) continue;
    for (std::vector<Value>& row : result.rows) {
      if (const DecimalNumber* number = decimal_number(row[column])) row[column] = number->to_integer();
    }
    if (name.starts_with("number of rows ") && result.rows.size() == 1)
      changed = changed.value_or(0) + result.rows[0][column].as_int();
  }
  if (changed) {
    result.response.rows_affected = changed;
    result.rows.clear();
  }
  if (result.response.rows_affected)
    result.response.message += fmt::format(" {}", *result.response.rows_affected);
}

/// The names that `describe table` has for a type, whichever of its synonyms is given.
Column described_column(std::string name, const std::string& type) {
  const Dialect& dialect = engine().dialect();
  if (is_one_of(type, {"integer", "bigint"})) return described_column(std::move(name), "NUMBER(38,0)");
  if (type == "TEXT") return {&dialect, std::move(name), "VARCHAR", dialect.default_string_size};
  if (type == "REAL") return {&dialect, std::move(name), "FLOAT"};
  const bool has_members = is_one_of(split(type, '(')[0], {"array", "object", "map", "vector"});
  return has_members ? Column{&dialect, std::move(name), type}
                     : Column::from_description(dialect, std::move(name), type);
}

}  // namespace

Session::Session(adbc::Source& source, const Profile& profile)
    : link_(source, {.type_keys = type_keys}, without_row_values), profile_(profile) {}

QueryResult Session::query(const Query& query) {
  const std::string sql =
      query.bindings.empty() ? std::string(query.sql) : with_values(query.sql, query.bindings);
  QueryResult result;
  for (const std::string_view statement : split_statements(sql)) {
    try {
      QueryResult answer = run(statement, query.max_rows);
      if (leading_words(statement, 1) != "commit") result = std::move(answer);
    } catch (const SqlError& error) {
      if (in_transaction_) run("rollback", 0);
      std::optional<std::size_t> at = position_in(statement, error.what());
      if (at) *at += static_cast<std::size_t>(statement.data() - sql.data());
      throw SqlError(replace_all(error.what(), "[Snowflake] ", ""),
                     query.bindings.empty() ? at : std::nullopt);
    }
  }
  return result;
}

QueryResult Session::run(std::string_view statement, std::optional<std::size_t> max_rows) {
  const Tokens words(statement, lexicon);
  const std::size_t kind = words.is(1, "or replace") ? 3 : 1;
  if (words.is(0, "create") && words.is_any(kind, {"temp", "temporary"})) need_current_schema();
  if (words.is_any(0, {"commit", "rollback"})) in_transaction_ = false;
  is_altered_ |= words.is_any(0, {"use", "set"}) ||
                 (words.is(0, "alter session") && !words.is(3, "query_tag")) ||
                 (words.is(0, "create") && words.is_any(kind, {"schema", "database"}));

  // One row is always fetched, since it may hold the counts.
  QueryResult result = link_.query(std::string(statement), max_rows == std::size_t{0} ? 1 : max_rows);
  in_transaction_ |= words.is(0, "begin") || words.is(0, "start transaction");
  interpret(result);
  if (max_rows == std::size_t{0}) result.rows.clear();
  return result;
}

Value Session::ask(std::string_view expression) {
  return link_.query(fmt::format("select {}", expression)).rows.at(0).at(0);
}

/// A session has none if the target's schema did not exist at its log-in. Temporary objects live there.
void Session::need_current_schema() {
  if (!has_current_schema_ && ask("current_schema()").is_none()) {
    const std::string schema = profile_.database() + "." + profile_.schema();
    try {
      link_.query("use schema " + schema);
    } catch (const SqlError&) {
      link_.query("create schema if not exists " + schema);
      link_.query("use schema " + schema);
    }
  }
  has_current_schema_ = true;
}

std::vector<ResultColumn> Session::sized_columns(std::string_view select) {
  const std::vector<std::string_view> statements = split_statements(select);
  if (statements.empty()) return {};
  execute(select.substr(0, static_cast<std::size_t>(statements.back().data() - select.data())));
  return query({fmt::format("select * from ({}\n) limit 0", statements.back())}).columns;
}

std::vector<ResultColumn> Session::describe(std::string_view select) {
  std::vector<ResultColumn> columns = sized_columns(select);
  for (auto& [name, type] : columns) type = std::string(split(type, '(')[0]);
  return columns;
}

std::vector<Column> Session::columns_of(const Relation& relation) {
  std::vector<Column> columns;
  try {
    for (const auto& row : link_.query("describe table " + relation.render()).rows)
      columns.push_back(described_column(row[0].str(), row[1].str()));
  } catch (const SqlError& error) {
    if (!says_missing(error.what())) throw;
    return {};
  }
  if (!columns.empty()) return columns;
  // A server that lists none, as the emulator does for a temporary table, still names them in a result.
  for (const auto& [name, type] : sized_columns("select * from " + relation.render()))
    columns.push_back(described_column(name, type));
  return columns;
}

Response Session::load_csv(const CsvLoad& load) { return stage_csv(*this, load); }

std::unique_ptr<BulkPath> Session::bulk() { return bulk_path(*this); }

std::string Session::stage() {
  if (stage_.empty()) {
    execute("create temporary stage if not exists lauter_rows");
    stage_ = "lauter_rows";
  }
  return stage_;
}

std::string Session::tag_queries(const std::string& tag) {
  std::vector<adbc::Option> replaced = std::exchange(link_.statement_options, {});
  if (!tag.empty()) link_.statement_options.emplace_back("adbc.snowflake.statement.query_tag", tag);
  return replaced.empty() ? "" : replaced[0].second;
}

void Session::use_warehouse(const std::string& warehouse) {
  if (!warehouse.empty()) {
    if (!usual_warehouse_) usual_warehouse_ = profile_.target_fields().get("warehouse");
    link_.query("use warehouse " + warehouse);
  } else if (const std::optional<Value> usual = std::exchange(usual_warehouse_, {})) {
    // Without one in the profile, only a new log-in finds the user's default.
    const bool was_altered = std::exchange(is_altered_, true);
    if (usual->is_none()) return;
    link_.query("use warehouse " + usual->str());
    is_altered_ = was_altered;
  }
}

bool Session::reset() {
  tag_queries("");
  return !in_transaction_ && !is_altered_ && !usual_warehouse_ &&
         profile_.target_fields().get("reuse_connections").truthy();
}

}  // namespace lauter::warehouse::snowflake
