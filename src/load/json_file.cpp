#include <fmt/format.h>

#include <algorithm>

#include "base/decoding.h"
#include "base/parallel.h"
#include "load/file_start.h"
#include "load/json_part.h"
#include "load/section.h"
#include "load/sources.h"
#include "tables/csv_reader.h"
#include "tables/stretches.h"

namespace lauter::load {
namespace {

/// JSON Lines under the name of JSON give themselves away by a whole object on the first line.
bool starts_with_record(std::string_view start) {
  const std::string_view line = start.substr(0, start.find('\n'));
  return line.starts_with('{') && is_json(line);
}

/// Throws for a file that would otherwise be one bad row after another.
void check_json_start(const InputFile& file, std::string_view start, bool must_have_lines) {
  if (start.substr(0, 4).contains('\0')) {
    throw Error("invalid-encoding",
                fmt::format("{} is not UTF-8: it has NUL bytes, as UTF-16 text does", file.name))
        .hint("set `encoding`, such as utf-16le; nothing was loaded");
  }
  if (must_have_lines && start.starts_with('[')) {
    throw Error("invalid-json",
                fmt::format("{} holds a JSON array, and not an object on each line", file.name))
        .hint("set `format: json`, or end its name in .json; nothing was loaded");
  }
}

std::int64_t line_at(const std::string& path, std::uint64_t offset) {
  std::int64_t line = 1;
  const auto follow = [&](std::string_view piece) {
    for (std::size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n', end + 1))
      ++line;
  };
  read_pieces(path, follow, 0, offset);
  return line;
}

}  // namespace

Parts read_json_file(Workspace& work, const InputFile& file, FileFormat format,
                     const std::optional<JsonPath>& records) {
  using enum tables::JsonSplitter::Layout;
  Section options(file.options, "load.from.options", {});
  for (const std::string_view key :
       {"maximum_object_size", "maximum_depth", "maximum_sample_files", "columns"})
    options.get(key);
  options.finish();
  check_byte_order_mark(file);
  const std::string head = first_piece(file.path, file.encoding);
  const std::string_view start = trim(tables::without_utf8_mark(head));
  check_json_start(file, start, !records && format == FileFormat::JsonLines);
  const bool has_lines = !records && (format == FileFormat::JsonLines ||
                                      (format == FileFormat::Json && starts_with_record(start)));
  const bool can_be_cut = has_lines && file.encoding.empty();
  const std::vector<tables::Stretch> stretches =
      can_be_cut ? tables::stretches_of(file.path) : std::vector<tables::Stretch>(1);
  Parts parts;
  while (parts.size() < stretches.size()) parts.push_back(std::make_unique<JsonPart>(work, file.name));

  parallel_for(parts.size(), [&](std::size_t nth) {
    auto& part = static_cast<JsonPart&>(*parts[nth]);
    part.spelling = file.spelling;
    for (const auto& [name, text] : file.constants) part.add_constant(name, text);
    const auto produce = [&](const PieceSink& sink) {
      if (parts.size() == 1) return read_decoded(file.path, file.encoding, sink);
      read_pieces(file.path, sink, stretches[nth].begin, stretches[nth].end);
    };
    if (records) {
      std::string document;
      produce([&](std::string_view piece) { document += piece; });
      part.add_document(document, *records);
    } else {
      part.add_stream(has_lines ? Lines : Values, produce, line_at(file.path, stretches[nth].begin));
    }
    part.finish();
  });
  return parts;
}

}  // namespace lauter::load
