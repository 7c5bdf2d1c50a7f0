#include "context/adapter/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/big_int.h"
#include "base/decimal.h"
#include "base/json.h"
#include "base/text.h"
#include "context/adapter/seed_numbers.h"
#include "context/adapter/table_methods.h"
#include "context/adapter/table_views.h"

namespace lauter::context {
namespace {

CellType type_of(const Value& cell) {
  if (cell.is_bool()) return CellType::Boolean;
  if (is_integer(cell)) return CellType::Integer;
  if (cell.is_float() || is_decimal(cell)) return CellType::Number;
  if (cell.type_name() == "date") return CellType::Date;
  return cell.type_name() == "datetime" ? CellType::DateTime : CellType::Text;
}

CellType common_type(const Table::Rows& rows, std::size_t column) {
  std::optional<CellType> common;
  for (const auto& row : rows) {
    if (row[column].is_none()) continue;
    const CellType type = type_of(row[column]);
    if (!common || type == common) {
      common = type;
    } else {
      common = std::max(type, *common) <= CellType::Number ? CellType::Number : CellType::Text;
    }
  }
  return common.value_or(CellType::Integer);
}

Value converted(const Value& cell, CellType type) {
  if (cell.is_none() || cell.is_string()) return cell;
  if (type == CellType::Text)
    return cell.is_sequence() || cell.is_dict() ? to_json(json_cell(cell)) : cell.str();
  if (type != CellType::Number || is_decimal(cell)) return cell;
  return cell.is_float() ? decimal_from_float(cell.as_float()) : make_decimal(cell, 0);
}

}  // namespace

std::string_view to_string(CellType type) {
  constexpr std::string_view names[] = {"Integer", "Number", "Date", "DateTime", "Boolean", "Text"};
  return names[static_cast<std::size_t>(type)];
}

Table::Table(std::vector<std::string> names, std::vector<CellType> types, Rows rows)
    : names_(std::move(names)), types_(std::move(types)), rows_(std::move(rows)) {}

Ref<Table> Table::from_result(warehouse::QueryResult result) {
  std::vector<std::string> names;
  std::vector<CellType> types;
  for (warehouse::ResultColumn& column : result.columns) {
    const std::size_t index = names.size();
    names.push_back(std::move(column.name));
    types.push_back(common_type(result.rows, index));
    for (auto& row : result.rows) row[index] = converted(row[index], types.back());
  }
  return make_ref<Table>(distinct_names(std::move(names)), std::move(types), std::move(result.rows));
}

std::vector<std::string> Table::distinct_names(std::vector<std::string> names) {
  StringSet taken;
  for (std::string& name : names) {
    const std::string stem = name;
    for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}_{}", stem, number);
  }
  return names;
}

NumberWidth Table::number_width(std::size_t column) const {
  SeedNumbers numbers;
  for (const auto& row : rows()) numbers.see(row[column].str());
  return numbers.width();
}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
}

std::size_t Table::column_at(const Value& key) const {
  if (const auto column = key.is_string() ? find_column(key.as_string()) : position_in(key, names_.size())) {
    return *column;
  }
  throw Error("key-error", fmt::format("the table has no column {}", key.repr()))
      .hint("its columns are: " + join(names_, ", "));
}

Value Table::column_cells(std::size_t column) const {
  const Rows& all = rows();
  const std::lock_guard lock(columns_mutex_);
  column_cells_.resize(names_.size());
  if (column_cells_[column].is_undefined()) {
    std::vector<Value> cells;
    cells.reserve(all.size());
    for (const auto& row : all) cells.push_back(row[column]);
    column_cells_[column] = Value::tuple(std::move(cells));
  }
  return column_cells_[column];
}

Value Table::attr(std::string_view name) {
  if (name == "rows") return rows_view(*this);
  if (name == "columns") return columns_view(*this);
  if (name == "column_names") return Value::tuple({names_.begin(), names_.end()});
  if (name == "row_names") return Value::none();
  if (name == "column_types") {
    std::vector<Value> types;
    for (const CellType type : types_) types.push_back(cell_type_value(type));
    return Value::tuple(std::move(types));
  }
  const TableMethod body = find_table_method(name);
  return body == nullptr ? Value() : method([this, body](const Args& args) { return body(*this, args); });
}

Value Table::item(const Value& key) {
  const auto row = position_in(key, row_count());
  return row ? row_view(*this, *row) : Value();
}

std::optional<std::vector<Value>> Table::iterate() { return rows_view(*this).as_object().iterate(); }

void Table::append_str(std::string& out) const { out += format_structure(*this); }

Table& expect_table(const Value& value, std::string_view function) {
  if (Table* table = value.object_if<Table>()) return *table;
  throw Error("type-error", fmt::format("{}() needs a table, but was given {}", function, value.repr()));
}

}  // namespace lauter::context
