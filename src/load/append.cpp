#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "load/comparison.h"
#include "load/modes.h"

namespace lauter::load {
namespace {

using namespace fmt::literals;

class Appender {
 public:
  Appender(Writer& writer, const WritePlan& plan)
      : writer_(writer),
        target_(writer.target),
        plan_(plan),
        files_(plan.files),
        ids_(writer.ids()),
        spellings_(writer) {
    if (!files_.swapped.empty()) swapped_ = ids_.is_from_files(writer.id, files_.swapped);
    if (!files_.untraced.name.empty())
      swapped_ = fmt::format("({} or {})", swapped_, ids_.is_untraced(writer.id));
  }

  Written run() {
    if (writer_.batch.rows == 0 && !swapped_.empty()) refuse_to_swap_all_for_nothing();
    writer_.shape_table();
    const bool meets_fileless_rows = reloads_over_fileless_rows();
    const bool compares = plan_.may_overlap || meets_fileless_rows || !files_.rewritten.empty() ||
                          !files_.untraced.name.empty();
    if (!compares && target_.has_transactions) {
      const std::int64_t deleted = delete_swapped();
      writer_.copy_into_table();
      return {writer_.batch.rows, deleted};
    }
    if (writer_.batch.rows == 0 && swapped_.empty() && files_.rewritten.empty()) return {};
    stage_ = writer_.stage_batch();
    if (!compares) return insert(writer_.staged_rows(stage_));

    spellings_.learn([&](const std::string& column) {
      return fmt::format("select {0} from {1} union all select {0} from {2} where {3}", column, stage_,
                         writer_.table, rows_in_question());
    });
    check_rewritten_files();
    check_untraced_rows();
    if (plan_.reloads && !writer_.settings.has_files()) {
      const Comparison whole = compare("1 = 1", Pairing::Overlapping, Likeness::Redelivered);
      refuse_rewritten_rows(whole);
      if (!writer_.load.late_columns.empty()) {
        // The table's rows may lack the values of those columns.
        writer_.rewrite(whole.refreshed_rows());
        return {writer_.batch.rows};
      }
    }
    const std::string stays = swapped_.empty() ? "" : " and not " + swapped_;
    const Comparison comparison =
        plan_.may_overlap     ? compare(is_in_reach() + stays, Pairing::Overlapping, Likeness::Redelivered)
        : meets_fileless_rows ? compare(is_fileless(), Pairing::Pooled, Likeness::Redelivered)
                              : compare(is_from_rewritten_file() + stays, Pairing::OwnFile, Likeness::Exact);
    return insert(comparison.missing_rows(), " order by _lauter_order");
  }

 private:
  void refuse_to_swap_all_for_nothing() const {
    if (writer_.settings.allows_empty || !plan_.had_rows ||
        target_.has_rows(fmt::format("{} where not {}", writer_.table, swapped_)))
      return;
    throw Error("no-rows", fmt::format("the files now have no rows, which would empty {}", writer_.table))
        .hint("the table keeps its old rows. If the source may be empty, set `allow_empty: true`");
  }

  /// SQL over the table: whether a row lies where the batch's cursors do.
  std::string is_in_reach() const {
    if (writer_.batch.cursor == nowhere) return "1 = 1";
    return fmt::format("({0} >= (select min({0}) from {1}) or {0} is null)",
                       writer_.name_of(writer_.batch.cursor), stage_);
  }

  std::string is_from_rewritten_file() const {
    std::vector<FileRows> held;
    for (const RewrittenFile& file : files_.rewritten) held.push_back(file.held);
    return ids_.is_from_files(writer_.id, held);
  }

  /// SQL over the table: whether any comparison of this load may need the row.
  std::string rows_in_question() const {
    if (plan_.reloads) return "1 = 1";
    return fmt::format("{} or {}", plan_.may_overlap ? is_in_reach() : "1 = 0", is_from_rewritten_file());
  }

  std::string is_fileless() const { return ids_.file_number(writer_.id) + " = 0"; }

  /// Rows that were taken over, or came from another kind of source, may be the very rows of the files.
  bool reloads_over_fileless_rows() const {
    return plan_.reloads && !plan_.may_overlap && !plan_.had_untraced_files &&
           target_.has_rows(fmt::format("{} where {}", writer_.table, is_fileless()));
  }

  Comparison compare(std::string_view is_held, Pairing pairing, Likeness likeness) const {
    return {writer_, plan_, spellings_, stage_, is_held, pairing, likeness};
  }

  /// Throws unless each file that was written anew still has all the rows that it gave before.
  void check_rewritten_files() const {
    if (files_.rewritten.empty()) return;
    const std::string is_held = is_from_rewritten_file();
    const std::string query = fmt::format(
        R"(select cast(file_number as bigint) as file_number, cast(sum(held) as bigint) as held from (
  select {id} % {ids} as file_number, 1 as held from {table} where {is_held}
  union all select _lauter_scope, -1 from {surpluses} where _lauter_surplus > 0
) as counted group by file_number)",
        "id"_a = writer_.id, "ids"_a = ids_per_load, "table"_a = writer_.table, "is_held"_a = is_held,
        "surpluses"_a = compare(is_held, Pairing::OwnFile, Likeness::Exact).surpluses());
    std::map<std::int64_t, std::int64_t> confirmed_rows;
    for (const std::vector<Value>& row : target_.run(query).rows)
      confirmed_rows[row[0].as_int()] = row[1].as_int();
    for (const RewrittenFile& file : files_.rewritten) {
      // The count falls short if a value is gone, and also if a row is held under another file.
      if (confirmed_rows[file.held.number] != file.rows_before)
        throw changed_file(writer_.settings, file.name);
    }
  }

