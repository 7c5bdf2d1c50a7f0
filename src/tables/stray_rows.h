#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tables/csv_reader.h"

// Rows below the header that hold no data.

namespace lauter::tables {

struct SecondHeader {
  /// The row, as a view into the text.
  std::string_view row_text;
  /// A column in which it has a word above nothing but values.
  std::size_t column = 0;
  /// False if it may well be data, as when a column of codes starts with `all`.
  bool is_certain = false;
};

/// Looks for more names, or units, in the row after the header with which `text` starts. Columns that the
/// user has given a type, by name, are no evidence.
std::optional<SecondHeader> find_second_header(std::string_view text, const CsvDialect& dialect,
                                               const std::function<bool(std::string_view name)>& has_type);

/// Why a row is the start of another file that was joined to this one, as a clause; empty if it is not.
std::string_view sign_of_joined_file(std::span<const std::string_view> row,
                                     std::span<const std::string> header);

/// Whether the row's first filled cell is a word such as `Total`, and all its other filled cells are values.
bool looks_like_totals(std::span<const std::string_view> row);

}  // namespace lauter::tables
