#include "load/batch.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "load/values.h"
#include "warehouse/row_file.h"

namespace lauter::load {
namespace {

std::size_t required_column(const Settings& settings, const Columns& columns, const Target& target,
                            const Parts& parts, std::string_view name, std::string_view role) {
  const std::size_t at = find_column(columns, target, name);
  const bool is_incoming = at != nowhere && columns[at].is_incoming();
  const auto filled = std::ranges::find_if(parts, [](const auto& part) { return part->rows > 0; });
  if (is_incoming || filled == parts.end() || (at != nowhere && columns[at].stored)) return at;
  std::vector<std::string> names;
  for (const PartColumn& column : (*filled)->columns) names.push_back(printable(column.name));
  throw Error("unknown-column",
              fmt::format("the {} '{}' is not a column of {}", role, name, (*filled)->origin))
      .at(settings.places.of(role == "key" ? "key" : "cursor.column"))
      .hint("it has " + join(names, ", "));
}

/// Whether the values may go to the engine as they are.
bool is_ready(Part& part, const PartColumn& given, const Column& column, const Target& target) {
  const bool may_have_nul =
      column.type.kind == DataType::Kind::Text || column.type.kind == DataType::Kind::Json;
  if (given.type == column.type && !(may_have_nul && !target.bulk->holds_nul())) return true;
  // The engine's own cast from one type to another may round.
  if (given.type != column.type && given.type.kind != DataType::Kind::Unknown && !part.is_text) return false;
  part.survey();
  return (given.type == column.type || given.tally.is_plain_for(column.type)) &&
         (!given.tally.has_nul() || target.bulk->holds_nul());
}

class Sifter {
 public:
  Sifter(Workspace& work, const Target& target, const Columns& columns, Cursor& cursor, Batch& batch)
      : work_(work),
        columns_(columns),
        cursor_(cursor),
        batch_(batch),
        holds_nul_(target.bulk->holds_nul()),
        file_(work.scratch.new_file()),
        cells_(columns.size() + 2),
        rooms_(columns.size()),
        respelled_(columns.size()) {}

  void sift(Part& part, std::size_t nth) {
    if (batch_.cursor != nowhere) cursor_.enter(part.item);
    std::int64_t rows = 0;
    work_.enter_file(part.file_number);
    const std::string file_number = std::to_string(part.file_number);
    cells_[columns_.size()] = file_number;
    part.scan([&](const Row& row) {
      const bool is_known = ++rows <= part.known_rows;
      if (is_known && part.skips_known_rows) return;
      const std::string fault = add(part, nth, row);
      if (!fault.empty() && !is_known) work_.reject(row.place, fault, as_json(part, row));
    });
    if (rows == part.rows) return;
    throw Error("rows-lost", fmt::format("{} gave {} rows, and then {}", part.origin, part.rows, rows))
        .hint("load again once it no longer changes; nothing was loaded");
  }

  void finish() {
    if (file_.rows() == 0) return;
    Batch::Piece& piece = batch_.pieces.emplace_back();
    for (const Column& column : columns_)
      piece.values.push_back(sifted_value(piece.values.size(), column.type));
    piece.file_number = fmt::format("c{}::bigint", columns_.size());
    piece.order = fmt::format("c{}", columns_.size() + 1);
    piece.from = file_.finish(cells_.size());
    batch_.rows += file_.rows();
  }

 private:
  /// Returns what is wrong with the row, if anything.
  std::string add(const Part& part, std::size_t nth, const Row& row) {
    // The cursor comes first: a row before its start has been judged by an earlier load.
    const std::size_t cursor = batch_.cursor;
    std::string fault = cursor == nowhere ? "" : fill(cursor, part, columns_[cursor].positions[nth], row);
    std::string_view mark;
    if (cursor != nowhere && fault.empty() && !trim(cells_[cursor]).empty()) {
      // It keeps the source's spelling, for the source to read.
      mark = respelled_[cursor] ? *respelled_[cursor] : trim(row.cells[columns_[cursor].positions[nth]]);
      const std::optional<bool> is_new = cursor_.admits(mark);
      if (is_new == false) {
        ++batch_.older_rows;
        return {};
      }
      if (!is_new) {
        fault = fmt::format("its cursor '{}' is {}, where a number or an ISO time like the others is needed",
                            columns_[cursor].name, quoted_value(mark));
      }
    }
    for (std::size_t at = 0; at < columns_.size() && fault.empty(); ++at) {
      if (at != cursor) fault = fill(at, part, columns_[at].positions[nth], row);
    }
    for (const std::size_t at : batch_.key) {
      if (fault.empty() && is_null(cells_[at]))
        fault = fmt::format("its key '{}' is NULL", columns_[at].name);
    }
    if (!fault.empty()) return fault;
    if (!mark.empty()) cursor_.advance(mark);
    const fmt::format_int order(file_.rows());
    cells_.back() = {order.data(), order.size()};
    file_.add(cells_);
    return {};
  }

