#pragma once

#include <cstdint>
#include <fstream>
#include <map>
#include <string>

#include "load/csv_header.h"

namespace lauter::load {

/// The text of each row that the reader refused, by its first line.
using RejectedLines = std::map<std::int64_t, std::string>;

/// Follows the rows of a file through its lines, since the reader counts only rows.
class LineFinder {
 public:
  /// `header` and `rejected` must outlive it.
  LineFinder(const std::string& path, const CsvHeader& header, const RejectedLines& rejected);

  /// The line on which the next row starts; 0 at the end of the file.
  std::int64_t next(TextRow cells);
  /// The line that was read last.
  const std::string& text() const { return text_; }

 private:
  bool skip(std::int64_t lines);

  std::ifstream file_;
  const CsvHeader& header_;
  const RejectedLines& rejected_;
  char end_;
  std::string text_;
  std::int64_t line_ = 0;
};

/// Copies the file to `copy`, which it returns, with LF for each CRLF outside quotes.
std::string with_even_lines(const std::string& path, const CsvHeader& header, std::string copy);

/// Copies the file to `copy`, which it returns, with the header's `plain_title`.
std::string with_plain_title(const std::string& path, const CsvHeader& header, std::string copy);

/// How many lines follow the header, not counting those that are empty.
std::int64_t count_filled_lines(const std::string& path, const CsvHeader& header);

}  // namespace lauter::load
