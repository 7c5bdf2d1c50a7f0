#include "load/json_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/json.h"

namespace lauter::load {
namespace {

constexpr std::size_t note_cells = 2;
constexpr std::size_t most_json_columns = 10'000;

bool tells_of_error(std::string_view document) {
  return std::ranges::any_of(std::array{"error", "errors"}, [&](const char* key) {
    return parse_json(find_json(document, {key}).value_or("null")).truthy();
  });
}

}  // namespace

JsonPart::JsonPart(Workspace& work, std::string name)
    : work_(work), file_(work.scratch.new_file()), parser_(std::in_place), cells_(note_cells) {
  origin = name;
  is_surveyed_ = true;
  continue_in(std::move(name));
}

void JsonPart::continue_in(std::string name) { places_.emplace_back(std::move(name), rows); }

std::int64_t JsonPart::add_stream(tables::JsonSplitter::Layout layout,
                                  const std::function<void(const PieceSink&)>& produce,
                                  std::int64_t first_line) {
  std::int64_t count = 0;
  const auto add = [&](std::string_view record, std::int64_t line) {
    ++count;
    if (on_record) on_record(record);
    add_record(record, line);
  };
  tables::JsonSplitter splitter(layout, add, first_line);
  try {
    produce([&](std::string_view piece) {
      const std::int64_t before = count;
      splitter.add(piece);
      work_.count_read(count - before);
    });
    splitter.finish();
  } catch (const Error& error) {
    if (error.diagnostic().code != "invalid-json") throw;
    throw Error("invalid-json", fmt::format("{}:{}: {}", places_.back().first, splitter.line(), error.what()))
        .hint(fmt::format("mend line {}; nothing was loaded", splitter.line()));
  }
  return count;
}

std::int64_t JsonPart::add_document(std::string_view document, const JsonPath& path) {
  const std::string& name = places_.back().first;
  std::optional<std::string_view> records;
  try {
    records = find_json(document, path);
  } catch (const Error& error) {
    throw Error("invalid-json", fmt::format("cannot read {}: {}", name, error.what()));
  }
  if (!records) {
    throw Error("no-records", fmt::format("{} has nothing at '{}'", name, join(path, ".")))
        .hint("set `records` to the keys that lead to the list of rows, with dots between them");
  }
  if (*records == "null") {
    // Some services write an empty list so, and others an answer that failed.
    if (!tells_of_error(document) &&
        (rows > 0 || work_.settings.mode != Mode::Replace || work_.settings.allows_empty))
      return 0;
    throw Error("no-records", fmt::format("{} has null at '{}', and not a list", name, join(path, ".")))
        .hint("the source may have failed; nothing was loaded");
  }
  return add_stream(
      tables::JsonSplitter::Layout::Values, [&](const PieceSink& sink) { sink(*records); },
      1 + std::count(document.data(), records->data(), '\n'));
}

void JsonPart::add_record(std::string_view record, std::int64_t line) {
  const std::vector<tables::JsonField>* fields = nullptr;
  try {
    fields = &parser_->parse(record);
  } catch (const Error& error) {
    return work_.reject({places_.back().first, line}, error.what(), record);
  }
  std::ranges::fill(cells_, std::string_view());
  std::ranges::fill(forms_, '-');
  std::size_t position = 0;
  for (const tables::JsonField& field : *fields) add_field(field, position++);
  for (const auto& [name, text] : constants_) add_field({name, text, Form::Text}, position++);
  const fmt::format_int line_text(line);
  cells_[0] = {line_text.data(), line_text.size()};
  cells_[1] = forms_;
  file_.add(cells_);
  ++rows;
}

/// Most records have their keys in the order of the first.
void JsonPart::add_field(const tables::JsonField& field, std::size_t position) {
  if (position >= columns.size() || columns[position].name != field.name) {
    position = positions_.try_emplace(std::string(field.name), columns.size()).first->second;
  }
  if (position == most_json_columns) {
    throw Error("too-many-columns",
                fmt::format("{} has more than {} different keys", origin, most_json_columns));
  }
  if (position == columns.size()) {
    columns.push_back({.name = std::string(field.name), .sql = fmt::format("c{}", cells_.size())});
    cells_.emplace_back();
    forms_ += '-';
  }
  if (forms_[position] != '-') throw collision(places_.back().first, field.name, field.name);
  forms_[position] = std::to_underlying(field.form);
  cells_[note_cells + position] = field.text;
  if (!is_null(field.text)) columns[position].tally.add(field.text, field.form, spelling);
}

void JsonPart::finish() {
  parser_.reset();
  from = file_.finish(cells_.size());
}

void JsonPart::scan(const RowVisitor& visit) {
  std::int64_t count = 0;
  std::size_t place = 0;
  read_texts(work_.scratch, from, cells_.size(), [&](TextRow cells) {
    while (place + 1 < places_.size() && places_[place + 1].second <= count) ++place;
    if (++count % 4096 == 0) work_.check_stop();
    Row row{cells.subspan(note_cells), cells[1], {places_[place].first}};
    std::from_chars(cells[0].begin(), cells[0].end(), row.place.number);
    visit(row);
  });
}

}  // namespace lauter::load
