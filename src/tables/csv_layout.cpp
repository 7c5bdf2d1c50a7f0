#include "tables/csv_layout.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/text.h"
#include "tables/number_marks.h"

namespace lauter::tables {
namespace {

constexpr std::size_t rows_looked_at = 40;

struct RowShape {
  std::size_t begin = 0;
  std::size_t filled = 0;
  /// For each cell, whether it looks_like_value().
  std::vector<bool> is_value = {};
  std::size_t years = 0;
  bool starts_empty = false;
  /// Whether a delimiter is followed by a space, as a comma is in prose.
  bool reads_as_prose = false;
  bool has_several_words = false;
  bool follows_gap = false;

  std::size_t width() const { return is_value.size(); }
  std::size_t values() const { return static_cast<std::size_t>(std::ranges::count(is_value, true)); }
};

using RowShapes = std::span<const RowShape>;

bool is_year(std::string_view cell) {
  return cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20")) &&
         std::ranges::all_of(cell, is_ascii_digit);
}

/// The first rows from `begin` on that hold anything.
std::vector<RowShape> first_rows(std::string_view text, std::size_t begin, const CsvDialect& dialect,
                                 std::string_view comment) {
  std::vector<RowShape> rows;
  bool follows_gap = false;
  for (CsvReader reader(text.substr(begin), dialect); rows.size() < rows_looked_at && reader.next();) {
    if (!comment.empty() && trim(reader.row_text()).starts_with(comment)) continue;
    RowShape row{.begin = static_cast<std::size_t>(reader.row_text().data() - text.data()),
                 .starts_empty = trim(reader.fields()[0]).empty()};
    for (const std::string_view cell : reader.fields()) {
      row.is_value.push_back(looks_like_value(cell));
      if (trim(cell).empty()) continue;
      row.reads_as_prose |= row.filled++ > 0 && cell.starts_with(' ');
      row.has_several_words |= trim(cell).contains(' ');
      row.years += is_year(cell) ? 1 : 0;
    }
    row.follows_gap = std::exchange(follows_gap, row.filled == 0);
    if (row.filled > 0) rows.push_back(std::move(row));
  }
  return rows;
}

std::size_t count_uneven(const RowShape& header, RowShapes below) {
  return static_cast<std::size_t>(
      std::ranges::count_if(below, [&](const RowShape& row) { return row.width() != header.width(); }));
}

/// One name may be missing, as above a column of row numbers. Years are names if the next row has none.
bool could_be_header(const RowShape& row, RowShapes below) {
  const bool has_years_as_names = row.years > 1 && !below.empty() && below[0].years == 0;
  return row.filled + 1 >= row.width() && row.values() == (has_years_as_names ? row.years : 0) &&
         (!row.reads_as_prose || (!below.empty() && below[0].reads_as_prose)) &&
         2 * count_uneven(row, below) <= below.size();
}

/// Whether some column has values in most rows.
bool has_column_of_values(const RowShape& header, RowShapes below) {
  for (std::size_t at = 0; at < header.width(); ++at) {
    const auto has_value = [&](const RowShape& row) { return at < row.width() && row.is_value[at]; };
    if (2 * static_cast<std::size_t>(std::ranges::count_if(below, has_value)) > below.size()) return true;
  }
  return false;
}

/// Whether the first row has a single cell, where one soon after it has more.
bool starts_like_title(RowShapes rows) {
  constexpr std::size_t near_rows = 6;
  if (rows[0].filled > 1 || (rows[0].width() == 2 && rows[0].starts_empty)) return false;
  return std::ranges::any_of(rows.first(std::min(near_rows, rows.size())),
                             [](const RowShape& row) { return row.filled > 1; });
}

/// The position of a row that is as wide as the first, and yet seems to be the header: it follows a gap, and
/// has a name above a column of nothing but values, of which the rows before it have none. Else 0.
std::size_t header_after_gap(RowShapes rows) {
  const auto* row =
      std::ranges::find(rows.data() + 1, rows.data() + rows.size(), true, &RowShape::follows_gap);
  const auto at = static_cast<std::size_t>(row - rows.data());
  if (at + 1 >= rows.size() || row->width() != rows[0].width() || row->filled < row->width() ||
      row->values() > 0)
    return 0;
  for (std::size_t column = 0; column < row->width(); ++column) {
    const auto has_value = [&](const RowShape& one) { return column < one.width() && one.is_value[column]; };
    if (std::ranges::all_of(rows.subspan(at + 1), has_value) &&
        std::ranges::none_of(rows.subspan(1, at - 1), has_value))
      return at;
  }
  return 0;
}

/// A title mostly has fewer cells than the header below it. A header can also have fewer than its first row
/// of data, so something more must tell them apart: a gap, values below the names, or a table that is much
/// wider.
std::size_t header_position(RowShapes rows, bool is_expected_delimiter) {
  if (rows[0].width() == 2 && rows[0].starts_empty) return 0;
  std::size_t most_filled = rows[0].filled;
  for (std::size_t at = 1; at < rows.size(); ++at) {
    const RowShape& row = rows[at];
    const RowShapes below = rows.subspan(at + 1);
    if (row.filled <= most_filled) continue;
    const std::size_t above = std::exchange(most_filled, row.filled);
    if (!could_be_header(row, below)) continue;
    const bool is_padded = rows[0].width() == row.width();
    const bool is_much_wider =
        above == 1 && row.filled > 2 && !below.empty() && (is_padded || is_expected_delimiter);
    const bool is_set_apart =
        row.follows_gap && !rows[0].starts_empty && (is_expected_delimiter || !below.empty());
    if (is_set_apart || is_much_wider || (row.filled >= 2 * above && has_column_of_values(row, below))) {
      return at;
    }
  }
  const std::size_t at = header_after_gap(rows);
  const bool is_heading = rows[0].width() == 1 && rows[0].has_several_words && !rows[at].has_several_words;
  return is_heading || rows[0].values() > rows[0].years ? at : 0;
}

/// How a file reads with one delimiter.
struct Trial {
  CsvLayout layout;
  /// The header's; 0 if the delimiter does not make a table.
  std::size_t width = 0;
  /// The rows that have another width than the header.
  std::size_t uneven = 0;
  bool has_prose_only_in_header = false;
};

Trial try_delimiter(std::string_view text, std::size_t begin, const CsvSettings& settings,
                    std::string_view delimiter) {
  Trial trial{.layout = {{std::string(delimiter), settings.dialect.quote}, text.size()}};
  const std::vector<RowShape> rows = first_rows(text, begin, trial.layout.dialect, settings.comment);
  if (rows.empty()) return trial;
  const bool is_expected = delimiter == settings.dialect.delimiter;
  const std::size_t at = settings.may_have_title ? header_position(rows, is_expected) : 0;
  const RowShapes below = RowShapes(rows).subspan(at + 1);
  trial.layout.header_begin = rows[at].begin;
  trial.layout.has_title = at > 0;
  trial.layout.is_in_doubt =
      settings.may_have_title && at == 0 && (starts_like_title(rows) || header_after_gap(rows) > 0);
  const bool splits_rows =
      below.empty() || std::ranges::any_of(below, [](const RowShape& row) { return row.width() > 1; });
  if (rows[at].width() > 1 && (is_expected || splits_rows)) trial.width = rows[at].width();
  trial.uneven = count_uneven(rows[at], below);
  trial.has_prose_only_in_header = rows[at].reads_as_prose && !below.empty() && !below[0].reads_as_prose;
  return trial;
}

/// Decimal commas can split a file as evenly as its true delimiter does. Names seldom hold a semicolon or a
/// tab, so those win where they make more columns.
bool suits_better(const Trial& rival, const Trial& best) {
  if (rival.width == 0 || best.width == 0) return rival.width > 0;
  if (rival.uneven != best.uneven) return rival.uneven < best.uneven;
  if (rival.layout.header_begin != best.layout.header_begin)
    return rival.layout.header_begin < best.layout.header_begin;
  return best.layout.dialect.delimiter == "," &&
         (best.has_prose_only_in_header ||
          (rival.width > best.width && rival.layout.dialect.delimiter != "|"));
}

/// The offset of the line after the one at `offset`.
std::size_t next_line(std::string_view text, std::size_t offset) {
  const std::size_t end = text.find_first_of("\r\n", offset);
  return end == std::string_view::npos ? text.size() : end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

}  // namespace

bool looks_like_value(std::string_view cell) {
  cell = trim(cell);
  if (equals_ignoring_case(cell, "true") || equals_ignoring_case(cell, "false")) return true;
  if (cell.find_first_of("0123456789") == std::string_view::npos) return false;
  if (is_number_with_trimmings(cell)) return true;
  const std::string figure = split_unit(cell).figure;
  const std::size_t first = figure.find_first_not_of("+-.");
  return first != std::string::npos && is_ascii_digit(figure[first]) &&
         figure.find_first_not_of("0123456789+-.,/: TZeE") == std::string::npos;
}

CsvLayout find_csv_layout(std::string_view text, const CsvSettings& given) {
  CsvSettings settings = given;
  // A first line of `sep=;` tells spreadsheets the delimiter.
  if (text.starts_with("sep=") && text.size() > 4 && trim(text.substr(5, 1)).empty()) {
    settings.dialect.delimiter = text.substr(4, 1);
    settings.is_delimiter_fixed = true;
    settings.skipped_lines = std::max<std::int64_t>(settings.skipped_lines, 1);
  }
  std::size_t begin = 0;
  for (std::int64_t line = 0; line < settings.skipped_lines && begin < text.size(); ++line)
    begin = next_line(text, begin);

  Trial best = try_delimiter(text, begin, settings, settings.dialect.delimiter);
  if (settings.is_delimiter_fixed) return best.layout;
  for (const std::string_view delimiter : {",", ";", "\t", "|"}) {
    if (delimiter == settings.dialect.delimiter) continue;
    Trial rival = try_delimiter(text, begin, settings, delimiter);
    if (best.width == 0) best.layout.is_in_doubt |= rival.layout.is_in_doubt;
    if (suits_better(rival, best)) best = std::move(rival);
  }
  return best.layout;
}

}  // namespace lauter::tables
