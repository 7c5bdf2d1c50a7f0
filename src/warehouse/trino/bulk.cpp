#include "warehouse/trino/bulk.h"

#include <fmt/format.h>

#include "base/text.h"
#include "warehouse/trino/column_change.h"
#include "warehouse/trino/inserts.h"
#include "warehouse/trino/values.h"

namespace lauter::warehouse::trino {
namespace {

DataType shared_type(std::string_view name) {
  using enum DataType::Kind;
  const std::string_view base = name.substr(0, name.find('('));
  if (is_one_of(base, {"array", "map", "row"})) return {Json};
  if (base == "tinyint") return {SmallInt};
  if (base.empty()) return {Unknown};
  if (name.starts_with("INTERVAL") || name.starts_with("interval")) return {Interval};
  // The shared types keep six decimal places of a second.
  if (base.starts_with("time") &&
      std::strtol(std::string(name.substr(name.find('(') + 1)).c_str(), nullptr, 10) > 6)
    return {Unknown};
  return parse_type(name);
}

std::string readable(const DataType& type, const std::string& column) {
  if (type.kind == DataType::Kind::Binary) return fmt::format("to_hex({})", column);
  if (type.kind != DataType::Kind::TimestampTz) return column;
  return fmt::format("replace(cast(at_timezone({}, 'UTC') as varchar), ' UTC', '+00')", column);
}

class TrinoBulkPath final : public BulkPath {
 public:
  TrinoBulkPath(Connection& connection, Client& client) : connection_(connection), client_(client) {}

  std::vector<TypedColumn> describe(std::string_view select) override {
    std::vector<TypedColumn> columns;
    for (const auto& [name, type] :
         native_columns(fmt::format("select * from ({}\n) as source where false", select)))
      columns.push_back({name, shared_type(type)});
    return columns;
  }

  std::vector<ResultColumn> native_columns(std::string_view select) override {
    std::vector<ResultColumn> columns = connection_.query({.sql = select, .max_rows = 0}).columns;
    // That of a bare `null` has no name in SQL.
    for (auto& [name, type] : columns) {
      if (type == "unknown") type.clear();
    }
    return columns;
  }

  void read(std::string_view select, std::span<const TypedColumn> columns, const RowSink& sink) override {
    std::vector<std::string> texts;
    for (const auto& [name, type] : columns)
      texts.push_back(readable(type, fmt::format("c{}", texts.size())));
    const std::string sql = fmt::format("select {} from ({}\n) as source ({})", join(texts, ", "), select,
                                        numbered_columns(columns.size()));
    std::vector<std::string_view> cells(columns.size());
    client_.resume();
    client_.run(sql, [&](std::span<const Value> described, std::span<const Value> row) {
      for (std::size_t at = 0; at < row.size(); ++at) {
        const bool is_absent = row[at].is_none();
        cells.at(at) = is_absent ? std::string_view()
                                 : texts[at] = cell_text(row[at], described[at].get("typeSignature"));
      }
      sink(cells);
      return true;
    });
  }

  std::int64_t write(const BulkWrite& rows) override {
    client_.resume();
    return insert_rows(client_, rows);
  }

  /// Those that an Iceberg table can hold.
  std::string type_name(const DataType& type) const override {
    using enum DataType::Kind;
    switch (type.kind) {
      case SmallInt:
        return "integer";
      case Decimal:
        return type.size == 0 || type.size > widest_decimal ? "" : to_string(type);
      case Double:
        return "double";
      case Time:
        return "time(6)";
      case Timestamp:
        return "timestamp(6)";
      case TimestampTz:
        return "timestamp(6) with time zone";
      case Binary:
        return "varbinary";
      case Unknown:
      case TimeTz:
      case Interval:
      case Json:
      case Text:
        return "varchar";
      default:
        return to_string(type);
    }
  }

  bool holds_nul() const override { return true; }
  bool has_temporary_tables() const override { return false; }

  std::string text_hash(std::string_view text) const override {
    return fmt::format("from_base(substr(to_hex(md5(to_utf8({}))), 1, 7), 16)", text);
  }

  void create_schema(const Relation& table) override {
    connection_.execute("create schema if not exists " + table.without_identifier().render());
  }

  void change_type(const Relation& table, std::string_view column, std::string_view type,
                   std::string_view value) override {
    change_column(connection_, table, column, type, value);
  }

 private:
  Connection& connection_;
  Client& client_;
};

}  // namespace

std::unique_ptr<BulkPath> bulk_path(Connection& connection, Client& client) {
  return std::make_unique<TrinoBulkPath>(connection, client);
}

}  // namespace lauter::warehouse::trino
