// The texts that a Table can be turned into.

#include <fmt/format.h>

#include <algorithm>

#include "base/decimal.h"
#include "base/text.h"
#include "context/adapter/seed_numbers.h"
#include "context/adapter/table.h"
#include "jinja/library/library.h"
#include "jinja/operators.h"
#include "tables/csv_reader.h"

namespace lauter::context {
namespace {

constexpr std::string_view ellipsis = "...";

struct PrintedColumn {
  /// The name first.
  std::vector<std::string> cells;
  bool aligns_left = false;
  std::size_t width = 0;
};

std::string shortened(std::string text, std::optional<std::size_t> most) {
  if (!most || count_characters(text) <= *most) return text;
  const Value kept = std::max(*most, ellipsis.size()) - ellipsis.size();
  return jinja::get_slice(text, Value::none(), kept, Value::none()).str().append(ellipsis);
}

/// A str.format() pattern that gives all the numbers the same decimal places.
std::string number_pattern(const Table& table, std::size_t column, std::size_t rows,
                           const TableLayout& layout) {
  SeedNumbers numbers;
  for (std::size_t row = 0; row < rows; ++row) numbers.see(table.rows()[row][column].str());
  const auto places = static_cast<std::size_t>(numbers.places());
  const std::size_t shown = std::min(places, layout.max_precision.value_or(places));
  return fmt::format("{{:,.{}f}}{}", shown, shown < places ? "…" : "");
}

PrintedColumn printed_column(const Table& table, std::size_t column, std::size_t rows,
                             const TableLayout& layout) {
  const CellType type = table.types()[column];
  const Value format_number =
      type == CellType::Number
          ? jinja::builtin_attribute(number_pattern(table, column, rows, layout), "format")
          : Value();
  PrintedColumn printed{{shortened(table.names()[column], layout.max_column_width)}, type == CellType::Text};
  for (std::size_t row = 0; row < rows; ++row) {
    Value cell = table.rows()[row][column].value_or("");
    if (type == CellType::Number && !cell.is_string()) cell = call(format_number, {cell});
    printed.cells.push_back(shortened(cell.str(), layout.max_column_width));
  }
  return printed;
}

template <typename CellOf>
void append_line(std::string& out, const std::vector<PrintedColumn>& columns, CellOf cell_of) {
  out += '|';
  for (const PrintedColumn& column : columns) {
    const std::string cell(cell_of(column));
    const std::string padding(column.width - std::min(column.width, count_characters(cell)), ' ');
    out += fmt::format(" {} |", column.aligns_left ? cell + padding : padding + cell);
  }
  out += '\n';
}

bool has_iso_form(const Value& cell) {
  return cell.type_name() == "date" || cell.type_name() == "datetime" || cell.type_name() == "time";
}

}  // namespace

std::string format_table(const Table& table, const TableLayout& layout) {
  const std::size_t rows = std::min(table.row_count(), layout.max_rows.value_or(table.row_count()));
  std::vector<PrintedColumn> columns;
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (column == layout.max_columns) {
      columns.push_back({std::vector(rows + 1, std::string(ellipsis))});
      break;
    }
    columns.push_back(printed_column(table, column, rows, layout));
  }
  for (PrintedColumn& column : columns) {
    for (const std::string& cell : column.cells)
      column.width = std::max(column.width, count_characters(cell));
  }

  std::string out;
  for (std::size_t line = 0; line <= rows; ++line) {
    append_line(out, columns, [&](const PrintedColumn& column) { return column.cells[line]; });
    if (line == 0)
      append_line(out, columns, [](const PrintedColumn& column) { return std::string(column.width, '-'); });
  }
  if (rows < table.row_count()) append_line(out, columns, [](const PrintedColumn&) { return ellipsis; });
  return out;
}

std::string format_structure(const Table& table) {
  Table::Rows rows;
  for (const std::string& name : table.names()) rows.push_back({name, to_string(table.types()[rows.size()])});
  const Table structure({"column", "data_type"}, {CellType::Text, CellType::Text}, std::move(rows));
  return format_table(structure, {.max_rows = {}, .max_column_width = {}});
}

std::string csv_cell(const Value& cell) {
  return (has_iso_form(cell) ? json_cell(cell) : cell.value_or("")).str();
}

std::string table_csv(const Table& table, std::string_view delimiter) {
  std::string out;
  tables::append_csv_row(out, table.names(), delimiter);
  std::vector<std::string> fields;
  for (const auto& row : table.rows()) {
    fields.clear();
    for (const Value& cell : row) fields.push_back(csv_cell(cell));
    tables::append_csv_row(out, fields, delimiter);
  }
  return out;
}

Value json_cell(const Value& cell) {
  if (is_decimal(cell)) return cell.as_object().to_float().value_or(0);
  if (has_iso_form(cell)) return call(cell.as_object().attr("isoformat"));
  if (cell.type_name() == "timedelta") return cell.str();
  if (!cell.is_sequence() && !cell.is_dict()) return cell;
  Value copy = cell.is_dict() ? Value::dict() : Value::list();
  for (const auto& [key, value] : cell.entries()) copy.as_dict().set(key, json_cell(value));
  for (const Value& item : cell.items()) copy.as_list().items.push_back(json_cell(item));
  return copy;
}

Value table_records(const Table& table) {
  std::vector<Value> records;
  for (const auto& row : table.rows()) {
    Dict& record = records.emplace_back(Value::dict()).as_dict();
    for (std::size_t column = 0; column < row.size(); ++column)
      record.set(table.names()[column], json_cell(row[column]));
  }
  return Value::list(std::move(records));
}

}  // namespace lauter::context
