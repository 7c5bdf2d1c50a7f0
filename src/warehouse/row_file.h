#pragma once

#include <cstdint>
#include <string>

#include "base/file_streams.h"
#include "warehouse/bulk.h"

namespace lauter::warehouse {

/// Rows of text on their way through a file to the scratch database. Not thread-safe.
class RowFile {
 public:
  explicit RowFile(std::string path) : path_(std::move(path)), output_(path_) {}

  /// Rows may differ in length; what a row lacks is NULL.
  void add(TextRow row);
  /// Ends the file. Returns what reads it in a `from` clause of the scratch database, as `width` columns of
  /// text with the names of numbered_columns().
  std::string finish(std::size_t width);

  const std::string& path() const { return path_; }
  std::int64_t rows() const { return rows_; }

 private:
  std::string path_;
  FileWriter output_;
  std::int64_t rows_ = 0;
  std::size_t fewest_cells_ = SIZE_MAX;
  std::size_t longest_row_bytes_ = 0;
  bool has_line_breaks_ = false;
};

/// The `buffer_size` for the scratch database's `read_csv` that suits a file of that size. Each buffer is
/// stored on its own. If it fills between one and three row groups, the next checkpoint writes all of them
/// again. With a `max_line_size`, a thread takes four sixteenths of a buffer, or that size if it is more.
/// Nothing may be left over, since the reader misreads a row that spans the whole of a thread's share.
std::uint64_t csv_buffer_bytes(std::uint64_t file_bytes, std::int64_t rows, std::uint64_t max_line_bytes = 0);

/// The argument of the scratch database's `read_csv` for that many numbered columns of text.
std::string text_columns_argument(std::size_t width);

}  // namespace lauter::warehouse
