#include "parse/fixtures.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "context/adapter/seed_file.h"
#include "parse/config_merge.h"
#include "parse/references.h"
#include "tables/csv_layout.h"
#include "tables/number_marks.h"

namespace lauter::parse {
namespace {

/// The cells of a fixture are cast as they are written, so a point must be a decimal point.
void refuse_unclear_numbers(std::span<const Value> rows, std::string_view delimiter, Span span) {
  StringMap<tables::MarkClues> columns;
  tables::MarkClues all;
  for (const Value& row : rows) {
    for (const auto& [name, cell] : row.entries()) columns[name.str()].see(cell.string_or(""));
  }
  for (const auto& [name, clues] : columns) all.add(clues);
  for (const auto& [name, clues] : columns) {
    if (!clues.is_unclear() || tables::likely_decimal_mark(all, delimiter) == '.') continue;
    throw Error("invalid-unit-test", tables::describe_unclear_number(clues.unclear))
        .at(span)
        .hint("write the fixture with commas between its values, and decimal points");
  }
}

/// A dict for each row after the header. An empty cell is None.
Value read_csv_rows(std::string_view text, Span span, const tables::CsvSettings& settings = {}) {
  text = tables::without_utf8_mark(text);
  const tables::CsvLayout layout = tables::find_csv_layout(text, settings);
  tables::CsvReader reader(text.substr(layout.header_begin), layout.dialect);
  std::vector<Value> header;
  std::vector<Value> rows;
  while (reader.next()) {
    const std::vector<std::string_view>& cells = reader.fields();
    if (reader.row_text().empty()) continue;
    if (header.empty()) {
      header.assign(cells.begin(), cells.end());
      continue;
    }
    if (cells.size() > header.size() || reader.unclosed_quote()) {
      throw Error("invalid-unit-test", fmt::format("row {} does not fit the header's {}", rows.size() + 1,
                                                   plural(header.size(), "column")))
          .at(span)
          .hint("put a value that holds a comma in double quotes, and close each quote");
    }
    const Value& row = rows.emplace_back(Value::dict());
    for (std::size_t column = 0; column < header.size(); ++column) {
      const bool is_empty = column >= cells.size() || cells[column].empty();
      row.as_dict().set(header[column], is_empty ? Value::none() : Value(cells[column]));
    }
  }
  if (layout.dialect.delimiter != ",") refuse_unclear_numbers(rows, layout.dialect.delimiter, span);
  return Value::list(std::move(rows));
}

/// A warehouse takes the types of a union from its first row, so one without nulls goes there.
void put_full_row_first(const Value& rows) {
  std::vector<Value>& items = rows.as_list().items;
  const auto full = std::ranges::find_if(items, [](const Value& row) {
    return std::ranges::none_of(row.entries(), [](const DictEntry& cell) { return cell.value.is_none(); });
  });
  if (full != items.end()) std::iter_swap(items.begin(), full);
}

}  // namespace

Value FixtureReader::read(const Fields& fixture) const {
  fixture.allow_only({"input", "rows", "format", "fixture"});
  const Value rows = rows_of(fixture, fixture.choice("format", {"dict", "csv", "sql"}).value_or("dict"));
  if (rows.is_list()) put_full_row_first(rows);
  return overlay(fixture.value(), Value::dict({{"rows", rows}}));
}

Value FixtureReader::rows_of(const Fields& fixture, std::string_view format) const {
  if (format == "dict") {
    if (fixture.has("fixture") && !fixture.has("rows")) {
      throw fixture.invalid("fixture", "a fixture file needs a format")
          .hint("add `format: csv` or `format: sql`");
    }
    if (fixture["rows"].is_string()) {
      throw fixture.invalid("rows", "rows that are written as text need a format")
          .hint("add `format: csv` or `format: sql`");
    }
    if (!fixture.has("rows")) return rows_of_seed(fixture);
    fixture.entries("rows", "row");
    return listify(fixture["rows"]);
  }
  if (fixture.has("fixture")) {
    const Span content = file_of(fixture);
    return format == "sql" ? Value(content.text()) : read_csv_rows(content.text(), {content.file});
  }
  const std::string text = fixture.required_text("rows");
  return format == "sql" ? Value(text) : read_csv_rows(text, fixture.span("rows"));
}

Span FixtureReader::file_of(const Fields& fixture) const {
  const std::string name = fixture.required_text("fixture");
  std::vector<std::string_view> names;
  const ProjectFile* found = nullptr;
  for (const ProjectFile& file : files_) {
    if (file.kind != FileKind::Fixture || file.package != &package_) continue;
    names.push_back(file.name);
    if (file.name != name) continue;
    if (found != nullptr) {
      throw Error("duplicate-name", fmt::format("{} and {} are both the fixture '{}'",
                                                found->original_file_path, file.original_file_path, name))
          .at(fixture.span("fixture"))
          .hint("rename one");
    }
    found = &file;
  }
  if (found != nullptr) return stripped_span(found->read(state_.settings));
  const std::string guess = did_you_mean(name, names);
  throw Error("unknown-fixture", fmt::format("no fixture named '{}'", name))
      .at(fixture.span("fixture"))
      .hint(guess.empty() ? "put it in tests/fixtures, and name it without its extension" : guess);
}

Value FixtureReader::rows_of_seed(const Fields& fixture) const {
  project::Node calls;
  const project::Node* seed = nullptr;
  if (try_read_reference(fixture["input"].string_or(""), {}, calls) && !calls.refs.empty()) {
    seed = state_.invocation.manifest.find_ref(calls.refs.front(), package_.name);
  }
  if (seed == nullptr || seed->type != project::ResourceType::Seed) {
    throw Error("invalid-unit-test", "this has no `rows`, which only a seed can do without")
        .at(fixture.span("input"))
        .hint("add `rows: []` if it should be empty");
  }
  const context::SeedFile file(context::SeedSpec::of(
      *seed, join_path(seed->details.get("root_path").as_string(), seed->original_file_path),
      seed->span.file->path));
  // These are the cells that the seed's table gets. Only the header of that text lacks the names.
  const std::string text = file.cleaned_text(context::SeedCells::AsWritten);
  std::string named;
  tables::append_csv_row(named, file.names(), ",");
  return read_csv_rows(named.append(text, text.find('\n') + 1), seed->span,
                       {.is_delimiter_fixed = true, .may_have_title = false});
}

}  // namespace lauter::parse
