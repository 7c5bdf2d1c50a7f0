// The part of SeedFile that decides, once all rows are seen, how each column is read.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "context/adapter/seed_file.h"

namespace lauter::context {

void SeedFile::settle_columns() {
  tables::MarkClues marks;
  tables::DayOrderClues day_order;
  for (const SeedColumn& column : columns_) {
    if (const SeedNumbers* numbers = column.numbers()) marks.add(numbers->clues());
    day_order.see(column.day_order().day_first);
    day_order.see(column.day_order().month_first);
  }
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    SeedColumn& column = columns_[at];
    column.settle(decimal_mark_of(at, marks), has_day_first(at, day_order));
    while (const auto cell = column.may_blur() ? find_blurred_cell(at) : std::nullopt)
      column.keep_apart(*cell);

    // Some warehouses would round it.
    const SeedNumbers* numbers = column.numbers();
    if (numbers && column.declared() && column.declared()->is_integer() && !numbers->fraction().empty()) {
      throw error_in_cell(at, numbers->fraction(),
                          fmt::format("'{}' is not a whole number", numbers->fraction()), "invalid-seed")
          .hint("correct the value, or give the column a type with fractions in `column_types`");
    }
  }
  is_loadable_ &= std::ranges::none_of(columns_, &SeedColumn::needs_cleaning);
}

char SeedFile::decimal_mark_of(std::size_t column, const tables::MarkClues& file) const {
  const SeedNumbers* numbers = columns_[column].numbers();
  if (numbers == nullptr || spec_.decimal_mark) return spec_.decimal_mark.value_or('.');
  const tables::MarkClues& clues = numbers->clues();
  if (!clues.is_unclear() || !numbers->with_trimmings().empty()) return clues.shows_comma ? ',' : '.';
  if (const auto mark = tables::likely_decimal_mark(file, layout_.dialect.delimiter)) return *mark;

  // A seed that is set up for dbt, and has every sign of decimal points, is read as dbt reads it.
  const std::optional<warehouse::DataType>& declared = columns_[column].declared();
  const bool has_signs =
      numbers->look_like_fractions() || (declared && declared->scale >= 3 && numbers->with_marks().empty());
  if (has_signs && !file.shows_comma && layout_.dialect.delimiter == spec_.delimiter) return '.';
  throw error_in_cell(column, clues.unclear, tables::describe_unclear_number(clues.unclear), "ambiguous-seed")
      .hint(
          R"(give the seed `meta: {lauter: {decimal_separator: "."}}`, or "," if points stand between thousands)");
}

bool SeedFile::has_day_first(std::size_t column, const tables::DayOrderClues& file) const {
  const tables::DayOrderClues& clues = columns_[column].day_order();
  if (spec_.is_day_first) return *spec_.is_day_first;
  if (!clues.day_first.empty() && !clues.month_first.empty()) {
    throw error_in_cell(
        column, clues.month_first,
        fmt::format("'{}' has its month first, but '{}' its day", clues.month_first, clues.day_first),
        "invalid-seed")
        .hint("write them as 2024-01-31");
  }
  if (const auto order = clues.is_day_first().or_else([&] { return file.is_day_first(); })) return *order;
  if (clues.unclear.empty()) return false;
  throw error_in_cell(column, clues.unclear,
                      fmt::format("'{}' may have its day or its month first", clues.unclear),
                      "ambiguous-seed")
      .hint("write dates as 2024-01-31, or give the seed `meta: {lauter: {day_first: true}}`, or `false`");
}

/// A cell that would be stored as an earlier one is, although it means something else.
std::optional<std::string> SeedFile::find_blurred_cell(std::size_t column) const {
  StringMap<std::string> meanings;
  for (tables::CsvReader reader = after_header(); next_row(reader);) {
    const std::string_view cell = reader.fields()[column];
    auto [stored, meant] = columns_[column].stored_and_meant(cell);
    if (meanings.try_emplace(std::move(stored), meant).first->second != meant) return std::string(cell);
  }
  return std::nullopt;
}

/// Points at the first row that has `cell` in that column.
Error SeedFile::error_in_cell(std::size_t column, std::string_view cell, std::string_view problem,
                              std::string_view code) const {
  tables::CsvReader reader = after_header();
  while (next_row(reader)) {
    if (trim(reader.fields()[column]) == cell) break;
  }
  return error_at(reader.row_text(), fmt::format("in the column '{}', {}", names_[column], problem), code);
}

}  // namespace lauter::context
