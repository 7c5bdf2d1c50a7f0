#include "load/csv_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/file_streams.h"
#include "base/text.h"
#include "load/section.h"

namespace lauter::load {
namespace {

/// Splits the record that `text` starts with, and takes it off.
std::vector<std::string> take_fields(std::string_view& text, std::string_view delimiter,
                                     std::string_view quote) {
  std::vector<std::string> fields(1);
  bool is_quoted = false;
  while (!text.empty()) {
    const char letter = text.front();
    if (!is_quoted && text.starts_with(delimiter)) {
      fields.emplace_back();
      text.remove_prefix(delimiter.size());
      continue;
    }
    text.remove_prefix(1);
    if (!is_quoted && letter == '\r' && text.starts_with('\n')) continue;
    if (!is_quoted && (letter == '\n' || letter == '\r')) break;
    if (!quote.contains(letter) || (!is_quoted && !trim(fields.back()).empty())) {
      fields.back() += letter;
    } else if (is_quoted && text.starts_with(letter)) {
      fields.back() += letter;
      text.remove_prefix(1);
    } else {
      is_quoted = !is_quoted;
    }
  }
  for (std::string& field : fields) field = trim(field);
  return fields;
}

/// The one that makes the most fields of the record that `text` starts with, and as many of the next.
std::string likeliest_delimiter(std::string_view text, std::string_view quote, FileFormat format) {
  std::string best = format == FileFormat::Tsv ? "\t" : ",";
  std::pair<bool, std::size_t> best_score;
  for (const std::string_view candidate :
       {std::string_view(format == FileFormat::Tsv ? "\t" : ","), {";"}, {"\t"}, {"|"}}) {
    std::string_view rest = text;
    const std::size_t count = take_fields(rest, candidate, quote).size();
    const std::pair score{take_fields(rest, candidate, quote).size() == count, count};
    if (count == 1 || score <= best_score) continue;
    best = candidate;
    best_score = score;
  }
  return best;
}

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

/// A title has one field, or one that is not empty, where the next line that has any has more.
bool looks_like_title(std::span<const std::string> names, std::string_view rest, std::string_view quote,
                      std::string_view delimiter) {
  const auto filled = [](std::span<const std::string> fields) {
    return std::ranges::count_if(fields, [](const std::string& field) { return !field.empty(); });
  };
  if (filled(names) > 1 || (names.size() == 2 && names[0].empty())) return false;
  for (int record = 0; record < 5 && !rest.empty(); ++record) {
    const std::string next =
        delimiter.empty() ? likeliest_delimiter(rest, quote, FileFormat::Csv) : std::string(delimiter);
    if (filled(take_fields(rest, next, quote)) > 1) return true;
  }
  return false;
}

}  // namespace

CsvHeader read_csv_header(const InputFile& file, const std::string& path, FileFormat format) {
  constexpr std::size_t head_bytes = 1 << 20;
  const std::string head = read_file_start(path, head_bytes);
  const auto invalid = [&](std::int64_t line, std::string_view problem) {
    return Error("invalid-header", fmt::format("{}:{}: {}", file.name, line, problem));
  };
  Section options(file.options, "load.from.options", {});
  CsvHeader header;
  header.comment = options.text("comment");
  const std::string quote = options.has("quote") ? options.text("quote") : "\"";
  std::string given_delimiter = replace_all(options.text("delim|delimiter|sep|separator"), "\\t", "\t");

  std::string_view text = head;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("sep=") && text.size() > 4) given_delimiter = text.substr(4, 1);
  std::int64_t skipped = 0;
  for (const std::int64_t asked = options.count("skip|skip_rows").value_or(0); !text.empty(); ++skipped) {
    std::string_view rest = text;
    const std::string line = take_fields(rest, "\x01", "").front();
    const bool is_comment = !header.comment.empty() && line.starts_with(header.comment);
    const bool is_blank = line.find_first_not_of(",;\t|") == std::string::npos;
    if (skipped >= asked && !is_blank && !is_comment && !(skipped == 0 && line.starts_with("sep="))) break;
    text = rest;
  }
  if (text.empty() && head.size() == head_bytes) throw invalid(1, "there is no header in the first megabyte");
  if (text.empty()) return header;

  const std::string delimiter =
      given_delimiter.empty() ? likeliest_delimiter(text, quote, format) : given_delimiter;
  std::string_view rest = text;
  header.names = take_fields(rest, delimiter, quote);
  const std::string_view written = text.substr(0, text.size() - rest.size());
  if (rest.empty() && head.size() == head_bytes)
    throw invalid(skipped + 1, "the header does not end within a megabyte");
  if (find_invalid_utf8(written) != std::string_view::npos || written.contains('\0'))
    throw invalid(skipped + 1, "it is not UTF-8").hint("set `encoding`, such as utf-16 or windows-1252");

  const bool has_header = options.get("header").value_or(true).truthy();
  if (has_header && looks_like_title(header.names, rest, quote, given_delimiter)) {
    throw invalid(skipped + 1, "this line looks like a title, since lines below it have more fields")
        .hint("set `skip` to the number of lines above the header, or `delim` if the file has one column");
  }
  header.lines = skipped + (has_header ? std::max<std::int64_t>(count_lines(written), 1) : 0);
  const std::vector<std::string> given_names = options.texts("names|column_names|columns");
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
  options.get("all_varchar");
  header.options = Value::dict({{"delim", delimiter},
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
  header.is_usual = !others.truthy() && header.comment.empty() && skipped == 0 && delimiter.size() == 1 &&
                    quote.size() == 1;
  return header;
}

}  // namespace lauter::load
