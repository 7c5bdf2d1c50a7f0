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

}  // namespace

std::int64_t Writer::append() {
  shape_table();
  if (target.has_transactions) {
    copy_into_table();
    return batch.rows;
  }
  return through_stage([&](const std::string& stage) {
    return fmt::format("insert into {0} ({1}{2}) select {1}{3} from {4}", target.table.render(), each("{0}"),
                       own_names(), own_values(), stage);
  });
}

std::int64_t Writer::append_missing() {
  shape_table();
  // A row is the same as before even if it now has more columns.
  std::vector<std::string> compared;
  for (const Column& column : columns) {
    if (column.stored) compared.push_back(target.quote(column.name));
  }
  if (compared.empty()) compared.emplace_back("_lauter_order is null");
  return through_stage([&](const std::string& stage) {
    // Among equal rows those of the table come first, and as many from the stage are passed over.
    return fmt::format(R"(insert into {0} ({1}{2})
select {1}{3} from (
  select {1}_lauter_order,
         row_number() over (partition by {5} order by _lauter_order) as _lauter_place,
         sum(case when _lauter_order < 0 then 1 else 0 end) over (partition by {5}) as _lauter_held
  from (select {1}_lauter_order from {4}
        union all
        select {1}-1 from {0} where {6} >= (select min({6}) from {4}) or {6} is null) as either
) as ranked where _lauter_order >= 0 and _lauter_place > 2 * _lauter_held order by _lauter_order)",
                       target.table.render(), each("{0}"), own_names(), own_values(), stage,
                       join(compared, ", "), target.quote(columns[batch.cursor].name));
  });
}

std::int64_t Writer::merge() {
  shape_table();
  return through_stage([&](const std::string& stage) {
    std::vector<std::string> key;
    std::vector<std::string> matches;
    for (const std::size_t at : batch.key) {
      key.push_back(target.quote(columns[at].name));
      matches.push_back(fmt::format("held.{0} = fresh.{0}", key.back()));
    }
    return fmt::format(R"(merge into {0} as held
using (select * from {1} where _lauter_order in (select max(_lauter_order) from {1} group by {2})) as fresh on {3}
when matched and ({4}false) then update set {5}{6} = {7}, {8} = {9}
when not matched then insert ({10}{11}) values ({12}{13}))",
                       target.table.render(), stage, join(key, ", "), join(matches, " and "),
                       each("held.{0} is distinct from fresh.{0}", " or "), each("{0} = fresh.{0}"),
                       target.quote("_loaded_at"), timestamp_literal(load.loaded_at),
                       target.quote("_load_id"), load_id_literal(load.load_id), each("{0}"), own_names(),
                       each("fresh.{0}"), own_values());
  });
}

std::int64_t Writer::replace() {
  if (target.has_transactions) {
    shape_table();
    if (!stored.empty()) target.run("delete from " + target.table.render());
    copy_into_table();
    return batch.rows;
  }
  const auto swap = [&](const std::string& stage) {
    return fmt::format("create or replace table {} as select {}{} as {}, cast({} as {}) as {} from {}",
                       target.table.render(), each("{0}"), timestamp_literal(load.loaded_at),
                       target.quote("_loaded_at"), warehouse::string_literal(load.load_id),
                       target.type_name(DataType::Kind::BigInt), target.quote("_load_id"), stage);
  };
  if (batch.rows > 0) {
    through_stage(swap);
    return batch.rows;
  }
  target.run(swap(
      fmt::format("(select {}1 as _lauter_order) as nothing where 1 = 0", each("cast(null as {1}) as {0}"))));
  return 0;
}

void Writer::shape_table() const {
  using enum DataType::Kind;
  const std::string table = target.table.render();
  const TypedColumn own_columns[] = {{"_loaded_at", {Timestamp}}, {"_load_id", {BigInt}}};
  const auto definition = [&](const std::string& name, const DataType& type) {
    return fmt::format("{} {}", target.quote(name), target.bulk->type_name(type));
  };
  if (stored.empty()) {
    target.run(fmt::format("create table {} ({}{}, {})", table, each("{0} {1}"),
                           definition("_loaded_at", {Timestamp}), definition("_load_id", {BigInt})));
    return;
  }
  for (const auto& [name, type] : own_columns) {
    const auto found = std::ranges::find_if(
        stored, [&](const TypedColumn& column) { return equals_ignoring_case(column.name, name); });
    if (found == stored.end()) {
      target.run(fmt::format("alter table {} add column {}", table, definition(name, type)));
    } else if (found->type.kind == TimestampTz || found->type.kind == Date) {
      throw Error("type-change", fmt::format("the column '{}' of {} is {}, but loads write {} there", name,
                                             table, to_string(found->type), to_string(type)))
          .hint("rename that column; nothing was loaded");
    }
  }
  for (const Column& column : columns) {
    if (!column.stored)
      target.run(fmt::format("alter table {} add column {}", table, definition(column.name, column.type)));
    if (!needs_change(column, target)) continue;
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
}

void Writer::copy_into(const std::string& table, const std::string& more_names,
                       const std::function<std::string(const Batch::Piece&)>& more_values) const {
  std::int64_t copied = 0;
  for (const Batch::Piece& piece : batch.pieces) {
    std::vector<std::string> values = piece.values;
    values.push_back(more_values(piece));
    const std::string select = fmt::format("select {} from {}", join(values, ", "), piece.from);
    target.log(fmt::format("Copying into {}: {}", table, select));
    copied += target.bulk->write(
        {fmt::format("{} ({}{})", table, each("{0}"), more_names), select, scratch.bulk(), on_rows,
         fmt::format("select {}{} from {} where 1 = 0", each("{0}"), more_names, table)});
  }
  on_read();
  if (copied != batch.rows)
    throw Error("rows-lost", fmt::format("{} rows were read, but the warehouse took {}", batch.rows, copied))
        .hint("nothing was loaded");
}

void Writer::copy_into_table() const {
  copy_into(target.table.render(), own_names(), [&](const Batch::Piece&) { return own_values(); });
}

std::int64_t Writer::through_stage(
    const std::function<std::string(const std::string& stage)>& make_sql) const {
  if (batch.rows == 0) return 0;
  const std::string stage = target.stage(load.load_id);
  target.run(fmt::format("create {}table {} ({}_lauter_order {})",
                         target.bulk->has_temporary_tables() ? "temporary " : "", stage, each("{0} {1}"),
                         target.type_name(DataType::Kind::BigInt)));
  copy_into(stage, "_lauter_order",
            [](const Batch::Piece& piece) { return piece.order.empty() ? "0" : piece.order; });
  target.bulk->gather_statistics(stage);
  const std::int64_t changed = target.change(make_sql(stage));
  target.run("drop table " + stage);
  return changed;
}

std::string Writer::each(std::string_view pattern, std::string_view separator) const {
  std::string all;
  for (const Column& column : columns)
    all.append(
           fmt::format(fmt::runtime(pattern), target.quote(column.name), target.bulk->type_name(column.type)))
        .append(separator);
  return all;
}

std::string Writer::own_names() const {
  return fmt::format("{}, {}", target.quote("_loaded_at"), target.quote("_load_id"));
}

std::string Writer::own_values() const {
  return fmt::format("{}, {}", timestamp_literal(load.loaded_at), load_id_literal(load.load_id));
}

}  // namespace lauter::load
