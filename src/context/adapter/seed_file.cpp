#include "context/adapter/seed_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "project/own_settings.h"
#include "tables/stray_rows.h"

namespace lauter::context {
namespace {

using tables::CsvReader;

/// agate's name for a column that has none: a to z, then aa to zz.
std::string letter_name(std::size_t column) {
  return std::string(column / 26 + 1, static_cast<char>('a' + column % 26));
}

bool is_single_quoted(std::string_view field) {
  return field.size() > 1 && field[0] == '\'' && field.back() == '\'';
}

}  // namespace

SeedSpec SeedSpec::of(const project::Node& seed, std::string path, std::string shown_path) {
  const Value& mark = project::own_setting(seed, "decimal_separator");
  const Value& day_first = project::own_setting(seed, "day_first");
  return {.path = std::move(path),
          .shown_path = std::move(shown_path),
          .delimiter = seed.config.get("delimiter").value_or(",").str(),
          .column_types = seed.config.get("column_types"),
          .decimal_mark = mark.is_string() ? std::optional(mark.str().front()) : std::nullopt,
          .is_day_first = day_first.is_bool() ? std::optional(day_first.as_bool()) : std::nullopt};
}

SeedFile::SeedFile(SeedSpec spec) : spec_(std::move(spec)), text_(read_file(spec_.path)) {
  if (count_characters(spec_.delimiter) != 1 ||
      spec_.delimiter.find_first_of("\"\r\n") != std::string::npos) {
    throw Error("invalid-config", fmt::format("the delimiter {} of {} must be one character",
                                              Value(spec_.delimiter).repr(), spec_.shown_path))
        .hint(R"(write `delimiter: ";"`, or `delimiter: "\t"` in double quotes for tabs)");
  }
  text_.erase(0, text_.size() - tables::without_utf8_mark(text_).size());
  if (const std::size_t bad = find_invalid_utf8(text_); bad != std::string::npos) {
    text_.resize(bad);
    throw error_at(std::string_view(text_).substr(bad), "this seed is not UTF-8 text", "invalid-encoding")
        .hint("save it as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"");
  }
  layout_ = tables::find_csv_layout(text_, {.dialect = {spec_.delimiter}});
  if (layout_.header_begin == text_.size()) {
    throw error_at(std::string_view(text_).substr(0, 0), "this seed is empty")
        .hint("give it a first line with the names of its columns");
  }
  CsvReader reader = after_header();
  read_header(reader);
  look_for_second_header();
  scan_rows(reader);
  settle_columns();
}

void SeedFile::read_header(const CsvReader& reader) {
  if (reader.row_text().contains('\0')) {
    throw error_at(reader.row_text(), "this header holds a NUL character, as UTF-16 text does",
                   "invalid-encoding")
        .hint("save it as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"");
  }
  is_loadable_ =
      layout_.header_begin == 0 && reader.row_text().find_first_of("\r\n") == std::string_view::npos;
  for (const std::string_view name : reader.fields()) {
    names_.push_back(name.empty() ? letter_name(names_.size()) : std::string(name));
  }
  names_ = Table::distinct_names(std::move(names_));
  for (const std::string& name : names_) {
    const Value& type = spec_.column_types.get(name);
    columns_.emplace_back(type.is_undefined() ? std::nullopt
                                              : std::optional(warehouse::parse_type(type.str())));
  }
}

void SeedFile::look_for_second_header() {
  const auto found = tables::find_second_header(
      std::string_view(text_).substr(layout_.header_begin), layout_.dialect,
      [&](std::string_view name) { return !spec_.column_types.get(name).is_undefined(); });
  if (!found) return;
  if (!found->is_certain) return count_in(header_like_rows_, found->row_text);
  throw error_at(found->row_text,
                 fmt::format("this looks like a second header row, since the column '{}' has no other words",
                             names_[found->column]),
                 "ambiguous-seed")
      .hint("keep one row of names; if this row is data, give its columns a text type in `column_types`");
}

void SeedFile::scan_rows(CsvReader& reader) {
  const std::string_view header = reader.row_text();
  const std::vector<std::string> written_names(reader.fields().begin(), reader.fields().end());
  // dbt fills up short rows. In a file that it could not read, they are more likely a footer.
  const bool takes_short_rows = title().empty() && layout_.dialect.delimiter == spec_.delimiter;
  std::size_t longest_single_quoted = 0;
  bool first_column_has_nulls = false;
  std::string_view last_row;
  while (reader.next() && !reader.unclosed_quote()) {
    const auto& fields = reader.fields();
    if (trim(fields[0]).empty()) {
      if (reader.is_blank() && columns_.size() > 1) {
        is_loadable_ = false;
        continue;
      }
      if (reader.is_empty()) {
        count_in(empty_rows_, reader.row_text());
        continue;
      }
      first_column_has_nulls = true;
    }
    if (const std::string_view sign = tables::sign_of_joined_file(fields, written_names); !sign.empty())
      throw error_at(reader.row_text(), fmt::format("this row is no data: {}", sign))
          .hint("keep only the file's first header and mark");
    if (fields.size() != columns_.size()) {
      if (fields.size() > columns_.size() || !takes_short_rows) throw ragged_row(reader, header);
      count_in(short_rows_, reader.row_text());
    }
    for (std::size_t column = 0; column < fields.size(); ++column) {
      columns_[column].see(fields[column]);
      if (is_single_quoted(fields[column]))
        longest_single_quoted = std::max(longest_single_quoted, fields[column].size());
    }
    last_row = reader.row_text();
    ++row_count_;
  }
  if (const auto quote = reader.unclosed_quote()) {
    throw error_at(*quote, "this quote is never closed")
        .hint("close it; a quote inside a quoted value is written twice");
  }
  if (CsvReader last(last_row, layout_.dialect); last.next() && tables::looks_like_totals(last.fields()))
    count_in(total_rows_, last_row);
  skips_empty_rows_ = columns_.size() > 1 && row_count_ > 0 && !first_column_has_nulls;
  if (!skips_empty_rows_) row_count_ += empty_rows_.count;
  is_loadable_ &= !reader.has_odd_line_ends() && !reader.has_odd_quotes() && empty_rows_.count == 0 &&
                  short_rows_.count == 0;
  has_single_quoted_blanks_ = longest_single_quoted == 2 && !reader.has_quoted_fields();
}

void SeedFile::count_in(OddRows& rows, std::string_view row_text) const {
  if (rows.count++ == 0) rows.first_offset = static_cast<std::size_t>(row_text.data() - text_.data());
}

Error SeedFile::ragged_row(const CsvReader& reader, std::string_view header) const {
  const std::size_t width = reader.fields().size();
  Error error =
      error_at(reader.row_text(), fmt::format("this row has {}, but the header has {}",
                                              plural(width, "value"), plural(columns_.size(), "column")));
  error.hint(width > columns_.size()
                 ? fmt::format("put double quotes around any value that holds {}",
                               Value(layout_.dialect.delimiter).repr())
                 : fmt::format("give every row {} values, even if some are empty", columns_.size()));
  if (row_count_ > 0 || width < columns_.size()) return error;
  const auto begin = static_cast<std::uint32_t>(header.data() - text_.data());
  return error.note("this line is read as the header; if it is a title, delete it",
                    {error.diagnostic().span.file, begin, begin + static_cast<std::uint32_t>(header.size())});
}

std::string_view SeedFile::title() const {
  return trim(std::string_view(text_).substr(0, layout_.header_begin));
}

Span SeedFile::line_at(std::size_t offset) const {
  const std::size_t end = std::min(text_.find_first_of("\r\n", offset), text_.size());
  return {keep_source(spec_.shown_path, text_.substr(0, end)), static_cast<std::uint32_t>(offset),
          static_cast<std::uint32_t>(end)};
}

Error SeedFile::error_at(std::string_view place, std::string message, std::string_view code) const {
  const auto begin = static_cast<std::uint32_t>(place.data() - text_.data());
  const Span span{keep_source(spec_.shown_path, text_), begin,
                  begin + static_cast<std::uint32_t>(place.size())};
  return Error(code, std::move(message)).at(span);
}

CsvReader SeedFile::after_header() const {
  CsvReader reader(std::string_view(text_).substr(layout_.header_begin), layout_.dialect);
  reader.next();
  return reader;
}

bool SeedFile::next_row(CsvReader& reader) const {
  while (reader.next()) {
    if (!reader.is_empty()) {
      reader.pad(columns_.size());
      return true;
    }
    if (skips_empty_rows_ || (reader.is_blank() && columns_.size() > 1)) continue;
    reader.blank_out(columns_.size());
    return true;
  }
  return false;
}

std::string SeedFile::cleaned_text(SeedCells cells) const {
  std::string text;
  text.reserve(text_.size());
  tables::append_csv_row(text, std::vector<std::string>(columns_.size(), "column"), ",");
  std::string room;
  for (CsvReader reader = after_header(); next_row(reader); text.back() = '\n') {
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const std::string_view cell = reader.fields()[at];
      const bool is_cleaned = cells == SeedCells::AsRead || columns_[at].needs_cleaning();
      tables::append_csv_field(text, is_cleaned ? columns_[at].plain_text(cell, room) : cell, ",",
                               columns_.size() == 1);
      text += ',';
    }
  }
  return text;
}

Table::Rows SeedFile::read_rows() const {
  Table::Rows rows;
  rows.reserve(row_count_);
  for (CsvReader reader = after_header(); next_row(reader);) {
    std::vector<Value>& row = rows.emplace_back();
    for (const SeedColumn& column : columns_) row.push_back(column.read(reader.fields()[row.size()]));
  }
  return rows;
}

}  // namespace lauter::context
