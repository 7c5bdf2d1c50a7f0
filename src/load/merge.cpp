#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "load/json_spellings.h"
#include "load/modes.h"
#include "load/versions.h"

namespace lauter::load {
namespace {

using namespace fmt::literals;

class Merger {
 public:
  Merger(Writer& writer, const WritePlan& plan)
      : writer_(writer), target_(writer.target), plan_(plan), ids_(writer.ids()), versions_(writer, plan) {}

  Written run() {
    writer_.shape_table();
    // A source without rows may not have named its key yet.
    if (std::ranges::contains(writer_.batch.key, nowhere)) return {};
    if (plan_.is_new_key) keep_one_row_for_each_key();
    if (writer_.batch.rows == 0 && plan_.source_keys == nullptr) return {};
    stage_ = writer_.stage_batch();
    if (plan_.had_rows) adopt_held_spellings();
    const std::string candidates = plan_.files.untraced.name.empty() ? stage_ : without_overruled_rows();
    const std::string newest =
        fmt::format("{} where _lauter_order in ({})", stage_, versions_.newest_in(candidates));
    refuse_to_undo_gone_files(newest);
    const std::string is_retraced = is_traced_elsewhere();
    const std::int64_t retraced =
        is_retraced.empty()
            ? 0
            : target_.count(fmt::format("({}) as fresh join {} as held on {} where {} and {} and not {}",
                                        writer_.staged_rows(newest), writer_.table,
                                        versions_.same_key("held", "fresh"), versions_.is_fresh_newer(),
                                        is_retraced, is_changed()));
    const std::int64_t deleted =
        plan_.source_keys == nullptr ? 0 : stage_deleted_rows(writer_, stage_, *plan_.source_keys);
    if (plan_.source_keys != nullptr && plan_.had_future_rows)
      notice_redated_rows(writer_, stage_, *plan_.source_keys, plan_.cursor->far_future());
    if (writer_.batch.rows == 0 && deleted == 0) return {};
    const std::int64_t changed =
        target_.change(merge_statement(newest, deleted > 0, retraced > 0 ? is_retraced : ""));
    return {changed - retraced - deleted, deleted};
  }

 private:
  std::string is_changed() const {
    const std::string differs = versions_.differ("held", "fresh");
    if (!writer_.load.owns_deleted_at) return differs;
    return fmt::format("({0} or held.{1} is distinct from fresh.{1})", differs, writer_.deleted_at);
  }

  /// Whether a held row must get a new id even if no value changes: it now comes from a later file, or from
  /// the source as that is set now. Empty if none can.
  std::string is_traced_elsewhere() const {
    const std::string held_id = "held." + writer_.id;
    if (!plan_.had_rows) return "";
    if (writer_.settings.has_files()) {
      return fmt::format("({0} < fresh.{1} % {2} and fresh.{1} % {2} > {3})", ids_.file_number(held_id),
                         writer_.id, ids_per_load, plan_.files.untraced.last_number);
    }
    if (plan_.source_keys == nullptr || writer_.load.source_since == 0) return "";
    return fmt::format("not ({})", ids_.is_from_load(held_id, writer_.load.source_since));
  }

  /// `newest` is what follows `from` for the rows to merge.
  std::string merge_statement(const std::string& newest, bool has_deleted_rows,
                              const std::string& is_retraced) const {
    const bool owns_deleted_at = writer_.load.owns_deleted_at;
    const std::string source = writer_.staged_rows(newest, ", _lauter_order");
    const bool removes = has_deleted_rows && writer_.settings.deletes == Deletes::Remove;
    return fmt::format(
        R"(merge into {table} as held using ({source}) as fresh on {same_key}{removal}
when matched and {is_newer} and ({is_changed} or {is_retraced}) then update set {changes}{loaded_at} = {time}, {id} = fresh.{id}{mark}
when not matched then insert ({columns}{loaded_at}, {id}) values ({values}{now}, fresh.{id}))",
        "table"_a = writer_.table, "source"_a = source, "same_key"_a = versions_.same_key("held", "fresh"),
        "removal"_a = removes ? "\nwhen matched and fresh._lauter_order < 0 then delete" : "",
        "is_newer"_a = versions_.is_fresh_newer(), "is_changed"_a = is_changed(),
        "is_retraced"_a = is_retraced.empty() ? "1 = 0" : is_retraced,
        "changes"_a = writer_.each("{0} = fresh.{0}"), "loaded_at"_a = writer_.loaded_at,
        "time"_a = is_retraced.empty() ? writer_.now
                                       : fmt::format("case when {} then {} else held.{} end", is_changed(),
                                                     writer_.now, writer_.loaded_at),
        "id"_a = writer_.id,
        "mark"_a = owns_deleted_at ? fmt::format(", {0} = fresh.{0}", writer_.deleted_at) : "",
        "columns"_a = writer_.each("{0}"), "values"_a = writer_.each("fresh.{0}"), "now"_a = writer_.now);
  }

