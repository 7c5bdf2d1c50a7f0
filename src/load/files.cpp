#include "base/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/datetime/calendar.h"
#include "base/decoding.h"
#include "base/text.h"
#include "load/section.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

using warehouse::literal_pattern;
using warehouse::string_literal;

/// By their names in the project, in order.
std::set<std::string> matching_files(Workspace& work, const FilesSource& source) {
  std::set<std::string> names;
  for (const std::string& pattern : source.patterns) {
    if (pattern.contains("://")) {
      throw Error("unsupported", "`files` reads only local files")
          .hint("use `http`, or `sql` with a connection that can read that storage");
    }
    const std::string query =
        fmt::format("select * from glob({})", string_literal(join_path(literal_pattern(work.root), pattern)));
    for (const auto& row : work.scratch.connection().query({query}).rows) {
      const std::string path = normal_path(row[0].str());
      const bool is_hidden = file_name(path).starts_with('.') && !file_name(pattern).starts_with('.');
      if (!is_hidden) names.insert(pattern.starts_with('/') ? path : relative_path(path, work.root));
    }
  }
  return names;
}

FileFormat format_by_name(const std::string& name) {
  using enum FileFormat;
  constexpr std::pair<std::string_view, FileFormat> extensions[] = {
      {"csv", Csv},   {"txt", Csv},         {"psv", Csv},          {"tsv", Tsv},         {"tab", Tsv},
      {"json", Json}, {"jsonl", JsonLines}, {"ndjson", JsonLines}, {"parquet", Parquet}, {"pq", Parquet}};
  const std::string lower = to_lower(file_name(name));
  std::vector<std::string_view> pieces = split(lower, '.');
  if (pieces.size() > 1 && warehouse::is_one_of(pieces.back(), {"gz", "gzip", "zst", "zstd", "bz2", "xz"}))
    pieces.pop_back();
  for (const auto& [extension, format] : extensions) {
    if (pieces.back() == extension) return format;
  }
  throw Error("unknown-format", fmt::format("the name of {} does not tell its format", name))
      .hint("narrow the pattern, or set `format` to csv, tsv, json, jsonl or parquet");
}

/// From the reader's directives to strptime()'s.
std::string time_format(std::string format) {
  for (const auto& [theirs, ours] : {std::pair{"%-", "%"}, {"%T", "%X"}, {"%g", "%f"}})
    format = replace_all(format, theirs, ours);
  try {
    check_time_format(format);
  } catch (const Error& error) {
    throw Error("invalid-file", error.what());
  }
  return format;
}

/// Takes out the options that work alike for every format of text.
void read_text_options(InputFile& file) {
  Section options(file.options, "load.from.options", {});
  file.encoding = replace_all(to_lower(options.text("encoding")), "latin-1", "latin1");
  if (warehouse::is_one_of(file.encoding, {"utf-8", "utf8", "utf-8-sig"})) file.encoding.clear();
  for (const std::string_view key : {"timestampformat|timestamp_format", "dateformat|date_format"}) {
    if (options.has(key)) file.spelling.time_formats.push_back(time_format(options.text(key)));
  }
  file.spelling.decimal_separator = options.text("decimal_separator");
  file.spelling.thousands_separator = options.text("thousands");
  if (file.spelling.decimal_separator.empty() && file.spelling.thousands_separator == ".")
    file.spelling.decimal_separator = ",";
  if (const Value column = options.get("filename"); column.truthy())
    file.constants.emplace_back(column.string_or("filename"), file.name);
  const bool is_partitioned = options.get("hive_partitioning").truthy();
  for (const std::string_view folder : split(parent_path(file.name), '/')) {
    const std::size_t equals = folder.find('=');
    if (is_partitioned && equals != std::string_view::npos)
      file.constants.emplace_back(folder.substr(0, equals), folder.substr(equals + 1));
  }
  // Every value is looked at, columns always go by name, and the first bytes tell of compression.
  for (const std::string_view key : {"sample_size", "auto_detect", "union_by_name", "compression"})
    options.get(key);
  file.options = options.rest();
}

