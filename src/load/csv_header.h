#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/sources.h"
#include "tables/csv_reader.h"

namespace lauter::load {

/// What becomes of a last row that looks like totals.
enum class Totals : std::uint8_t { Stop, Skip, Keep };

/// How a CSV file begins. The reader's own guess is not used, since it skips lines that do not suit it.
struct CsvHeader {
  /// Empty for a file that holds nothing.
  std::vector<std::string> names;
  /// The header's fields as they are written; empty if the file has no header.
  std::vector<std::string> written;
  tables::CsvDialect dialect;
  /// The offset of the header, or of the first row if there is no header.
  std::uint64_t begin = 0;
  /// Lines to put in the place of all before that, if the reader would miscount the file's own; else empty.
  /// It skips rows and not lines, and takes the first line's ending for that of all.
  std::string plain_title;
  /// The offset of the first row.
  std::uint64_t rows_begin = 0;
  /// The lines before the first row.
  std::int64_t lines = 0;
  std::string comment;
  Totals totals = Totals::Stop;
  /// A dict of all options for the reader, but its columns.
  Value options;
  /// Whether those say no more than a delimiter and a quote, of one byte each, and where the rows begin.
  bool is_usual = false;
};

/// Whether the load gives the column of this name a type; with `kind`, one of that kind.
bool is_declared(const Settings& settings, std::string_view name, std::optional<DataType::Kind> kind = {});

/// `path` has the file as plain text. Throws "invalid-header" for a header that is in doubt.
CsvHeader read_csv_header(const Workspace& work, const InputFile& file, const std::string& path,
                          FileFormat format);

}  // namespace lauter::load