  /// Respells the staged JSON that equals the held row's, so that it counts as unchanged.
  void adopt_held_spellings() {
    const std::string pairs = fmt::format("{} as staged join {} as held on {}", stage_, writer_.table,
                                          versions_.same_key("held", "staged"));
    JsonSpellings spellings(writer_);
    spellings.learn([&](const std::string& column) {
      return fmt::format(
          "select held.{0} from {1} where held.{0} <> staged.{0} "
          "union all select staged.{0} from {1} where held.{0} <> staged.{0}",
          column, pairs);
    });
    for (const Column& column : writer_.columns) {
      if (!spellings.varies(column)) continue;
      const std::string name = target_.quote(column.name);
      target_.run(fmt::format(
          R"(merge into {0} as fresh using (
  select staged._lauter_order, held.{1} from {2} where held.{1} <> staged.{1} and {3} = {4}
) as same on fresh._lauter_order = same._lauter_order when matched then update set {1} = same.{1})",
          stage_, name, pairs, spellings.usual("held." + name), spellings.usual("staged." + name)));
    }
  }

  /// The table was filled without this key, so it may have several rows for one, or rows with none.
  void keep_one_row_for_each_key() {
    std::vector<std::string> nulls;
    for (const std::size_t at : writer_.batch.key) nulls.push_back(writer_.name_of(at) + " is null");
    const std::string lacks_key = fmt::format("({})", join(nulls, " or "));
    const std::string key = versions_.key();
    if (!target_.has_rows(
            fmt::format("{} group by {} having count(*) > 1 or {}", writer_.table, key, lacks_key)))
      return;
    const Span place = writer_.settings.places.of("key");
    if (!plan_.reloads) {
      throw Error(
          "key-not-unique",
          fmt::format("{} was loaded without this key, and does not have one row for each", writer_.table))
          .at(place)
          .hint(
              "load it once with --reload --select, which keeps the newest row of each key; nothing was "
              "loaded");
    }
    if (target_.has_rows(fmt::format("{} where {} and not {}", writer_.table, lacks_key,
                                     ids_.is_from_files(writer_.id, plan_.files.swapped)))) {
      throw Error("key-not-unique", fmt::format("{} has rows whose key is NULL", writer_.table))
          .at(place)
          .hint("delete those rows or fill in their key, and load with --reload again; nothing was loaded");
    }
    writer_.rewrite(fmt::format(R"(select {names} from (
  select {names}, row_number() over (partition by {key} order by {order}) as _lauter_place
  from {table} where not {lacks_key}) as versions where _lauter_place = 1)",
                                "names"_a = writer_.all_names(), "key"_a = key,
                                "order"_a = versions_.newest_held_first(), "table"_a = writer_.table,
                                "lacks_key"_a = lacks_key));
  }

  /// An untraced row does not say which file it came from, but an unchanged file that has the same row does.
  /// Returns what follows `from` for the staged rows that no such file overrules.
  std::string without_overruled_rows() const {
    const UntracedFiles& untraced = plan_.files.untraced;
    if (untraced.witnesses.empty()) return stage_;
    std::vector<std::string> numbers;
    for (const std::int64_t number : untraced.witnesses) numbers.push_back(std::to_string(number));
    const auto file_of = [&](std::string_view alias) {
      return fmt::format("{}.{} % {}", alias, writer_.id, ids_per_load);
    };
    const auto is_witness = [&](std::string_view alias) {
      return fmt::format("{} in ({})", file_of(alias), join(numbers, ", "));
    };
    return fmt::format(
        R"((select * from {stage} as staged where {may_write} and not exists (select 1 from (
  select fresh._lauter_order from {stage} as fresh join {table} as held on {fresh_matches}
  join {stage} as witness on {witness_matches}
  where {is_untraced} and {is_witness} and not {differs} and ({is_later} or {fresh_is_witness})
) as overruled where overruled._lauter_order = staged._lauter_order)) as candidates)",
        "stage"_a = stage_,
        "may_write"_a = plan_.files.swapped.empty() ? "not " + is_witness("staged") : "1 = 1",
        "table"_a = writer_.table, "fresh_matches"_a = versions_.same_key("held", "fresh"),
        "witness_matches"_a = versions_.same_key("held", "witness"),
        "is_untraced"_a = ids_.is_untraced("held." + writer_.id), "is_witness"_a = is_witness("witness"),
        "differs"_a = versions_.differ("held", "witness"),
        "is_later"_a = fmt::format("{} > {}", file_of("witness"), file_of("fresh")),
        "fresh_is_witness"_a = is_witness("fresh"));
  }

  /// Nothing tells whether an untraced row came from a file that is gone.
  void refuse_to_undo_gone_files(const std::string& newest) const {
    const UntracedFiles& untraced = plan_.files.untraced;
    if (untraced.last_gone_number == 0 ||
        !target_.has_rows(fmt::format(
            "(select * from {}) as fresh join {} as held on {} where {} and fresh.{} % {} < {} and {}",
            newest, writer_.table, versions_.same_key("held", "fresh"),
            ids_.is_untraced("held." + writer_.id), writer_.id, ids_per_load, untraced.last_gone_number,
            versions_.differ("held", "fresh"))))
      return;
    throw untraced_rows(untraced.name,
                        "its rows may undo those of a later file that is gone. If they are to win, deliver "
                        "them in a new file");
  }

  Writer& writer_;
  const Target& target_;
  const WritePlan& plan_;
  RowIds ids_;
  Versions versions_;
  std::string stage_;
};

}  // namespace

Written merge_rows(Writer& writer, const WritePlan& plan) { return Merger(writer, plan).run(); }

}  // namespace lauter::load