std::unique_ptr<Part> read_parquet_file(Workspace& work, const InputFile& file) {
  std::string path = file.path;
  if (is_compressed(path)) {
    FileWriter copy(path = work.scratch.new_file());
    read_decoded(file.path, {}, [&](std::string_view piece) { copy.write(piece); });
    copy.close();
  }
  const std::string pattern = string_literal(literal_pattern(path));
  Value options = file.options.deep_copy();
  // Left alone, the reader would also take columns from the folders above the project.
  if (!file.name.contains('=')) options.as_dict().set("hive_partitioning", false);
  if (!options.as_dict().contains("hive_types_autocast")) options.as_dict().set("hive_types_autocast", false);
  const std::string reader = fmt::format("read_parquet({}{})", pattern, reader_arguments(options));
  const std::vector<TypedColumn> columns = work.scratch.bulk().describe("select * from " + reader);

  const std::string too_wide =
      fmt::format("select name, precision from parquet_schema({}) where precision > {}", pattern,
                  warehouse::widest_decimal);
  if (const auto found = work.scratch.connection().query({too_wide}).rows; !found.empty()) {
    throw Error("invalid-file",
                fmt::format("the decimal '{}' has {} digits, and the reader is right only up to {}",
                            found[0][0].str(), found[0][1].str(), warehouse::widest_decimal));
  }

  // It numbers a name that it has seen before.
  const auto stored =
      work.scratch.connection().query({fmt::format("select name from parquet_schema({})", pattern)}).rows;
  for (const TypedColumn& column : columns) {
    if (column.name.ends_with("_1") && !std::ranges::contains(stored, std::vector{Value(column.name)})) {
      const std::string name = column.name.substr(0, column.name.size() - 2);
      throw collision(file.name, name, name);
    }
  }
  auto part =
      typed_part(work, file.name, columns,
                 fmt::format("{} as rows ({})", reader, warehouse::numbered_columns(columns.size())), false);
  part->rows = work.scratch.connection().query({"select count(*) from " + reader}).rows.at(0).at(0).as_int();
  work.count_read(part->rows);
  return part;
}

Parts read_one_file(Workspace& work, const FilesSource& source, const std::string& name) {
  InputFile file{join_path(work.root, name), name, source.options, {}, {}, {}};
  const FileFormat format = source.format == FileFormat::ByName ? format_by_name(name) : source.format;
  try {
    if (format == FileFormat::Parquet) return only(read_parquet_file(work, file));
    read_text_options(file);
    if (format == FileFormat::Csv || format == FileFormat::Tsv)
      return only(read_csv_file(work, file, format));
    return read_json_file(work, file, format, source.records);
  } catch (const Error& error) {
    if (error.diagnostic().code != "database-error" && error.diagnostic().code != "invalid-file") throw;
    throw Error("invalid-file", fmt::format("cannot read {}: {}", name, error.what()))
        .hint("check the file and the reader's options; nothing was loaded");
  }
}

}  // namespace

Parts read_files(Workspace& work, const FilesSource& source, TakenFiles& taken) {
  const std::set<std::string> names = matching_files(work, source);
  if (names.empty() && taken.empty()) {
    throw Error("no-files", fmt::format("no file matches '{}'", join(source.patterns, "' or '")))
        .hint("paths are taken from the project's folder");
  }
  Parts parts;
  for (const std::string& name : names) {
    work.check_stop();
    const std::string path = join_path(work.root, name);
    TakenFile& known = taken[name];
    if (const std::string stamp = file_stamp(path); std::exchange(known.stamp, stamp) == stamp) continue;
    if (const std::string digest = file_digest(path); std::exchange(known.digest, digest) == digest) continue;
    work.log("Reading " + name);
    for (auto& part : read_one_file(work, source, name)) parts.push_back(std::move(part));
  }
  return parts;
}

void check_files_unchanged(const Workspace& work, const Parts& parts, const TakenFiles& taken) {
  for (const auto& part : parts) {
    if (file_stamp(join_path(work.root, part->origin)) == taken.at(part->origin).stamp) continue;
    throw Error("file-changed", fmt::format("{} changed while it was being read", part->origin))
        .hint("load again once it is complete; nothing was loaded");
  }
}

std::string reader_arguments(const Value& options) {
  const auto literal = [](const Value& value) {
    return value.is_number() ? value.str() : string_literal(value.str());
  };
  std::string arguments;
  for (const auto& [key, value] : options.entries()) {
    std::vector<std::string> items;
    for (const Value& item : value.items()) items.push_back(string_literal(item.str()));
    for (const auto& [name, item] : value.entries())
      items.push_back(string_literal(name.str()) + ": " + literal(item));
    arguments += fmt::format(", \"{}\" = {}", replace_all(key.str(), "\"", ""),
                             value.is_dict()       ? "{" + join(items, ", ") + "}"
                             : value.is_sequence() ? "[" + join(items, ", ") + "]"
                                                   : literal(value));
  }
  return arguments;
}

}  // namespace lauter::load
