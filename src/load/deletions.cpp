#include "load/deletions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "load/values.h"
#include "warehouse/row_file.h"

namespace lauter::load {
namespace {

/// Whether `table` has a row with the key of the row `alias`, for which `more` holds too.
std::string has_key_of(const Writer& writer, std::string_view alias, std::string_view table,
                       std::string_view more = "") {
  std::vector<std::string> matches;
  for (const std::size_t at : writer.batch.key)
    matches.push_back(fmt::format("other.{0} = {1}.{0}", writer.name_of(at), alias));
  return fmt::format("exists (select 1 from {} as other where {}{})", table, join(matches, " and "), more);
}

/// Whether the row `held` is one that the source should still have.
std::string is_expected_in_source(const Writer& writer) {
  std::string condition = "1 = 1";
  if (writer.settings.deletes != Deletes::Remove)
    condition = fmt::format("held.{} is null", writer.deleted_at);
  // What came from another table or query cannot have been deleted from this one.
  if (writer.load.source_since != 0)
    condition += " and " + writer.ids().is_from_load("held." + writer.id, writer.load.source_since);
  return condition;
}

KeySum held_key_sum(const Writer& writer, const SourceKeys& source, std::string_view condition) {
  std::vector<KeyColumn> hashed;
  for (std::size_t nth = 0; nth < writer.batch.key.size(); ++nth) {
    const std::size_t at = writer.batch.key[nth];
    if (source.is_hashed[nth]) hashed.push_back({writer.name_of(at), writer.columns[at].type});
  }
  warehouse::BulkPath& bulk = *writer.target.bulk;
  const std::string query =
      key_sum_query(bulk, hashed, fmt::format("{} as held where {}", writer.table, condition));
  writer.target.log(query);
  return read_key_sum(bulk, bulk.respell(query));
}

/// Copies the source's keys into a work table, which also has `_lauter_is_due`, and returns its name. A key
/// that does not fit its columns cannot be in the table, and is left out.
std::string stage_source_keys(Writer& writer, const SourceKeys& source) {
  const std::vector<std::size_t>& key = writer.batch.key;
  warehouse::RowFile file(writer.scratch.new_file());
  std::vector<std::string_view> cells;
  std::vector<std::string> rooms(key.size());
  source.read_all([&](TextRow row) {
    cells.assign(row.begin(), row.end());
    for (std::size_t nth = 0; nth < key.size(); ++nth) {
      const DataType& type = writer.columns[key[nth]].type;
      if (!is_null(cells[nth]) && source.types[nth] != type)
        cells[nth] =
            convert(cells[nth], form_of(source.types[nth]), type, rooms[nth]).value_or(std::string_view());
      if (is_null(cells[nth])) return;
    }
    file.add(cells);
  });

  std::string names;
  std::string definitions;
  std::string values;
  for (std::size_t nth = 0; nth < key.size(); ++nth) {
    const DataType& type = writer.columns[key[nth]].type;
    names += writer.name_of(key[nth]) + ", ";
    definitions += fmt::format("{} {}, ", writer.name_of(key[nth]), writer.target.bulk->type_name(type));
    values += sifted_value(nth, type) + ", ";
  }
  const std::string table = writer.make_work_table(WorkTable::Keys, definitions + "_lauter_is_due integer");
  if (file.rows() == 0) return table;
  writer.target.bulk->write(
      {fmt::format("{} ({}_lauter_is_due)", table, names),
       fmt::format("select {}c{} from {}", values, key.size(), file.finish(key.size() + 1)),
       writer.scratch.bulk(), [&](std::int64_t) { writer.on_rows(0); }});
  writer.target.bulk->gather_statistics(table);
  return table;
}

bool has_missed_rows(const Writer& writer, const std::string& stage, const std::string& keys) {
  std::vector<std::string> signs;
  // A bad row is missing for good, and reading it again would not help.
  if (!writer.settings.keeps_bad_rows) signs.push_back("not " + has_key_of(writer, "due", writer.table));
  if (writer.load.owns_deleted_at)
    signs.push_back(
        has_key_of(writer, "due", writer.table, fmt::format(" and other.{} is not null", writer.deleted_at)));
  return std::ranges::any_of(signs, [&](const std::string& sign) {
    return writer.target.has_rows(fmt::format("{} as due where _lauter_is_due = 1 and not {} and {}", keys,
                                              has_key_of(writer, "due", stage), sign));
  });
}

}  // namespace

void read_keys_once(SourceKeys& keys, warehouse::Scratch& scratch) {
  keys.sum_unread_versions = [ask = std::move(keys.sum_unread_versions), sum = std::optional<KeySum>(),
                              is_asked = false]() mutable {
    if (!std::exchange(is_asked, true)) sum = ask();
    return sum;
  };
  keys.read_all = [read = std::move(keys.read_all), &scratch, width = keys.types.size() + 1,
                   from = std::string()](const warehouse::RowSink& sink) mutable {
    if (from.empty()) {
      warehouse::RowFile file(scratch.new_file());
      read([&](TextRow row) { file.add(row); });
      from = file.finish(width);
    }
    read_texts(scratch, from, width, sink);
  };
}

std::int64_t stage_deleted_rows(Writer& writer, const std::string& stage, const SourceKeys& source) {
  const Target& target = writer.target;
  const std::string is_unread =
      fmt::format("{} and not {}", is_expected_in_source(writer), has_key_of(writer, "held", stage));
  const KeySum held = held_key_sum(writer, source, is_unread);
  if (source.unread == held) return 0;
  // A source that is a log of changes has more unread rows than the table has keys.
  if (source.unread && source.unread->count > held.count && source.sum_unread_versions() == held) return 0;

  const std::string keys = stage_source_keys(writer, source);
  if (has_missed_rows(writer, stage, keys)) throw MissedRows();
  const std::int64_t count =
      target.change(fmt::format("insert into {0} ({1}_lauter_order, {2}) select {1}-row_number() over (order "
                                "by {2}), {3} from {4} as held where {5} and not {6}",
                                stage, writer.each("{0}"), writer.id, load_id_literal(writer.load.load_id),
                                writer.table, is_unread, has_key_of(writer, "held", keys)));
  const Settings& settings = writer.settings;
  if (count > 0 && settings.deletes == Deletes::Remove && !settings.allows_empty && !target.has_rows(keys)) {
    throw Error("no-rows",
                fmt::format("the source has no rows, so `deletes: remove` would empty {}", writer.table))
        .at(settings.places.of("deletes"))
        .hint("the table keeps its old rows. If the source may be empty, set `allow_empty: true`");
  }
  return count;
}

void notice_redated_rows(const Writer& writer, const std::string& stage, const SourceKeys& source,
                         Micros far_future) {
  // The load that starts again leaves no row unread, and so ends here.
  if (!source.unread || source.unread->count == 0 || writer.batch.cursor == nowhere ||
      !writer.columns[writer.batch.cursor].type.is_moment())
    return;
  if (writer.target.has_rows(fmt::format("{} as held where held.{} > {} and {} and not {}", writer.table,
                                         writer.name_of(writer.batch.cursor), timestamp_literal(far_future),
                                         is_expected_in_source(writer), has_key_of(writer, "held", stage))))
    throw MissedRows();
}

}  // namespace lauter::load
