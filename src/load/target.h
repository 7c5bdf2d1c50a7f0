#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/bulk.h"
#include "warehouse/connection.h"

namespace lauter::load {

/// The tables that a load may make for itself, and drops at its end.
enum class WorkTable : std::uint8_t { Stage, Keys, Spellings, Kept };
inline constexpr std::string_view work_table_names[] = {"stage", "keys", "spellings", "kept"};

/// The table that a load fills, and the connection to it.
struct Target {
  warehouse::Connection& connection;
  warehouse::Relation table;
  bool has_transactions;
  std::function<void(std::string_view message)> log;
  std::unique_ptr<warehouse::BulkPath> bulk = connection.bulk();
  /// Whether the table is a rehearsal's copy.
  bool is_copy = false;

  /// Logs the statement too.
  warehouse::QueryResult run(std::string_view sql) const;
  /// Returns how many rows the statement changed.
  std::int64_t change(std::string_view sql) const;
  /// `from` is what follows that word in a query.
  bool has_rows(std::string_view from) const;
  std::int64_t count(std::string_view from) const;

  /// A column's name in the case that the engine folds to, so that models need not quote it.
  std::string quote(std::string_view name) const;
  /// Another table in its schema.
  warehouse::Relation beside(std::string identifier) const;
  /// As written in SQL.
  std::string work_table(WorkTable role, std::int64_t load_id) const;
  /// Drops those that a load or a rehearsal left when it was cut short.
  void drop_work_tables(std::int64_t load_id) const;
  /// None if there is no such table.
  std::vector<warehouse::TypedColumn> columns(const warehouse::Relation& relation) const;
  std::string type_name(warehouse::DataType::Kind kind) const { return bulk->type_name({kind}); }
};

/// A value of the column `_load_id`. Some engines would take so long a number for a decimal.
std::string load_id_literal(std::int64_t load_id);
/// "timestamp '2024-01-02 03:04:05.000006'", in UTC.
std::string timestamp_literal(std::int64_t moment);

}  // namespace lauter::load
