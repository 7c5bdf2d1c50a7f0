#include "load/csv_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/file_streams.h"
#include "base/text.h"
#include "load/section.h"
#include "tables/csv_layout.h"
#include "tables/stray_rows.h"

namespace lauter::load {
namespace {

std::string snake_case(std::string_view name) {
  std::string words;
  for (const char letter : to_lower(name)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 128 || std::isalnum(byte) != 0 || letter == '_') {
      words += letter;
    } else if (letter == ' ' && !words.ends_with('_')) {
      words += '_';
    }
  }
  return words;
}

std::int64_t count_lines(std::string_view text) {
  return std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

Error invalid_header(const InputFile& file, std::int64_t line, std::string_view problem) {
  return {"invalid-header", fmt::format("{}:{}: {}", file.name, line, problem)};
}

tables::CsvSettings csv_settings(Section& options, FileFormat format) {
  const std::string quote = options.has("quote") ? options.text("quote") : "\"";
  const std::string delimiter = replace_all(options.text("delim|delimiter|sep|separator"), "\\t", "\t");
  return {.dialect = {!delimiter.empty()          ? delimiter
                      : format == FileFormat::Tsv ? "\t"
                                                  : ",",
                      quote.empty() ? std::nullopt : std::optional(quote.front())},
          .is_delimiter_fixed = !delimiter.empty(),
          .skipped_lines = options.count("skip|skip_rows").value_or(0),
          .comment = options.text("comment")};
}

/// As many lines as `title` has, if it holds a quote or its lines end otherwise than `header_line`.
std::string plain_title(std::string_view title, std::string_view header_line,
                        const tables::CsvDialect& dialect) {
  const std::string_view ending = header_line.substr(header_line.find_last_not_of("\r\n") + 1);
  const std::string rest = ending.empty() ? "" : replace_all(title, ending, "");
  std::string lines;
  if (rest.find_first_of({'\r', '\n', dialect.quote.value_or('\n')}) == std::string::npos) return lines;
  for (std::int64_t line = count_lines(title); line > 0; --line) lines.append("title").append(ending);
  return lines;
}

/// `text` starts with the header, below `skipped` lines.
void check_second_header(const Workspace& work, const InputFile& file, std::string_view text,
                         const CsvHeader& header, std::int64_t skipped) {
  const auto found = tables::find_second_header(
      text, header.dialect, [&](std::string_view name) { return is_declared(work.settings, name); });
  if (!found) return;
  const std::int64_t line = skipped + 1 + count_lines({text.data(), found->row_text.data()});
  const std::string problem =
      fmt::format("this looks like a second header row, since the column '{}' has no other words",
                  header.names[found->column]);
  const std::string way_out = fmt::format(
      "set `skip: {}` to take it as the header, with `names` to rename its columns; if it is data, declare "
      "them as text",
      line - 1);
  if (found->is_certain) throw invalid_header(file, line, problem).hint(way_out);
  work.warn(fmt::format("{}:{} is loaded as data, but {}: {}", file.name, line, problem, way_out));
}

}  // namespace

bool is_declared(const Settings& settings, std::string_view name, std::optional<DataType::Kind> kind) {
  return std::ranges::any_of(settings.declared, [&](const TypedColumn& column) {
    return equals_ignoring_case(column.name, name) && column.type.kind == kind.value_or(column.type.kind);
  });
}

CsvHeader read_csv_header(const Workspace& work, const InputFile& file, const std::string& path,
                          FileFormat format) {
  constexpr std::size_t head_bytes = 1 << 20;
  const std::string head = read_file_start(path, head_bytes);
  const std::string_view text = tables::without_utf8_mark(head);
  Section options(file.options, "load.from.options", {});
  const bool has_header = options.get("header").value_or(true).truthy();
  const std::vector<std::string> given_names = options.texts("names|column_names|columns");
  tables::CsvSettings settings = csv_settings(options, format);
  settings.may_have_title = has_header;
  const tables::CsvLayout layout = tables::find_csv_layout(text, settings);

  CsvHeader header{.dialect = layout.dialect, .comment = settings.comment};
  header.totals = static_cast<Totals>(options.choice("totals", {"stop", "skip", "keep"}).value_or(0));
  tables::CsvReader reader(text.substr(layout.header_begin), layout.dialect);
  const std::int64_t skipped = count_lines(text.substr(0, layout.header_begin));
  const bool has_row = reader.next();
  if (reader.rest().empty() && head.size() == head_bytes)
    throw invalid_header(file, 1, "no header ends within the first megabyte");
  if (!has_row) return header;
  const std::string_view written(reader.row_text().data(), reader.rest().data());
  if (const std::string_view start(text.data(), written.end());
      find_invalid_utf8(written) != std::string_view::npos || start.contains('\0'))
    throw invalid_header(file, skipped + 1, "it is not UTF-8")
        .hint("set `encoding`, such as utf-16 or windows-1252");
  if (layout.is_in_doubt && given_names.empty()) {
    throw invalid_header(file, skipped + 1,
                         "this line looks like a title, but no line below it is clearly the header")
        .hint("set `skip` to the number of lines above the header, or `delim` if the file has one column");
  }
  if (layout.has_title)
    work.log(fmt::format("Skipping the title of {}: its header is line {}", file.name, skipped + 1));

  for (const std::string_view name : reader.fields()) header.names.emplace_back(trim(name));
  if (has_header) header.written.assign(reader.fields().begin(), reader.fields().end());
  header.rows_begin =
      static_cast<std::uint64_t>((has_header ? written.end() : written.begin()) - head.data());
  header.begin = static_cast<std::uint64_t>(written.begin() - head.data());
  header.plain_title = plain_title(text.substr(0, layout.header_begin), written, layout.dialect);
  header.lines = skipped + (has_header ? std::max<std::int64_t>(count_lines(written), 1) : 0);
  const bool is_all_text = options.get("all_varchar").truthy();
  if (has_header && given_names.empty() && !is_all_text && settings.comment.empty())
    check_second_header(work, file, text.substr(layout.header_begin), header, skipped);
  const bool normalizes = options.get("normalize_names").truthy();
  header.names.resize(std::max(header.names.size(), given_names.size()));
  for (std::size_t at = 0; at < header.names.size(); ++at) {
    std::string& name = header.names[at];
    name = at < given_names.size() ? given_names[at]
           : !has_header           ? ""
           : normalizes            ? snake_case(name)
                                   : name;
    if (name.empty()) name = fmt::format("column{}", at);
  }
  const std::string quote = options.has("quote") ? options.text("quote") : "\"";
  header.options = Value::dict({{"delim", layout.dialect.delimiter},
                                {"quote", quote},
                                {"escape", quote},
                                {"skip", skipped},
                                {"header", has_header},
                                {"comment", header.comment},
                                {"allow_quoted_nulls", false},
                                {"auto_detect", false},
                                {"hive_partitioning", false},
                                {"compression", "none"}});
  const Value others = options.rest();
  header.options.as_dict().update(others.as_dict());
  // The reader has its own ideas of odd quotes and line ends.
  header.is_usual = !others.truthy() && header.comment.empty() && skipped == 0 &&
                    layout.dialect.delimiter.size() == 1 && quote.size() == 1 && !reader.has_odd_quotes() &&
                    !reader.has_quoted_line_breaks() && !reader.has_odd_line_ends();
  return header;
}

}  // namespace lauter::load
