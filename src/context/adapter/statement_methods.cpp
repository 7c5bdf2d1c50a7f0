#include "context/adapter/methods.h"
#include "context/adapter/relation_value.h"
#include "context/adapter/results.h"
#include "context/adapter/seed_table.h"
#include "context/adapter/table.h"
#include "jinja/operators.h"

namespace lauter::context {
namespace {

/// The reading half of a Python database cursor.
class Cursor final : public Object {
 public:
  explicit Cursor(warehouse::QueryResult result) : result_(std::move(result)) {}

  std::string_view type_name() const override { return "Cursor"; }
  Value attr(std::string_view name) override {
    if (name == "rowcount") return result_.response.rows_affected.value_or(-1);
    if (name == "description") return description();
    if (name == "fetchone") return method([this](const Args&) { return next_row(); });
    if (name != "fetchall") return {};
    return method([this](const Args&) {
      std::vector<Value> rows;
      for (Value row; !(row = next_row()).is_none();) rows.push_back(row);
      return Value::list(std::move(rows));
    });
  }

 private:
  Value next_row() {
    const std::size_t row = rows_taken_++;
    return row < result_.rows.size() ? Value::tuple(result_.rows[row]) : Value::none();
  }

  Value description() const {
    std::vector<Value> columns;
    for (const auto& [name, type] : result_.columns) columns.push_back(Value::tuple({name, type}));
    return Value::list(std::move(columns));
  }

  const warehouse::QueryResult result_;
  std::atomic<std::size_t> rows_taken_ = 0;
};

AutoBegin to_auto_begin(const Value& flag) { return flag.truthy() ? AutoBegin::Yes : AutoBegin::No; }

Value execute(Scope& scope, const Args& args) {
  const auto [sql, auto_begin, fetch, limit] =
      args.bind("execute", {"sql", "auto_begin", "fetch", "limit"}, 1);
  warehouse::Query query{sql.as_string()};
  if (limit.truthy() && limit.as_int() > 0) query.max_rows = limit.as_int();
  if (!fetch.truthy()) query.max_rows = 0;
  warehouse::QueryResult result = session_of(scope).query(query, to_auto_begin(auto_begin));
  const Value response = response_value(result.response);
  return Value::tuple({response, Table::from_result(std::move(result))});
}

Value add_query(Scope& scope, const Args& args) {
  const auto [sql, auto_begin, bindings, abridge] =
      args.bind("add_query", {"sql", "auto_begin", "bindings", "abridge_sql_log"}, 1);
  std::vector<Value> values;
  if (!bindings.is_missing()) values = jinja::to_sequence(bindings).as_list().items;
  const Value cursor = make_ref<Cursor>(
      session_of(scope).query({sql.as_string(), values}, to_auto_begin(auto_begin.value_or(true))));
  return Value::tuple({Value::none(), cursor});
}

Value commit(Scope& scope, const Args& /*args*/) {
  session_of(scope).commit();
  return Value::none();
}

Value undo_transaction(Scope& scope, const Args& /*args*/) {
  session_of(scope).rollback();
  return Value::none();
}

Value has_transactions(Scope& scope, const Args& /*args*/) {
  return session_of(scope).shared().credentials.uses_transactions();
}

Value load_csv(Scope& scope, const Args& args) {
  const auto [relation, table, as_read] = args.bind("load_csv", {"relation", "agate_table", "as_read"}, 2);
  return load_seed_rows(scope, expect_relation(relation, "load_csv"), table,
                        as_read.truthy() ? SeedCells::AsRead : SeedCells::AsWritten);
}

Value seed_column_is_blank(Scope& /*scope*/, const Args& args) {
  const auto [table, column] = args.bind("seed_column_is_blank", {"agate_table", "col_idx"});
  return is_blank_seed_column(table, expect_table(table, "seed_column_is_blank").column_at(column));
}

Value standardize_grants_dict(Scope& /*scope*/, const Args& args) {
  const auto [table] = args.bind("standardize_grants_dict", {"grants_table"});
  const Value rows = jinja::to_sequence(table);
  Value grants = Value::dict();
  for (const Value& row : rows.items()) {
    const Value privilege = jinja::get_item(row, "privilege_type");
    if (grants.as_dict().find(privilege) == nullptr) grants.as_dict().set(privilege, Value::list());
    grants.as_dict().find(privilege)->as_list().items.push_back(jinja::get_item(row, "grantee"));
  }
  return grants;
}

Value convert_datetimes_to_strs(Scope& /*scope*/, const Args& args) {
  const Table& table = expect_table(args.get(0, "table"), "convert_datetimes_to_strs");
  std::vector<CellType> types = table.types();
  Table::Rows rows = table.rows();
  for (std::size_t column = 0; column < types.size(); ++column) {
    if (types[column] != CellType::DateTime) continue;
    types[column] = CellType::Text;
    for (auto& row : rows) {
      if (!row[column].is_none()) row[column] = row[column].str();
    }
  }
  return make_ref<Table>(table.names(), std::move(types), std::move(rows));
}

}  // namespace

std::span<const AdapterMethod> statement_methods() {
  static constexpr AdapterMethod methods[] = {
      {"add_query", add_query, WhileParsing::GivesNoCursor},
      {"commit", commit, WhileParsing::GivesNone},
      {"convert_datetimes_to_strs", convert_datetimes_to_strs},
      {"execute", execute, WhileParsing::GivesNoResult},
      {"has_transactions", has_transactions, WhileParsing::GivesNone},
      {"load_csv", load_csv, WhileParsing::GivesNone},
      {"seed_column_is_blank", seed_column_is_blank},
      {"standardize_grants_dict", standardize_grants_dict},
      {"undo_transaction", undo_transaction, WhileParsing::GivesNone},
  };
  return methods;
}

}  // namespace lauter::context
