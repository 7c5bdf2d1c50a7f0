#include "warehouse/row_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "warehouse/scratch.h"

namespace lauter::warehouse {

void RowFile::add(TextRow row) {
  std::size_t most_bytes = 1;
  for (const std::string_view cell : row) most_bytes += 2 * cell.size() + 3;
  char* const start = output_.reserve(most_bytes);
  char* out = start;
  for (const std::string_view cell : row) {
    // The reader would take a byte order mark off the first cell.
    bool is_plain = !cell.empty() && cell.front() != '\xEF';
    char* plain = out;
    for (const char letter : cell) {
      is_plain &= static_cast<unsigned char>(letter) > '"' && letter != ',';
      *plain++ = letter;
    }
    if (is_plain || is_null(cell)) {
      out = plain;
    } else {
      *out++ = '"';
      for (const char letter : cell) {
        has_line_breaks_ |= letter == '\n' || letter == '\r';
        if (letter == '"') *out++ = '"';
        *out++ = letter;
      }
      *out++ = '"';
    }
    *out++ = ',';
  }
  if (!row.empty()) --out;
  *out++ = '\n';
  const auto bytes = static_cast<std::size_t>(out - start);
  output_.advance(bytes);
  longest_row_bytes_ = std::max(longest_row_bytes_, bytes);
  fewest_cells_ = std::min(fewest_cells_, row.size());
  ++rows_;
}

std::string RowFile::finish(std::size_t width) {
  constexpr std::size_t usual_line_bytes = 500'000;
  output_.close();
  const std::size_t line_bytes = std::max(usual_line_bytes, longest_row_bytes_ + 16);
  // Threads start in the middle of the file, where a quoted line break could pass for the end of a row.
  return fmt::format(
      R"(read_csv({}, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', )"
      R"(new_line = '\n', allow_quoted_nulls = false, hive_partitioning = false, null_padding = {}, )"
      "parallel = {}, max_line_size = {}, buffer_size = {}, {})",
      string_literal(literal_pattern(path_)), fewest_cells_ < width, !has_line_breaks_, line_bytes,
      csv_buffer_bytes(file_size(path_).value_or(0), rows_, line_bytes), text_columns_argument(width));
}

std::uint64_t csv_buffer_bytes(std::uint64_t file_bytes, std::int64_t rows, std::uint64_t max_line_bytes) {
  constexpr std::uint64_t usual_bytes = 8'000'000;
  constexpr std::uint64_t group_rows = 122'880;
  std::uint64_t bytes = std::max(usual_bytes, 4 * max_line_bytes);
  if (std::cmp_greater_equal(rows, group_rows)) {
    const std::uint64_t group_bytes = file_bytes * group_rows / static_cast<std::uint64_t>(rows);
    if (group_bytes <= usual_bytes) bytes = std::max(bytes, group_bytes * 15 / 4);
  }
  return (bytes + 15) / 16 * 16;
}

std::string text_columns_argument(std::size_t width) {
  return fmt::format("columns = {{{}: 'varchar'}}",
                     replace_all(numbered_columns(width), ",", ": 'varchar',"));
}

}  // namespace lauter::warehouse
