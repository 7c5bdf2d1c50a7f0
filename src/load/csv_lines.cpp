#include "load/csv_lines.h"

#include <algorithm>

#include "base/text.h"

namespace lauter::load {
namespace {

char line_ending(const std::string& path) {
  return read_file_start(path, 1 << 20).contains('\n') ? '\n' : '\r';
}

}  // namespace

LineFinder::LineFinder(const std::string& path, const CsvHeader& header, const RejectedLines& rejected)
    : file_(path, std::ios::binary), header_(header), rejected_(rejected), end_(line_ending(path)) {
  skip(header.lines);
}

std::int64_t LineFinder::next(TextRow cells) {
  while (skip(1)) {
    const bool is_blank = (text_.empty() || text_ == "\r") && (header_.names.size() > 1 || cells.empty());
    const bool is_comment = !header_.comment.empty() && trim(text_).starts_with(header_.comment);
    if (const auto rejected = rejected_.find(line_); rejected != rejected_.end()) {
      skip(std::ranges::count(rejected->second, end_));
    } else if (!is_blank && !is_comment) {
      const std::int64_t first = line_;
      for (const std::string_view cell : cells) skip(std::ranges::count(cell, end_));
      return first;
    }
  }
  return 0;
}

bool LineFinder::skip(std::int64_t lines) {
  for (; lines > 0; --lines, ++line_) std::getline(file_, text_, end_);
  return !file_.fail();
}

std::string with_even_lines(const std::string& path, const CsvHeader& header, std::string copy) {
  FileWriter output(copy);
  std::string waiting;
  // Until the file ends, the last row may be cut short, so it waits for more.
  const auto write_rows = [&](bool is_at_end) {
    std::string_view rest = waiting;
    for (tables::CsvReader reader(waiting, header.dialect);
         reader.next() && (is_at_end || !reader.rest().empty());) {
      const std::string_view line_end(reader.row_text().end(), reader.rest().begin());
      output.write(reader.row_text());
      output.write(line_end == "\r\n" ? "\n" : line_end);
      rest = reader.rest();
    }
    waiting.erase(0, waiting.size() - rest.size());
  };
  std::size_t held = 0;
  read_pieces(path, [&](std::string_view piece) {
    waiting += piece;
    if (waiting.size() < 2 * held) return;
    write_rows(false);
    held = waiting.size();
  });
  write_rows(true);
  output.close();
  return copy;
}

std::string with_plain_title(const std::string& path, const CsvHeader& header, std::string copy) {
  FileWriter output(copy);
  output.write(header.plain_title);
  read_pieces(path, [&](std::string_view piece) { output.write(piece); }, header.begin);
  output.close();
  return copy;
}

std::int64_t count_filled_lines(const std::string& path, const CsvHeader& header) {
  const char ending = line_ending(path);
  std::int64_t line = 1;
  std::int64_t filled = 0;
  bool is_filled = false;
  read_pieces(path, [&](std::string_view piece) {
    while (!piece.empty()) {
      if (!is_filled && piece.front() != '\r' && piece.front() != '\n') {
        is_filled = true;
        filled += line > header.lines ? 1 : 0;
      }
      const std::size_t end = piece.find(ending);
      if (end == std::string_view::npos) return;
      piece.remove_prefix(end + 1);
      is_filled = false;
      ++line;
    }
  });
  return filled;
}

}  // namespace lauter::load
