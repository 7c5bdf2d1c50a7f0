#include "warehouse/trino/column_change.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "warehouse/trino/client.h"

namespace lauter::warehouse::trino {
namespace {

/// The table's comment and properties, which follow its columns.
std::string table_clauses(Connection& connection, const std::string& table) {
  const std::string ddl = connection.query({"show create table " + table}).rows.at(0).at(0).str();
  const std::size_t start = std::min(ddl.find("\n)\nCOMMENT "), ddl.find("\n)\nWITH ("));
  return start == std::string::npos ? "" : ddl.substr(start + 2);
}

}  // namespace

void change_column(Connection& connection, const Relation& table, std::string_view column,
                   std::string_view type, std::string_view value) {
  const std::string name = table.render();
  const std::string quoted = table.dialect->quote(column);
  try {
    connection.execute(fmt::format("alter table {} alter column {} set data type {}", name, quoted, type));
    return;
  } catch (const QueryError& error) {
    // Connectors change a type in place only to a wider one of its kind.
    if (!is_one_of(error.name, {"NOT_SUPPORTED", "ICEBERG_COMMIT_ERROR"})) throw;
  }
  std::vector<std::string> fields;
  for (const Column& kept : connection.columns_of(table)) {
    const bool is_changed = equals_ignoring_case(kept.name, column);
    fields.push_back(is_changed ? fmt::format("{} as {}", replace_all(value, "{}", quoted), quoted)
                                : table.dialect->quote(kept.name));
  }
  connection.execute(fmt::format("create or replace table {0}{1}\nas select {2} from {0}", name,
                                 table_clauses(connection, name), join(fields, ", ")));
}

}  // namespace lauter::warehouse::trino
