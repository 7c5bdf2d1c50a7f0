#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tables/csv_reader.h"

namespace lauter::tables {

/// What the user's settings say of a CSV file.
struct CsvSettings {
  CsvDialect dialect = {};
  /// If false, the dialect's delimiter gives way to one that suits the file better.
  bool is_delimiter_fixed = false;
  /// Lines to pass over before looking for the header.
  std::int64_t skipped_lines = 0;
  /// What starts a line that is no row; empty if nothing does.
  std::string comment = {};
  /// If false, the first row is never taken for a title.
  bool may_have_title = true;
};

/// How a CSV file was saved.
struct CsvLayout {
  CsvDialect dialect;
  /// The offset of the row with the column names. The text's size if it has no row.
  std::size_t header_begin = 0;
  /// Whether rows above that one were taken for a title.
  bool has_title = false;
  /// Whether that row looks like a title itself, though none below it is clearly the header.
  bool is_in_doubt = false;
};

/// Finds the delimiter and the header in the first rows of `text`, which has no byte order mark.
CsvLayout find_csv_layout(std::string_view text, const CsvSettings& settings);

/// Whether a cell is a number, a date, a time or a boolean in any common spelling, as a column's name is not.
bool looks_like_value(std::string_view cell);

}  // namespace lauter::tables
