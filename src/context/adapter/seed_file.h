#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "context/adapter/seed_column.h"
#include "project/node.h"
#include "tables/csv_layout.h"

namespace lauter::context {

struct SeedSpec {
  std::string path;
  /// What diagnostics call the file.
  std::string shown_path;
  std::string delimiter = ",";
  /// The `column_types` config: a dict whose keys are the columns not to infer a type for.
  Value column_types = {};
  /// From `meta.lauter`, for a file that does not show them.
  std::optional<char> decimal_mark = {};
  std::optional<bool> is_day_first = {};

  static SeedSpec of(const project::Node& seed, std::string path, std::string shown_path);
};

/// Whether the warehouse gets a seed's own text, where it can, or always the cells as dbt reads them.
enum class SeedCells : std::uint8_t { AsWritten, AsRead };

/// A seed's text, checked in one pass that keeps none of its cells. Immutable.
class SeedFile {
 public:
  /// Throws an "invalid-seed", "ambiguous-seed" or "invalid-encoding" Error that points into the file.
  explicit SeedFile(SeedSpec spec);

  const SeedSpec& spec() const { return spec_; }
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<SeedColumn>& columns() const { return columns_; }
  std::size_t row_count() const { return row_count_; }
  const tables::CsvLayout& layout() const { return layout_; }
  /// What stands above the header, without white space around it.
  std::string_view title() const;

  /// Some of the file's rows.
  struct OddRows {
    std::size_t count = 0;
    std::size_t first_offset = 0;
  };
  /// Rows that have delimiters but no values, or the blank lines of a file with one column.
  const OddRows& empty_rows() const { return empty_rows_; }
  /// A spreadsheet leaves empty rows behind; but where the first column is ever null, they may be meant.
  bool skips_empty_rows() const { return skips_empty_rows_; }
  /// Rows with fewer values than the header has names. The rest of their cells are null.
  const OddRows& short_rows() const { return short_rows_; }
  /// A first row that could be more of the header, and a last one that could be totals. Both are loaded.
  const OddRows& header_like_rows() const { return header_like_rows_; }
  const OddRows& total_rows() const { return total_rows_; }
  /// The line at `offset`. Each call keeps a copy of the text up to there.
  Span line_at(std::size_t offset) const;

  /// Whether the file is fit for Connection::load_csv() as it is.
  bool is_loadable() const { return is_loadable_; }
  /// Whether it writes a blank as `''` and quotes nothing else. dbt's adapters each read that in their own
  /// way.
  bool has_single_quoted_blanks() const { return has_single_quoted_blanks_; }
  /// The rows between commas, in a form that is fit for Connection::load_csv().
  std::string cleaned_text(SeedCells cells) const;
  Table::Rows read_rows() const;

 private:
  tables::CsvReader after_header() const;
  bool next_row(tables::CsvReader& reader) const;
  void read_header(const tables::CsvReader& reader);
  void look_for_second_header();
  void scan_rows(tables::CsvReader& reader);
  void count_in(OddRows& rows, std::string_view row_text) const;
  void settle_columns();
  char decimal_mark_of(std::size_t column, const tables::MarkClues& file) const;
  bool has_day_first(std::size_t column, const tables::DayOrderClues& file) const;
  std::optional<std::string> find_blurred_cell(std::size_t column) const;
  Error ragged_row(const tables::CsvReader& reader, std::string_view header) const;
  Error error_at(std::string_view place, std::string message, std::string_view code = "invalid-seed") const;
  Error error_in_cell(std::size_t column, std::string_view cell, std::string_view problem,
                      std::string_view code) const;

  SeedSpec spec_;
  std::string text_;
  tables::CsvLayout layout_;
  OddRows empty_rows_;
  OddRows short_rows_;
  OddRows header_like_rows_;
  OddRows total_rows_;
  std::vector<std::string> names_;
  std::vector<SeedColumn> columns_;
  std::size_t row_count_ = 0;
  bool skips_empty_rows_ = false;
  bool is_loadable_ = true;
  bool has_single_quoted_blanks_ = false;
};

}  // namespace lauter::context
