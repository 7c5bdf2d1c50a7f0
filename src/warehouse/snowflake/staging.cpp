#include "warehouse/snowflake/staging.h"

#include <fmt/format.h>

#include "base/decimal_number.h"
#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "warehouse/scratch.h"
#include "warehouse/snowflake/session.h"
#include "warehouse/snowflake/syntax.h"

namespace lauter::warehouse::snowflake {
namespace {

DataType portable_type(const std::string& type) {
  using enum DataType::Kind;
  if (is_one_of(type, {"variant", "object", "array"})) return {Json};
  if (type == "TIMESTAMP_LTZ") return {TimestampTz};
  return type == "REAL" ? DataType{Double} : parse_type(type);
}

/// Scratch SQL for the text of a value. Text passes through Parquet with no guessing of types on either side.
std::string staged_text(const DataType& type, const std::string& column) {
  using enum DataType::Kind;
  if (type.kind == Binary) return fmt::format("hex({})", column);
  if (type.kind == TimestampTz) return fmt::format("{}::timestamp::text || '+00:00'", column);
  return column + "::text";
}

std::string staged_value(const ResultColumn& filled, std::size_t place) {
  const std::string text = fmt::format("$1:c{}::varchar", place);
  if (filled.type == "BINARY") return fmt::format("to_binary({}, 'hex')", text);
  if (filled.type == "VARIANT") return fmt::format("parse_json({})", text);
  if (is_one_of(filled.type, {"object", "array"}))
    return fmt::format("parse_json({})::{}", text, filled.type);
  return filled.type == "TEXT" ? text
                               : fmt::format("{}::{}", text, filled.type == "REAL" ? "double" : filled.type);
}

/// `table` is as in BulkWrite.
std::vector<ResultColumn> filled_columns(Session& session, std::string_view table) {
  const Tokens tokens(table, lexicon);
  const std::size_t open = tokens.find(0, {"("});
  const std::string_view names = open < tokens.size() ? tokens.text(open + 1, tokens.size() - 1) : "*";
  return session.sized_columns(fmt::format("select {} from {}", names, tokens.text(0, open)));
}

/// `select` is in the scratch database's SQL, and reads only files.
Response copy_through_stage(Session& session, const std::string& table, const std::string& select) {
  const TemporaryFolder folder;
  Scratch scratch(folder.path());
  std::vector<std::string> texts;
  for (const auto& [name, type] : scratch.bulk().describe(select)) {
    const std::string column = fmt::format("c{}", texts.size());
    texts.push_back(fmt::format("{} as {}", staged_text(type, column), column));
  }
  // Snowflake loads files side by side, and does best with those of about this size.
  const std::string files = scratch.new_file();
  scratch.connection().execute(fmt::format(
      "copy (select {} from ({}\n) as source ({})) to {} (format parquet, file_size_bytes '128MB')",
      join(texts, ", "), select, numbered_columns(texts.size()), string_literal(files)));

  std::vector<std::string> values;
  for (const ResultColumn& column : filled_columns(session, table))
    values.push_back(staged_value(column, values.size()));
  const std::string place = fmt::format("@{}/{}/", session.stage(), random_uuid());
  for (const std::string& file : list_files(files))
    session.execute(fmt::format("put {} {} auto_compress = false",
                                literal("file://" + join_path(files, file_name(file))), place));

  Response response{
      fmt::format("copy into {} from (select {} from {}) file_format = (type = parquet) purge = true", table,
                  join(values, ", "), place)};
  constexpr std::size_t rows_loaded = 3;
  std::int64_t rows = 0;
  for (const auto& file : session.query({response.message}).rows) {
    if (file.size() > rows_loaded) rows += file[rows_loaded].as_int();
  }
  response.rows_affected = rows;
  return response;
}

std::string cell_text(const Value& value) {
  if (value.is_bool()) return value.as_bool() ? "true" : "false";
  const DecimalNumber* number = decimal_number(value);
  return number != nullptr ? number->fixed_text() : value.str();
}

class StagedBulkPath final : public BulkPath {
 public:
  explicit StagedBulkPath(Session& session) : session_(session) {}

  std::vector<TypedColumn> describe(std::string_view select) override {
    std::vector<TypedColumn> columns;
    for (const auto& [name, type] : session_.sized_columns(select))
      columns.push_back({name, portable_type(type)});
    return columns;
  }

  std::vector<ResultColumn> native_columns(std::string_view select) override {
    return session_.sized_columns(select);
  }