  /// Returns what is wrong with the value, if anything.
  std::string fill(std::size_t at, const Part& part, std::size_t position, const Row& row) {
    using enum DataType::Kind;
    const Column& column = columns_[at];
    std::string_view& cell = cells_[at];
    cell = position == nowhere ? std::string_view() : row.cells[position];
    if (is_null(cell)) return {};
    if (!holds_nul_ && (column.type.kind == Json ? tables::has_nul_escape(cell) || cell.contains('\0')
                                                 : column.type.kind == Text && cell.contains('\0')))
      return fmt::format("the column '{}' holds the character U+0000, which this warehouse cannot store",
                         column.name);
    if (part.columns[position].type == column.type) return {};
    const Form form{row.forms[position]};
    const bool may_respell = !part.spelling.is_usual() && form != Form::Literal &&
                             (column.type.is_number() || column.type.is_moment());
    respelled_[at] = may_respell ? part.spelling.respell(trim(cell)) : std::nullopt;
    const auto converted = convert(respelled_[at] ? *respelled_[at] : cell, form, column.type, rooms_[at]);
    if (!converted || (may_respell && !respelled_[at] && part.spelling.has_foreign_point(trim(cell))))
      return fmt::format("{} in the column '{}' does not fit {}", quoted_value(cell), column.name,
                         to_string(column.type));
    cell = *converted;
    return {};
  }

  static std::string as_json(const Part& part, const Row& row) {
    std::string text;
    JsonWriter json(text);
    json.begin_dict();
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      json.key(part.columns[at].name);
      if (is_null(row.cells[at]) || Form{row.forms[at]} == Form::Literal) {
        json.raw(is_null(row.cells[at]) ? "null" : row.cells[at]);
      } else {
        json.text(row.cells[at]);
      }
    }
    json.end_dict();
    return text;
  }

  Workspace& work_;
  const Columns& columns_;
  Cursor& cursor_;
  Batch& batch_;
  bool holds_nul_;
  warehouse::RowFile file_;
  /// A value for each column, and then the numbers of the file and the row.
  std::vector<std::string_view> cells_;
  std::vector<std::string> rooms_;
  std::vector<std::optional<std::string>> respelled_;
};

}  // namespace

std::string sifted_value(std::size_t position, const DataType& type) {
  return type.kind == DataType::Kind::Binary ? fmt::format("unhex(c{})", position)
                                             : fmt::format("c{}", position);
}

Batch make_batch(Workspace& work, const Target& target, const Parts& parts, const Columns& columns,
                 Cursor& cursor) {
  const Settings& settings = work.settings;
  Batch batch;
  for (const std::string& name : settings.key)
    batch.key.push_back(required_column(settings, columns, target, parts, name, "key"));
  if (settings.cursor)
    batch.cursor = required_column(settings, columns, target, parts, settings.cursor->column, "cursor");

  Sifter sifter(work, target, columns, cursor, batch);
  for (std::size_t nth = 0; nth < parts.size(); ++nth) {
    Part& part = *parts[nth];
    if (part.rows == 0 || (part.skips_known_rows && part.known_rows == part.rows)) continue;
    Batch::Piece piece{{}, part.from, std::to_string(part.file_number)};
    bool is_direct = !part.from.empty() && settings.key.empty() && !settings.cursor && part.known_rows == 0;
    for (const Column& column : columns) {
      const std::size_t at = column.positions[nth];
      piece.values.push_back(at == nowhere ? "null::varchar" : part.columns[at].sql);
      is_direct = is_direct && (at == nowhere || is_ready(part, part.columns[at], column, target));
    }
    if (is_direct) {
      batch.pieces.push_back(std::move(piece));
      batch.rows += part.rows;
    } else {
      sifter.sift(part, nth);
    }
  }
  sifter.finish();
  return batch;
}

}  // namespace lauter::load
