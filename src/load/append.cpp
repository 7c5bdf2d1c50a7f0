#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "load/json_spellings.h"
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
    const bool compares = plan_.may_overlap || !files_.rewritten.empty() || !files_.untraced.name.empty();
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
    if (!files_.untraced.name.empty() && lacks_any_of(ids_.is_untraced(writer_.id), Scope::Table))
      throw untraced_rows(files_.untraced.name,
                          "the table has rows that no file now has. Load without --reload");
    if (fills_late_columns()) return refill();
    return insert(missing_rows(), " order by _lauter_order");
  }

 private:
  /// Where a row is looked for.
  enum class Scope : std::uint8_t { Table, OwnFile };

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

  /// The rows of the stage and some of the table's, side by side. The table's have an order of -1.
  struct Comparison {
    /// What follows `from`.
    std::string rows;
    /// Expressions over `rows`, which are all alike for rows of equal value.
    std::string values;
  };

  Comparison compare_with(std::string_view is_held, Scope scope) const {
    const std::string file = fmt::format("{} % {}", writer_.id, ids_per_load);
    std::string rows = fmt::format(
        R"((select {names}, _lauter_order, {file} as _lauter_file, {scope} as _lauter_scope
  from ({staged}) as staged
  union all select {names}, -1, -1, {scope} from {table} where {is_held}) as either)",
        "names"_a = writer_.all_names(), "file"_a = file, "scope"_a = scope == Scope::OwnFile ? file : "0",
        "staged"_a = writer_.staged_rows(stage_, ", _lauter_order"), "table"_a = writer_.table,
        "is_held"_a = is_held);

    std::vector<std::string> early = {"_lauter_scope"};
    std::vector<std::string> late;
    std::string respelled;
    for (std::size_t at = 0; at < writer_.columns.size(); ++at) {
      const Column& column = writer_.columns[at];
      // A query that is read again may have lost a column.
      if (plan_.reloads && !writer_.settings.has_files() && !column.is_incoming()) continue;
      std::string value = writer_.name_of(at);
      if (spellings_.varies(column)) {
        respelled += fmt::format(", {} as _lauter_json_{}", spellings_.usual("either." + value), at);
        value = fmt::format("_lauter_json_{}", at);
      }
      const auto added = writer_.load.late_columns.find(to_lower(column.name));
      if (added == writer_.load.late_columns.end()) {
        early.push_back(value);
      } else {
        // A row from before the column was there is the same row, whatever it has in that column now.
        late.push_back(fmt::format("case when _lauter_first < {} then null else {} end",
                                   timestamp_literal(added->second), value));
      }
    }
    if (!respelled.empty()) rows = fmt::format("(select either.*{} from {}) as either", respelled, rows);
    if (!late.empty()) {
      rows =
          fmt::format("(select either.*, min({}) over (partition by {}) as _lauter_first from {}) as either",
                      writer_.loaded_at, join(early, ", "), rows);
    }
    early.insert(early.end(), late.begin(), late.end());
    return {rows, join(early, ", ")};
  }

  /// One row for each time that a value stands in the table or in any one file, whichever has it most often.
  /// Where several have that row, it is taken from the first by `_lauter_order` in `direction`.
  std::string distinct_rows(const Comparison& comparison, std::string_view direction) const {
    return fmt::format(R"(select {names} from (
  select counted.*, row_number() over (partition by {values}, _lauter_nth order by _lauter_order {direction})
    as _lauter_place
  from (select either.*, row_number() over (partition by {values}, _lauter_file order by _lauter_order)
          as _lauter_nth
        from {rows}) as counted
) as ranked where _lauter_place = 1)",
                       "names"_a = writer_.all_names(), "values"_a = comparison.values,
                       "direction"_a = direction, "rows"_a = comparison.rows);
  }

  /// SQL for the rows of the stage that the table will otherwise lack.
  std::string missing_rows() const {
    const std::string is_held =
        fmt::format("{} and not {}", plan_.may_overlap ? is_in_reach() : is_from_rewritten_file(),
                    swapped_.empty() ? "(1 = 0)" : swapped_);
    return distinct_rows(compare_with(is_held, plan_.may_overlap ? Scope::Table : Scope::OwnFile), "asc") +
           " and _lauter_order >= 0";
  }

  /// Whether the table has some value among these rows more often than the stage has it.
  bool lacks_any_of(std::string_view is_held, Scope scope) const {
    const Comparison comparison = compare_with(is_held, scope);
    return target_.has_rows(
        fmt::format("{} group by {} having sum(case when _lauter_order < 0 then 1 else -1 end) > 0",
                    comparison.rows, comparison.values));
  }

  void check_rewritten_files() const {
    for (const RewrittenFile& file : files_.rewritten) {
      const std::string is_held = ids_.is_from_files(writer_.id, {&file.held, 1});
      // Rows that are held under another file cannot be checked.
      if (target_.count(fmt::format("{} where {}", writer_.table, is_held)) != file.rows_before ||
          lacks_any_of(is_held, Scope::OwnFile))
        throw changed_file(writer_.settings, file.name);
    }
  }

  bool fills_late_columns() const {
    return plan_.reloads && !writer_.settings.has_files() && !writer_.load.late_columns.empty();
  }

  /// Puts each row of the stage in the place of the same row of the table, which may lack a column's value.
  Written refill() {
    writer_.rewrite(distinct_rows(compare_with("1 = 1", Scope::Table), "desc"));
    return {writer_.batch.rows};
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
