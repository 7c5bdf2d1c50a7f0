#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/sources.h"
#include "tables/csv_reader.h"

namespace lauter::load {

/// How a CSV file begins. The reader's own guess is not used, since it skips lines that do not suit it.
struct CsvHeader {
  /// Empty for a file that holds nothing.
  std::vector<std::string> names;
  /// The header's fields as they are written; empty if the file has no header.
  std::vector<std::string> written;
  tables::CsvDialect dialect;
  /// The offset of the first row.
  std::uint64_t rows_begin = 0;
  /// The lines before the first row.
  std::int64_t lines = 0;
  std::string comment;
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
