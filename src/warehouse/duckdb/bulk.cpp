#include "warehouse/duckdb/bulk.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/text.h"
#include "warehouse/duckdb/profile.h"
#include "warehouse/scratch.h"

namespace lauter::warehouse {
namespace duckdb {
namespace {

DataType shared_type(std::string_view name) {
  using enum DataType::Kind;
  if (name.ends_with(']') || name.starts_with("STRUCT(") || name.starts_with("MAP(") ||
      name.starts_with("UNION(") || name == "VARIANT") {
    return {Json};
  }
  if (name == "FLOAT") return {Float};
  if (name == "TINYINT" || name == "UTINYINT") return {SmallInt};
  if (name == "USMALLINT") return {Integer};
  if (name == "UINTEGER") return {BigInt};
  if (name == "UBIGINT") return {Decimal, 20};
  if (name == "HUGEINT" || name == "UHUGEINT" || name == "BIGNUM") return {Decimal};
  if (name == "TIMESTAMP_S" || name == "TIMESTAMP_MS") return {Timestamp, name == "TIMESTAMP_S" ? 6 : 3};
  if (name == "TIMESTAMP_NS") return {Unknown};
  return parse_type(name);
}

class DuckBulkPath final : public BulkPath {
 public:
  DuckBulkPath(Connection& connection, adbc::Link& link) : connection_(connection), link_(link) {}

  std::vector<TypedColumn> describe(std::string_view select) override {
    std::vector<TypedColumn> columns;
    for (const auto& [name, type] : connection_.describe(select))
      columns.push_back({name, shared_type(type)});
    return columns;
  }

  std::vector<ResultColumn> native_columns(std::string_view select) override {
    return connection_.describe(select);
  }

  void read(std::string_view select, std::span<const TypedColumn> columns, const RowSink& sink) override {
    std::vector<std::string> texts;
    for (const auto& [name, type] : columns) {
      const std::string cell = fmt::format("c{}", texts.size());
      if (type.kind == DataType::Kind::Json) {
        // to_json() would read and write JSON again, and round its numbers on the way.
        texts.push_back(fmt::format("if(typeof({0}) = 'JSON', {0}::varchar, to_json({0})::varchar)", cell));
      } else {
        texts.push_back(type.kind == DataType::Kind::Binary ? fmt::format("hex({})", cell)
                                                            : cell + "::varchar");
      }
    }
    const std::string sql = fmt::format("select {} from ({}\n) as source ({})", join(texts, ", "), select,
                                        numbered_columns(columns.size()));
    try {
      link_.stream(sql, sink);
    } catch (const SqlError& error) {
      // A failure in another thread shows here only as an interruption. A query that is not streamed tells
      // why.
      if (std::string_view(error.what()).starts_with("INTERRUPT"))
        link_.query(fmt::format("select max(columns(*)) from ({})", sql));
      throw;
    }
  }

  std::int64_t write(const BulkWrite& rows) override {
    const std::string sql = fmt::format("insert into {} {}", rows.table, rows.select);
    const std::int64_t count = link_.query(sql).rows.at(0).at(0).as_int();
    rows.on_rows(count);
    return count;
  }

  std::string type_name(const DataType& type) const override {
    const bool is_too_wide =
        type.kind == DataType::Kind::Decimal && (type.size == 0 || type.size > widest_decimal);
    return is_too_wide ? "" : to_string(type);
  }

  bool holds_nul() const override { return true; }
  std::string_view row_position() const override { return "rowid"; }

  std::string text_hash(std::string_view text) const override {
    return fmt::format("cast('0x' || substr(md5({}), 1, 7) as bigint)", text);
  }

  void create_schema(const Relation& table) override {
    connection_.execute("create schema if not exists " + table.without_identifier().render());
  }

  void change_type(const Relation& table, std::string_view column, std::string_view type,
                   std::string_view value) override {
    const std::string name = table.dialect->quote(column);
    connection_.execute(fmt::format("alter table {} alter column {} type {} using {}", table.render(), name,
                                    type, replace_all(value, "{}", name)));
  }

 private:
  Connection& connection_;
  adbc::Link& link_;
};

}  // namespace

std::unique_ptr<BulkPath> bulk_path(Connection& connection, adbc::Link& link) {
  return std::make_unique<DuckBulkPath>(connection, link);
}

}  // namespace duckdb

std::unique_ptr<const Credentials> scratch_credentials(const std::string& folder) {
  const Value options = Value::dict(
      {{"autoinstall_known_extensions", "false"}, {"temp_directory", join_path(folder, "spill")}});
  return duckdb::engine().read_credentials(
      Value::dict({{"config_options", options}, {"settings", Value::dict({{"TimeZone", "UTC"}})}}));
}

}  // namespace lauter::warehouse