  /// Values are spelled here, since the server's text for a float drops digits.
  void read(std::string_view select, std::span<const TypedColumn> columns, const RowSink& sink) override {
    using enum DataType::Kind;
    std::vector<std::string> values;
    for (const auto& [name, type] : columns) {
      const std::string_view function = type.kind == Binary ? "hex_encode"
                                        : type.kind == Json ? "to_json"
                                                            : "";
      values.push_back(fmt::format("{}(c{})", function, values.size()));
    }
    std::vector<std::string> texts(columns.size());
    std::vector<std::string_view> cells(columns.size());
    const std::string sql = fmt::format("select {} from ({}\n) as source ({})", join(values, ", "), select,
                                        numbered_columns(columns.size()));
    session_.link().each_row(sql, [&](std::span<const Value> row) {
      for (std::size_t at = 0; at < row.size(); ++at)
        cells[at] = row[at].is_none() ? std::string_view() : texts[at] = cell_text(row[at]);
      sink(cells);
    });
  }

  std::int64_t write(const BulkWrite& rows) override {
    const std::int64_t count = copy_through_stage(session_, rows.table, rows.select).rows_affected.value();
    rows.on_rows(count);
    return count;
  }

  std::string respell(std::string_view sql) override {
    const Tokens tokens(sql, {});
    std::string spelled;
    for (std::size_t at = 0, done = 0; at < tokens.size(); done = tokens.end_of(at++)) {
      spelled += sql.substr(done, tokens.begin_of(at) - done);
      spelled +=
          tokens[at].starts_with('\'') ? replace_all(tokens[at], "\\", "\\\\") : std::string(tokens[at]);
      if (tokens.is(0, "create or replace table") && at + 1 == tokens.find(0, {"as"}))
        spelled += " copy grants";
    }
    return spelled;
  }

  std::string type_name(const DataType& type) const override {
    using enum DataType::Kind;
    switch (type.kind) {
      case SmallInt:
      case Integer:
      case BigInt:
        return "number(38,0)";
      case Decimal:
        return type.size > 0 && type.size <= widest_decimal ? to_string(type) : "";
      case Float:
        return "double precision";
      case Timestamp:
        return "timestamp_ntz";
      case TimestampTz:
        return "timestamp_tz";
      case Binary:
        return "binary";
      case Json:
        return "variant";
      case TimeTz:
      case Interval:
      case Uuid:
        return "";
      default:
        return to_string(type);
    }
  }

  bool holds_nul() const override { return true; }

  std::string text_hash(std::string_view text) const override {
    std::string number = "cast(0 as bigint)";
    for (int digit = 1; digit <= 7; ++digit)
      number = fmt::format("({} * 16 + position(substr(md5({}), {}, 1) in '123456789abcdef'))", number, text,
                           digit);
    return number;
  }

  /// `if not exists` would need the right to create one even then.
  void create_schema(const Relation& table) override {
    const std::string schema = table.without_identifier().render();
    const std::string listing =
        fmt::format("show terse schemas in database {}",
                    Relation::named(*table.dialect, table.database, {}, {}, table.quoting).render());
    for (const auto& row : session_.query({listing}).rows) {
      if (row[1].str() == (table.quoting.schema ? table.schema.value() : to_upper(table.schema.value())))
        return;
    }
    session_.execute("create schema if not exists " + schema);
  }

  /// Snowflake alters a type only to widen it. One statement rebuilds the table, so a failure changes
  /// nothing.
  void change_type(const Relation& table, std::string_view column, std::string_view /*type*/,
                   std::string_view value) override {
    std::vector<std::string> fields;
    for (const Column& held : session_.columns_of(table)) {
      const std::string name = table.dialect->quote(held.name);
      fields.push_back(
          equals_ignoring_case(held.name, column) ? replace_all(value, "{}", name) + " as " + name : name);
    }
    session_.execute(fmt::format("create or replace table {0} copy grants as select {1} from {0}",
                                 table.render(), join(fields, ", ")));
  }

 private:
  Session& session_;
};

}  // namespace

std::unique_ptr<BulkPath> bulk_path(Session& session) { return std::make_unique<StagedBulkPath>(session); }

Response stage_csv(Session& session, const CsvLoad& load) {
  return copy_through_stage(session, load.table,
                            select_csv_text(load, filled_columns(session, load.table).size()));
}

}  // namespace lauter::warehouse::snowflake
