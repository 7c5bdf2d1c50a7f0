#include "base/files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/datetime/calendar.h"
#include "base/decoding.h"
#include "base/text.h"
#include "load/section.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

using warehouse::literal_pattern;
using warehouse::string_literal;

FileFormat format_by_name(const std::string& name) {
  using enum FileFormat;
  constexpr std::pair<std::string_view, FileFormat> extensions[] = {
      {"csv", Csv},   {"txt", Csv},         {"psv", Csv},          {"tsv", Tsv},         {"tab", Tsv},
      {"json", Json}, {"jsonl", JsonLines}, {"ndjson", JsonLines}, {"parquet", Parquet}, {"pq", Parquet}};
  const std::string lower = to_lower(without_packing_suffix(file_name(name)));
  const std::vector<std::string_view> pieces = split(lower, '.');
  for (const auto& [extension, format] : extensions) {
    if (pieces.back() == extension) return format;
  }
  throw Error("unknown-format", fmt::format("the name of {} does not tell its format", name))
      .hint("narrow the pattern, or set `format` to csv, tsv, json, jsonl or parquet");
}

FileFormat format_of(const FilesSource& source, const std::string& name) {
  return source.format == FileFormat::ByName ? format_by_name(name) : source.format;
}

Error unreadable_file(std::string_view name, const Error& cause) {
  return Error("invalid-file", fmt::format("cannot read {}: {}", name, cause.what()))
      .hint("check the file and the reader's options; nothing was loaded");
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
  // path_columns() carries these out.
  options.get("filename");
  options.get("hive_partitioning");
  // Every value is looked at, columns always go by name, and the first bytes tell of compression.
  for (const std::string_view key : {"sample_size", "auto_detect", "union_by_name", "compression"})
    options.get(key);
  file.options = options.rest();
}

std::unique_ptr<Part> read_parquet_file(Workspace& work, const InputFile& file) {
  const std::string pattern = string_literal(literal_pattern(file.path));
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

}  // namespace

Parts read_one_file(Workspace& work, const FilesSource& source, const std::string& name,
                    const std::string& path) {
  InputFile file{path, name, source.options, {}, {}, path_columns(source, name)};
  const FileFormat format = format_of(source, name);
  if (is_compressed(path)) file.path = unpacked_copy(work, path, name);
  try {
    if (format == FileFormat::Parquet) return only(read_parquet_file(work, file));
    read_text_options(file);
    if (format == FileFormat::Csv || format == FileFormat::Tsv)
      return only(read_csv_file(work, file, format));
    return read_json_file(work, file, format, source.records);
  } catch (const Error& error) {
    if (error.diagnostic().code != "database-error" && error.diagnostic().code != "invalid-file") throw;
    throw unreadable_file(name, error);
  }
}

std::vector<std::pair<std::string, std::string>> path_columns(const FilesSource& source,
                                                              const std::string& name) {
  std::vector<std::pair<std::string, std::string>> columns;
  if (const Value& column = source.options.get("filename"); column.truthy())
    columns.emplace_back(column.string_or("filename"), name);
  // Parquet's reader takes partitions from folders unless it is told not to.
  const Value& given = source.options.get("hive_partitioning");
  const bool is_partitioned = given.is_missing()
                                  ? name.contains('=') && format_of(source, name) == FileFormat::Parquet
                                  : given.truthy();
  for (const std::string_view folder : split(parent_path(name), '/')) {
    const std::size_t equals = folder.find('=');
    if (is_partitioned && equals != std::string_view::npos)
      columns.emplace_back(folder.substr(0, equals), folder.substr(equals + 1));
  }
  return columns;
}

bool is_written_whole(const FilesSource& source, const std::string& name) {
  const FileFormat format = format_of(source, name);
  return format == FileFormat::Parquet || format == FileFormat::Json || format == FileFormat::JsonValues;
}

std::string_view without_packing_suffix(std::string_view name) {
  const std::size_t point = name.rfind('.');
  const bool is_packed =
      point != std::string_view::npos &&
      warehouse::is_one_of(to_lower(name.substr(point + 1)), {"gz", "gzip", "zst", "zstd", "bz2", "xz"});
  return is_packed ? name.substr(0, point) : name;
}

std::string unpacked_copy(Workspace& work, const std::string& path, const std::string& name) {
  std::string unpacked = work.scratch.new_file();
  FileWriter copy(unpacked);
  try {
    read_decoded(path, {}, [&](std::string_view piece) {
      work.check_stop();
      copy.write(piece);
    });
  } catch (const Error& error) {
    if (error.diagnostic().code != "invalid-file") throw;
    throw unreadable_file(name, error);
  }
  copy.close();
  return unpacked;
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
