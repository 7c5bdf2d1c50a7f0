#include "load/csv_totals.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "tables/stray_rows.h"

namespace lauter::load {
namespace {

/// The offset of the file's last row if it looks like totals, and is not its only one.
std::optional<std::uint64_t> find_totals(const std::string& path, const CsvHeader& header) {
  constexpr std::uint64_t tail_bytes = 1 << 16;
  const std::uint64_t size = file_size(path).value_or(0);
  const std::uint64_t begin = std::max(header.rows_begin, size - std::min(size, tail_bytes));
  std::string tail;
  read_pieces(path, [&](std::string_view piece) { tail += piece; }, begin);
  // The tail may start inside quotes, so only its last line that holds anything is split.
  const std::size_t end = tail.find_last_not_of(" \t\r\n" + header.dialect.delimiter);
  const std::size_t line_break = tail.find_last_of("\r\n", end);
  if (end == std::string::npos || line_break == std::string::npos) return std::nullopt;
  tables::CsvReader last(std::string_view(tail).substr(line_break + 1), header.dialect);
  last.next();
  return tables::looks_like_totals(last.fields()) ? std::optional(begin + line_break + 1) : std::nullopt;
}

}  // namespace

std::string without_totals(Workspace& work, const InputFile& file, const CsvHeader& header,
                           std::string path) {
  const auto offset = header.totals == Totals::Keep ? std::nullopt : find_totals(path, header);
  if (!offset) return path;
  if (header.totals == Totals::Stop) {
    throw Error("row-of-totals", fmt::format("the last row of {} looks like a row of totals", file.name))
        .at(work.settings.places.of("from.options"))
        .hint(
            "set `totals: skip` among the options, or `totals: keep` to load it as data; nothing was loaded");
  }
  std::string shorter = work.scratch.new_file();
  FileWriter copy(shorter);
  read_pieces(path, [&](std::string_view piece) { copy.write(piece); }, 0, *offset);
  copy.close();
  return shorter;
}

}  // namespace lauter::load
