#include "load/bad_rows.h"

#include <fmt/format.h>

#include "context/secrets.h"

namespace lauter::load {

warehouse::Relation side_table(warehouse::Relation table) {
  *table.identifier += "__bad_rows";
  return table;
}

void BadRows::add(const Place& place, std::string_view reason, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (!file_) first_ = printable(fmt::format("{}: {}", place.str(), reason));
  if (!settings_.keeps_bad_rows) {
    throw Error("bad-row", first_)
        .hint(fmt::format(
            "mend {} {}, or set `bad_rows: keep` to put such rows in a side table; nothing was loaded",
            place.is_line ? "line" : "row", place.number));
  }
  if (!file_) file_.emplace(scratch_.new_file());
  const std::string cells[] = {printable(context::scrub_secrets(place.origin)), std::to_string(place.number),
                               printable(context::scrub_secrets(reason)),
                               printable(context::scrub_secrets(text))};
  file_->add({{cells[0], cells[1], cells[2], cells[3], file_number_}});
}

void BadRows::prepare(const Target& target) const {
  using enum DataType::Kind;
  if (!file_ || !target.connection.columns_of(side_table(target)).empty()) return;
  target.run(
      fmt::format("create table if not exists {0} (file {1}, line {2}, reason {1}, content {1}, _loaded_at "
                  "{3}, _load_id {2})",
                  side_table(target).render(), target.type_name(Text), target.type_name(BigInt),
                  target.type_name(Timestamp)));
}

void BadRows::write(const Target& target, const State& load) {
  if (!file_) return;
  target.bulk->write(
      {side_table(target).render() + " (file, line, reason, content, _loaded_at, _load_id)",
       fmt::format("select c0, c1, c2, c3, {}, {} + c4::bigint from {}", timestamp_literal(load.loaded_at),
                   load_id_literal(load.load_id), file_->finish(5)),
       scratch_.bulk(), [](std::int64_t) {}});
}

void BadRows::forget(const Target& target, const State& load, std::span<const FileRows> files) {
  if (files.empty() || target.connection.columns_of(side_table(target)).empty()) return;
  target.run(fmt::format("delete from {} where {}", side_table(target).render(),
                         RowIds{load.first_load_id, load.load_id}.is_from_files("_load_id", files)));
}

}  // namespace lauter::load
