#include "load/writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace lauter::load {
namespace {

/// Engines report a type of their own, or a length that they do not keep, as some other.
bool needs_change(const Column& column, const Target& target) {
  using enum DataType::Kind;
  if (!column.stored || column.type == *column.stored) return false;
  if (column.type.kind == Other) return column.stored->kind == Text && column.starts_afresh;
  return column.type.kind != Text || column.stored->kind != Text || target.table.dialect->limits_string_sizes;
}

void change_column_type(const Target& target, const Column& column) {
  const std::string type = target.bulk->type_name(column.type);
  target.log(
      fmt::format("Changing the column '{}' from {} to {}", column.name, to_string(*column.stored), type));
  try {
    target.bulk->change_type(target.table, column.name, type,
                             fmt::format("cast({} as {})", column.starts_afresh ? "null" : "{}", type));
  } catch (const warehouse::SqlError& error) {
    throw Error("type-change", fmt::format("cannot change the column '{}' from {} to {}: {}", column.name,
                                           to_string(*column.stored), type, error.what()));
  }
}

std::string column_definition(const Target& target, const TypedColumn& column) {
  return fmt::format("{} {}", target.quote(column.name), target.bulk->type_name(column.type));
}

std::string all_definitions(const Writer& writer) {
  std::vector<std::string> own;
  for (const TypedColumn& column : writer.own_columns())
    own.push_back(column_definition(writer.target, column));
  return writer.each("{0} {1}") + join(own, ", ");
}

/// Copies the batch into `table`, with each row's id and one more column, whose value `more_of` gives.
void copy_batch(const Writer& writer, const std::string& table, const std::string& more_name,
                const std::function<std::string(const Batch::Piece&)>& more_of) {
  const std::string names = fmt::format("{}{}, {}", writer.each("{0}"), more_name, writer.id);
  std::int64_t copied = 0;
  for (const Batch::Piece& piece : writer.batch.pieces) {
    std::vector<std::string> values = piece.values;
    values.push_back(more_of(piece));
    values.push_back(fmt::format("{} + {}", load_id_literal(writer.load.load_id), piece.file_number));
    const std::string select = fmt::format("select {} from {}", join(values, ", "), piece.from);
    writer.target.log(fmt::format("Copying into {}: {}", table, select));
    copied += writer.target.bulk->write({fmt::format("{} ({})", table, names), select, writer.scratch.bulk(),
                                         writer.on_rows,
                                         fmt::format("select {} from {} where 1 = 0", names, table)});
  }
  writer.on_read();
  if (copied == writer.batch.rows) return;
  throw Error("rows-lost",
              fmt::format("{} rows were read, but the warehouse took {}", writer.batch.rows, copied))
      .hint("nothing was loaded");
}

}  // namespace

void Writer::shape_table() const {
  using enum DataType::Kind;
  if (stored.empty()) {
    target.run(fmt::format("create table {} ({})", table, all_definitions(*this)));
    return;
  }
  const auto add = [&](const TypedColumn& column) {
    target.run(fmt::format("alter table {} add column {}", table, column_definition(target, column)));
  };
  for (const TypedColumn& own : own_columns()) {
    const auto found = std::ranges::find_if(
        stored, [&](const TypedColumn& column) { return equals_ignoring_case(column.name, own.name); });
    if (found == stored.end()) {
      add(own);
    } else if (found->type.kind == TimestampTz || found->type.kind == Date) {
      throw Error("type-change", fmt::format("the column '{}' of {} is {}, but loads write {} there",
                                             own.name, table, to_string(found->type), to_string(own.type)))
          .hint("rename that column; nothing was loaded");
    }
  }
  for (const Column& column : columns) {
    if (!column.stored) add({column.name, column.type});
    if (needs_change(column, target)) change_column_type(target, column);
  }
}

void Writer::copy_into_table() const {
  copy_batch(*this, table, loaded_at, [&](const Batch::Piece&) { return now; });
}

std::string Writer::stage_batch() {
  const std::string number = target.type_name(DataType::Kind::BigInt);
  const std::string stage = make_work_table(
      WorkTable::Stage, fmt::format("{0}_lauter_order {1}, {2} {1}", each("{0} {1}"), number, id));
  copy_batch(*this, stage, "_lauter_order",
             [](const Batch::Piece& piece) { return piece.order.empty() ? "0" : piece.order; });
  target.bulk->gather_statistics(stage);
  return stage;
}

std::string Writer::make_work_table(WorkTable role, std::string_view definitions) {
  const std::string name = target.work_table(role, load.load_id);
  target.run(fmt::format("create {}table {} ({})", target.bulk->has_temporary_tables() ? "temporary " : "",
                         name, definitions));
  return work_tables.emplace_back(name);
}

void Writer::drop_work_tables() {
  for (const std::string& name : std::exchange(work_tables, {})) target.run("drop table " + name);
}

void Writer::rewrite(std::string_view select) {
  if (!target.has_transactions) {
    target.run(fmt::format("create or replace table {} as {}", table, select));
    return;
  }
  const std::string kept = make_work_table(WorkTable::Kept, all_definitions(*this));
  target.run(fmt::format("insert into {} ({}) {}", kept, all_names(), select));
  target.run("delete from " + table);
  target.run(fmt::format("insert into {0} ({1}) select {1} from {2}", table, all_names(), kept));
}

std::string Writer::each(std::string_view pattern, std::string_view separator) const {
  std::string all;
  for (const Column& column : columns)
    all.append(
           fmt::format(fmt::runtime(pattern), target.quote(column.name), target.bulk->type_name(column.type)))
        .append(separator);
  return all;
}

std::vector<TypedColumn> Writer::own_columns() const {
  using enum DataType::Kind;
  std::vector<TypedColumn> own = {{"_loaded_at", {Timestamp}}, {"_load_id", {BigInt}}};
  if (load.owns_deleted_at) own.push_back({"_deleted_at", {Timestamp}});
  return own;
}

std::string Writer::all_names() const {
  return fmt::format("{}{}, {}{}", each("{0}"), loaded_at, id, load.owns_deleted_at ? ", " + deleted_at : "");
}

std::string Writer::staged_rows(std::string_view stage, std::string_view more) const {
  const std::string mark = fmt::format(", case when _lauter_order < 0 then {} end as {}", now, deleted_at);
  return fmt::format("select {}{} as {}, {}{}{} from {}", each("{0}"), now, loaded_at, id,
                     load.owns_deleted_at ? mark : "", more, stage);
}

}  // namespace lauter::load
