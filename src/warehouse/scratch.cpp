#include "warehouse/scratch.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/text.h"
#include "warehouse/row_file.h"

namespace lauter::warehouse {
namespace {

/// The decimal that holds each value of a column of text, or else text.
DataType measured_decimal(Connection& scratch, std::string_view column, std::string_view rows) {
  const std::vector<Value> sizes =
      scratch
          .query({fmt::format(
              R"(select coalesce(max(length(split_part(ltrim({0}, '-'), '.', 1))), 1),
                                   coalesce(max(length(split_part({0}, '.', 2))), 0),
                                   count(*) filter (not regexp_full_match({0}, '-?[0-9.]+')) from {1})",
              column, rows)})
          .rows.at(0);
  if (sizes[0].as_int() + sizes[1].as_int() > widest_decimal || sizes[2].truthy())
    return {DataType::Kind::Text};
  return {DataType::Kind::Decimal, widest_decimal, static_cast<int>(sizes[1].as_int())};
}

}  // namespace

Scratch::Scratch(std::string folder)
    : folder_(std::move(folder)),
      credentials_(scratch_credentials(folder_)),
      database_(credentials_->open()),
      connection_(database_->connect()),
      bulk_(connection_->bulk()) {}

std::string Scratch::new_file() { return join_path(folder_, fmt::format("rows-{}", ++files_)); }

std::vector<TypedColumn> Scratch::import(std::string_view table, Connection& source, std::string_view select,
                                         const std::function<TextRow(TextRow)>& rewrite) {
  using enum DataType::Kind;
  const std::unique_ptr<BulkPath> reader = source.bulk();
  std::vector<TypedColumn> columns = reader->describe(select);
  RowFile file(new_file());
  reader->read(select, columns, [&](TextRow row) { file.add(rewrite ? rewrite(row) : row); });
  const std::string rows = file.finish(columns.size());

  std::vector<std::string> values;
  for (auto& [name, type] : columns) {
    const std::string cell = fmt::format("c{}", values.size());
    if (type.kind == Decimal && bulk_->type_name(type).empty())
      type = measured_decimal(*connection_, cell, rows);
    if (type.kind == Other || type.kind == Unknown) type = {Text};
    const std::string value = type.kind == Binary ? fmt::format("unhex({})", cell)
                                                  : fmt::format("{}::{}", cell, bulk_->type_name(type));
    values.push_back(fmt::format("{} as {}", value, dialect().quote(name)));
  }
  connection_->execute(fmt::format("create table {} as select {} from {}", table, join(values, ", "), rows));
  remove_all(file.path());
  return columns;
}

std::string select_csv_text(const CsvLoad& load, std::size_t width) {
  return fmt::format(
      R"(select * from read_csv({}, auto_detect = false, header = true, delim = {}, quote = '"', )"
      R"(escape = '"', hive_partitioning = false, parallel = false, {}))",
      string_literal(literal_pattern(load.path)), string_literal(load.delimiter),
      text_columns_argument(width));
}

std::string literal_pattern(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    const bool is_wild = letter == '*' || letter == '?' || letter == '[';
    pattern += is_wild ? std::string{'[', letter, ']'} : std::string{letter};
  }
  return pattern;
}

std::string numbered_columns(std::size_t count) {
  std::vector<std::string> names;
  while (names.size() < count) names.push_back(fmt::format("c{}", names.size()));
  return join(names, ", ");
}

}  // namespace lauter::warehouse
