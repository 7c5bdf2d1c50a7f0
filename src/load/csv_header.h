#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/sources.h"

namespace lauter::load {

/// How a CSV file begins. The reader's own guess is not used, since it skips lines that do not suit it.
struct CsvHeader {
  /// Empty for a file that holds nothing.
  std::vector<std::string> names;
  /// The lines before the first row.
  std::int64_t lines = 0;
  std::string comment;
  /// A dict of all options for the reader, but its columns.
  Value options;
  /// Whether those say no more than a delimiter and a quote, of one byte each, and if there is a header.
  bool is_usual = false;
};

/// `path` has the file as plain text. Throws "invalid-header" for a header that is in doubt.
CsvHeader read_csv_header(const InputFile& file, const std::string& path, FileFormat format);

}  // namespace lauter::load
