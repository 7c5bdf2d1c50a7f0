#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/decoding.h"
#include "base/files.h"
#include "base/text.h"
#include "load/csv_lines.h"
#include "load/csv_survey.h"
#include "load/csv_totals.h"
#include "load/file_start.h"
#include "tables/stray_rows.h"
#include "warehouse/row_file.h"

namespace lauter::load {
namespace {

class CsvPart final : public Part {
 public:
  CsvPart(Workspace& work, const InputFile& file, std::string path, CsvHeader header)
      : work_(work), path_(std::move(path)), header_(std::move(header)), constants_(file.constants) {
    origin = file.name;
    spelling = file.spelling;
    forms_.assign(header_.names.size(), file.options.get("all_varchar").truthy() ? 't' : 'b');
    forms_.append(constants_.size(), 't');
    for (const std::string& name : header_.names)
      columns.push_back({.name = name, .sql = fmt::format("c{}", columns.size())});
    for (const auto& [name, text] : constants_)
      columns.push_back({.name = name, .sql = warehouse::string_literal(text)});
    is_surveyed_ = true;
    if (const auto survey = survey_regular_csv(work_, path_, header_, Form{forms_.front()}, spelling)) {
      rows = survey->rows;
      for (std::size_t at = 0; at < survey->tallies.size(); ++at) columns[at].tally = survey->tallies[at];
      const std::uint64_t buffer_bytes = warehouse::csv_buffer_bytes(file_size(path_).value_or(0), rows);
      header_.options.as_dict().set("buffer_size", static_cast<std::int64_t>(buffer_bytes));
      from = reader();
    } else {
      survey_through_reader();
    }
    if (spelling.decimal_separator.empty() && spelling.thousands_separator.empty()) refuse_unclear_numbers();

    for (std::size_t at = 0; at < constants_.size(); ++at)
      columns[header_.names.size() + at].tally.add(constants_[at].second, Form::Text, spelling);
  }

  void scan(const RowVisitor& visit) override {
    LineFinder lines(path_, header_, rejected_);
    std::vector<std::string_view> all;
    read_texts(work_.scratch, reader(), header_.names.size(), [&](TextRow cells) {
      const std::int64_t line = lines.next(cells);
      if (line % 4096 == 0) work_.check_stop();
      if (is_empty_row(cells) || starts_joined_file(cells)) return;
      all.assign(cells.begin(), cells.end());
      for (const auto& [name, text] : constants_) all.emplace_back(text);
      visit({all, forms_, {origin, line}});
    });
  }

 private:
  /// What a spreadsheet writes for one: nothing but delimiters.
  static bool is_empty_row(TextRow cells) {
    return cells.size() > 1 && std::ranges::all_of(cells, [](std::string_view cell) { return cell.empty(); });
  }

  bool starts_joined_file(TextRow cells) const {
    return !tables::sign_of_joined_file(cells, header_.written).empty();
  }

  void refuse_unclear_numbers() {
    tables::MarkClues all;
    for (const PartColumn& column : columns) all.add(column.tally.mark_clues());
    if (tables::likely_decimal_mark(all, header_.dialect.delimiter) == '.') return;
    for (std::size_t at = 0; at < header_.names.size(); ++at) {
      const tables::MarkClues clues = columns[at].tally.mark_clues();
      if (!clues.is_unclear() || is_declared(work_.settings, columns[at].name, DataType::Kind::Text))
        continue;
      scan([&](const Row& row) {
        if (row.cells[at] != clues.unclear) return;
        throw Error("ambiguous-number",
                    fmt::format("{}: in the column '{}', {}", row.place.str(), columns[at].name,
                                tables::describe_unclear_number(clues.unclear)))
            .at(work_.settings.places.of("from.options"))
            .hint(
                R"(set `thousands: "."` or `decimal_separator: "."` among the options; nothing was loaded)");
      });
    }
  }

  std::string reader() const {
    return fmt::format("read_csv({}, {}{})", warehouse::string_literal(warehouse::literal_pattern(path_)),
                       warehouse::text_columns_argument(header_.names.size()),
                       reader_arguments(header_.options));
  }

  void survey_through_reader() {
    try {
      from = reader();
      take_stock();
    } catch (const warehouse::SqlError&) {
      read_around_faults();
    }
    if (count_filled_lines(path_, header_) != rows) account_for_lines();
  }

  void take_stock() {
    constexpr std::int64_t step = 4096;
    rows = 0;
    for (PartColumn& column : columns) column.tally = {};
    read_texts(work_.scratch, reader(), header_.names.size(), [&](TextRow cells) {
      if (is_empty_row(cells) || starts_joined_file(cells)) return from.clear();
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (!is_null(cells[at])) columns[at].tally.add(cells[at], Form{forms_[at]}, spelling);
      }
      if (++rows % step == 0) work_.count_read(step);
    });
    work_.count_read(rows % step);
  }

