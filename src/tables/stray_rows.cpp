#include "tables/stray_rows.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "tables/csv_layout.h"
#include "tables/number_marks.h"
#include "warehouse/dialect.h"

namespace lauter::tables {
namespace {

using warehouse::is_one_of;
using warehouse::Words;

bool means_no_value(std::string_view cell) {
  static const Words marks = {"",     "-",   "--",      "?",       ".",   "\\n",  "n/a", "na",  "#n/a",
                              "null", "nan", "missing", "unknown", "nil", "none", "tbd", "inf", "-inf"};
  // A spreadsheet's errors look like `#REF!`.
  return is_one_of(trim(cell), marks) || (cell.starts_with('#') && cell.ends_with('!'));
}

/// Whether a cell names a unit or a type.
bool describes_values(std::string_view cell) {
  static const Words words = {"usd",     "eur",     "gbp",       "chf",   "jpy",    "kg",      "mg",
                              "km",      "cm",      "mm",        "ml",    "kwh",    "pcs",     "°c",
                              "°f",      "km/h",    "m/s",       "units", "pieces", "percent", "int",
                              "integer", "float",   "decimal",   "bool",  "date",   "number",  "numeric",
                              "double",  "boolean", "yyyy-mm-dd"};
  const bool is_bracketed =
      (cell.starts_with('(') && cell.ends_with(')')) || (cell.starts_with('[') && cell.ends_with(']'));
  if (is_bracketed) cell = cell.substr(1, cell.size() - 2);
  return is_one_of(cell, words) || split_unit(cell).figure.empty() ||
         (is_bracketed && cell.size() <= 2 && !means_no_value(cell));
}

std::vector<std::string> trimmed_fields(const CsvReader& reader) {
  std::vector<std::string> fields;
  for (const std::string_view field : reader.fields()) fields.emplace_back(trim(field));
  return fields;
}

/// Those of `columns` in which the rest of the rows have values and no words.
std::vector<std::size_t> columns_of_values(CsvReader& reader, std::vector<std::size_t> columns) {
  constexpr std::size_t most_rows = 1000;
  std::vector<bool> has_value(reader.fields().size());
  for (std::size_t row = 0; row < most_rows && !columns.empty() && reader.next(); ++row) {
    if (reader.fields().size() != has_value.size()) continue;
    std::erase_if(columns, [&](std::size_t at) {
      const std::string_view cell = reader.fields()[at];
      if (!looks_like_value(cell)) return !means_no_value(cell);
      has_value[at] = true;
      return false;
    });
  }
  std::erase_if(columns, [&](std::size_t at) { return !has_value[at]; });
  return columns;
}

}  // namespace

std::optional<SecondHeader> find_second_header(std::string_view text, const CsvDialect& dialect,
                                               const std::function<bool(std::string_view name)>& has_type) {
  CsvReader reader(text, dialect);
  reader.next();
  const std::vector<std::string> names = trimmed_fields(reader);
  do {
    if (!reader.next()) return std::nullopt;
  } while (reader.is_empty());
  const std::string_view row_text = reader.row_text();
  const std::vector<std::string> cells = trimmed_fields(reader);
  if (cells.size() != names.size() || std::ranges::any_of(cells, looks_like_value)) return std::nullopt;

  std::vector<std::size_t> worded;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!means_no_value(cells[at]) && !has_type(names[at])) worded.push_back(at);
  }
  worded = columns_of_values(reader, std::move(worded));
  if (worded.empty()) return std::nullopt;

  // A row of group names leaves some columns without a name of their own.
  StringSet seen;
  bool is_certain = false;
  for (std::size_t at = 0; at < names.size(); ++at)
    is_certain |= !cells[at].empty() && (names[at].empty() ? at > 0 : !seen.insert(names[at]).second);
  const auto is_code = [&](std::size_t at) {
    return cells[at].size() == 1 || std::ranges::any_of(cells[at], is_ascii_digit);
  };
  for (const std::size_t at : worded) {
    is_certain |= describes_values(cells[at]) || equals_ignoring_case(cells[at], names[at]) ||
                  (cells[at] != cells[worded[0]] && !is_code(at) && !is_code(worded[0]));
  }
  if (!is_certain && (names.size() == 1 || is_code(worded[0]))) return std::nullopt;
  return SecondHeader{row_text, worded[0], is_certain};
}

std::string_view sign_of_joined_file(std::span<const std::string_view> row,
                                     std::span<const std::string> header) {
  if (row[0].starts_with(utf8_mark))
    return "it starts with a byte order mark, as where two files were joined";
  if (header.size() > 1 && std::ranges::equal(row, header))
    return "it repeats the header, as where two files were joined";
  return {};
}

bool looks_like_totals(std::span<const std::string_view> row) {
  static const Words labels = {"total", "totals", "grand total", "sum",
                               "summe", "gesamt", "totaal",      "totale"};
  std::size_t filled = 0;
  for (std::string_view cell : row) {
    cell = trim(cell);
    if (cell.empty()) continue;
    if (cell.ends_with(':')) cell.remove_suffix(1);
    if (filled++ == 0 ? !is_one_of(cell, labels) : !looks_like_value(cell)) return false;
  }
  return filled > 1;
}

}  // namespace lauter::tables