  /// The untraced rows are about to be swapped for those of the files of their time, which must have them
  /// all.
  void check_untraced_rows() const {
    if (files_.untraced.name.empty()) return;
    const std::string of_that_time =
        plan_.may_overlap ? stage_
                          : fmt::format("{} where {} % {} in ({})", stage_, writer_.id, ids_per_load,
                                        fmt::join(files_.untraced.witnesses, ", "));
    const Comparison comparison(writer_, plan_, spellings_, of_that_time, ids_.is_untraced(writer_.id),
                                Pairing::Pooled, Likeness::Exact);
    if (target_.has_rows(comparison.surpluses() + " where _lauter_surplus > 0"))
      throw untraced_rows(files_.untraced.name,
                          "the table has rows that no file now has. Load without --reload");
  }

  /// If the source has both lost and gained rows at one value of the cursor, those may well be the same rows
  /// with other values, which would then stand in the table twice.
  void refuse_rewritten_rows(const Comparison& whole) const {
    if (writer_.batch.cursor == nowhere) return;
    const std::string cursor = writer_.name_of(writer_.batch.cursor);
    // At the last value any load would add a changed row, as a new version.
    const std::string is_settled =
        writer_.load.source_since == writer_.load.load_id
            ? cursor + " is not null"
            : fmt::format("{0} < (select max({0}) from {1})", cursor, writer_.table);
    if (!target_.has_rows(fmt::format(
            "{} where {} group by {} having min(_lauter_surplus) < 0 and max(_lauter_surplus) > 0",
            whole.surpluses(cursor), is_settled, cursor)))
      return;
    throw Error("needs-key",
                fmt::format("old rows of {} seem to come with other values now, and without a key "
                            "--reload would add them a second time",
                            writer_.table))
        .at(writer_.settings.places.of("from"))
        .hint(
            "add a `key`, or empty the table to load it afresh. If they really are other rows, reload once "
            "from a source that gives both the old and the new; nothing was loaded");
  }

  std::int64_t delete_swapped() const {
    return swapped_.empty() ? 0
                            : target_.change(fmt::format("delete from {} where {}", writer_.table, swapped_));
  }

  /// Adds the rows of a query, in that `order` if it can, and removes those of the files that are swapped.
  Written insert(const std::string& select, std::string_view order = "") const {
    if (target_.has_transactions || swapped_.empty()) {
      const std::int64_t deleted = delete_swapped();
      return {target_.change(
                  fmt::format("insert into {} ({}) {}{}", writer_.table, writer_.all_names(), select, order)),
              deleted};
    }
    // Only `merge` can do both in one statement. Each id to remove is a row of its source. The ids are set
    // aside first, since an engine may let a late part of that source see the rows that the statement has
    // inserted.
    const std::string number = target_.type_name(DataType::Kind::BigInt);
    const std::string gone = writer_.make_work_table(WorkTable::Keys, "_lauter_gone " + number);
    target_.run(fmt::format("insert into {} select distinct coalesce({}, 0) from {} where {}", gone,
                            writer_.id, writer_.table, swapped_));
    const std::int64_t deleted = target_.count(fmt::format("{} where {}", writer_.table, swapped_));
    const std::int64_t changed = target_.change(fmt::format(
        R"(merge into {table} as held using (
  select {columns}{id}, cast(null as {number}) as _lauter_gone from ({select}) as added
  union all select {nulls}cast(null as {number}), _lauter_gone from {gone}
) as fresh on coalesce(held.{id}, 0) = fresh._lauter_gone
when matched then delete
when not matched then insert ({columns}{loaded_at}, {id}) values ({values}{now}, fresh.{id}))",
        "table"_a = writer_.table, "columns"_a = writer_.each("{0}"), "id"_a = writer_.id,
        "number"_a = number, "select"_a = select, "nulls"_a = writer_.each("cast(null as {1})"),
        "gone"_a = gone, "loaded_at"_a = writer_.loaded_at, "values"_a = writer_.each("fresh.{0}"),
        "now"_a = writer_.now));
    return {changed - deleted, deleted};
  }

  Writer& writer_;
  const Target& target_;
  const WritePlan& plan_;
  const FileChanges& files_;
  RowIds ids_;
  JsonSpellings spellings_;
  /// SQL over the table for the rows that this load removes; empty if there are none.
  std::string swapped_;
  std::string stage_;
};

}  // namespace

Written append_rows(Writer& writer, const WritePlan& plan) { return Appender(writer, plan).run(); }

}  // namespace lauter::load