  /// The reader may end at a quote that does not close, without a word.
  void account_for_lines() {
    LineFinder lines(path_, header_, rejected_);
    read_texts(work_.scratch, reader(), header_.names.size(), [&](TextRow cells) {
      const std::int64_t line = lines.next(cells);
      if (line % 4096 == 0) work_.check_stop();
      if (starts_joined_file(cells))
        work_.reject({origin, line}, tables::sign_of_joined_file(cells, header_.written), trim(lines.text()));
    });
    const std::int64_t line = lines.next({});
    if (line == 0) return;
    std::string text(trim(lines.text()));
    if (lines.next({}) != 0) text += '\n';
    reject(line, text, "UNQUOTED VALUE", {});
  }

  /// Reads again, slowly, and has the reader list the rows that it cannot take.
  void read_around_faults() {
    Dict& options = header_.options.as_dict();
    from.clear();
    options.update(Value::dict({{"parallel", false}, {"store_rejects", true}}).as_dict());
    if (!options.contains("maximum_line_size") && !options.contains("max_line_size") &&
        !options.contains("buffer_size"))
      options.update(Value::dict({{"max_line_size", 32'000'000}, {"buffer_size", 64'000'000}}).as_dict());
    if (!work_.settings.keeps_bad_rows) options.set("rejects_limit", 100);
    warehouse::Connection& scratch = work_.scratch.connection();
    scratch.execute("drop table if exists reject_errors; drop table if exists reject_scans");
    try {
      take_stock();
    } catch (const warehouse::SqlError& error) {
      if (!std::string_view(error.what()).contains("state machine")) throw;
      if (std::exchange(has_even_lines_, true))
        throw Error("invalid-file", "a quote or a line break stands in an odd place");
      path_ = with_even_lines(path_, header_, work_.scratch.new_file());
      return read_around_faults();
    }
    options.erase("store_rejects");
    options.erase("rejects_limit");
    options.set("ignore_errors", true);

    std::ifstream file(path_, std::ios::binary);
    std::int64_t offset = 0;
    std::int64_t line = 1;
    for (const auto& fault : scratch
                                 .query({R"(select line_byte_position - 1, any_value(csv_line),
             first(error_type::text order by byte_position), first(error_message order by byte_position desc)
             from reject_errors group by 1 order by 1)"})
                                 .rows) {
      for (; offset < fault[0].as_int() || file.peek() == '\n' || file.peek() == '\r'; ++offset)
        line += file.get() == '\n';
      const std::string text(trim(fault[1].as_string()));
      if (!text.empty()) reject(line, text, fault[2].as_string(), fault[3].as_string());
      rejected_.emplace(line, text);
    }
  }

  void reject(std::int64_t line, std::string_view text, std::string_view kind,
              std::string_view message) const {
    if (kind == "UNQUOTED VALUE" && text.contains('\n')) {
      throw Error("bad-row",
                  fmt::format("{}:{}: a quote does not close, so the rows after it cannot be told apart",
                              origin, line))
          .hint(fmt::format("mend line {}, or set `quote` or `escape`; nothing was loaded", line));
    }
    const std::size_t width = header_.names.size();
    work_.reject({origin, line},
                 kind == "TOO MANY COLUMNS"  ? fmt::format("it has more fields than the header's {}", width)
                 : kind == "MISSING COLUMNS" ? fmt::format("it has fewer fields than the header's {}", width)
                 : kind == "UNQUOTED VALUE"  ? "a quote does not close at the end of its field"
                 : kind.starts_with("INVALID ") && !kind.ends_with("STATE")
                     ? "it is not UTF-8; if the whole file is not, set `encoding`"
                     : std::string(message),
                 text);
  }

  Workspace& work_;
  std::string path_;
  CsvHeader header_;
  std::vector<std::pair<std::string, std::string>> constants_;
  std::string forms_;
  RejectedLines rejected_;
  bool has_even_lines_ = false;
};

}  // namespace

std::unique_ptr<Part> read_csv_file(Workspace& work, const InputFile& file, FileFormat format) {
  check_byte_order_mark(file);
  std::string path = file.path;
  if (!file.encoding.empty()) {
    FileWriter copy(path = work.scratch.new_file());
    read_decoded(file.path, file.encoding, [&](std::string_view piece) {
      work.check_stop();
      copy.write(piece);
    });
    copy.close();
  }
  CsvHeader header = read_csv_header(work, file, path, format);
  if (header.names.empty()) return nullptr;
  path = without_totals(work, file, header, std::move(path));
  if (!header.plain_title.empty()) path = with_plain_title(path, header, work.scratch.new_file());
  return std::make_unique<CsvPart>(work, file, std::move(path), std::move(header));
}

}  // namespace lauter::load
