#include "load/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "load/json_part.h"

namespace lauter::load {
namespace {

using namespace fmt::literals;

/// The position of the column that the option `filename` adds; `nowhere` if there is none.
std::size_t file_name_column(const Writer& writer) {
  const auto* files = std::get_if<FilesSource>(&writer.settings.from);
  if (files == nullptr || !files->options.get("filename").truthy()) return nowhere;
  return find_column(writer.columns, writer.target, files->options.get("filename").string_or("filename"));
}

/// SQL for whether a row was delivered without the column at this position; empty if none was.
std::string lacked_column(const Writer& writer, const WritePlan& plan, std::size_t at) {
  std::vector<std::string> cases;
  const auto& late_columns = writer.load.late_columns;
  if (const auto added = late_columns.find(to_lower(writer.columns[at].name)); added != late_columns.end())
    cases.push_back(fmt::format("{} < {}", writer.loaded_at, timestamp_literal(added->second)));
  if (!plan.files_without[at].empty())
    cases.push_back(fmt::format("_lauter_file in ({})", fmt::join(plan.files_without[at], ", ")));
  return join(cases, " or ");
}

}  // namespace

Comparison::Comparison(const Writer& writer, const WritePlan& plan, const JsonSpellings& spellings,
                       std::string_view staged, std::string_view is_held, Pairing pairing, Likeness likeness)
    : names_(writer.all_names()) {
  const std::string file = fmt::format("{} % {}", writer.id, ids_per_load);
  rows_ = fmt::format(
      R"((select {names}, _lauter_order, {file} as _lauter_file, {scope} as _lauter_scope
  from ({staged}) as staged
  union all select {names}, -1, -1, {scope} from {table} where {is_held}) as either)",
      "names"_a = names_, "file"_a = pairing == Pairing::Pooled ? "0" : file,
      "scope"_a = pairing == Pairing::OwnFile ? file : "0",
      "staged"_a = writer.staged_rows(staged, ", _lauter_order"), "table"_a = writer.table,
      "is_held"_a = is_held);

  const bool is_lenient = likeness == Likeness::Redelivered;
  const std::size_t file_name = file_name_column(writer);
  // Rows are first grouped by the columns that all of them were given. Another column then counts only in the
  // groups where no row lacked it.
  std::vector<std::string> common = {"_lauter_scope"};
  std::vector<std::pair<std::string, std::string>> values_and_lacks;
  std::string respelled;
  for (std::size_t at = 0; at < writer.columns.size(); ++at) {
    const Column& column = writer.columns[at];
    if (is_lenient && at == file_name && at != writer.batch.cursor) continue;
    // A source that is read again may have lost a column.
    if (plan.reloads && !writer.settings.has_files() && !column.is_incoming()) continue;
    std::string value = writer.name_of(at);
    if (spellings.varies(column)) {
      respelled += fmt::format(", {} as _lauter_json_{}", spellings.usual("either." + value), at);
      value = fmt::format("_lauter_json_{}", at);
    }
    if (std::string lack = is_lenient ? lacked_column(writer, plan, at) : ""; !lack.empty()) {
      values_and_lacks.emplace_back(std::move(value), std::move(lack));
    } else {
      common.push_back(std::move(value));
    }
  }
  if (!respelled.empty()) rows_ = fmt::format("(select either.*{} from {}) as either", respelled, rows_);

  const std::string group = values_ = join(common, ", ");
  std::string masked;
  for (std::size_t nth = 0; nth < values_and_lacks.size(); ++nth) {
    const auto& [value, lack] = values_and_lacks[nth];
    masked += fmt::format(
        ", case when max(case when {} then 1 else 0 end) over (partition by {}) = 0 then {} end as "
        "_lauter_value_{}",
        lack, group, value, nth);
    values_ += fmt::format(", _lauter_value_{}", nth);
  }
  if (!masked.empty()) rows_ = fmt::format("(select either.*{} from {}) as either", masked, rows_);
}

std::string Comparison::missing_rows() const { return distinct_rows("asc") + " and _lauter_order >= 0"; }

std::string Comparison::refreshed_rows() const { return distinct_rows("desc"); }

std::string Comparison::surpluses(std::string_view column) const {
  return fmt::format(
      "(select {0}, sum(case when _lauter_order < 0 then 1 else -1 end) as _lauter_surplus "
      "from {1} group by {2}{3}) as surpluses",
      column, rows_, values_, column == "_lauter_scope" ? "" : fmt::format(", {}", column));
}

/// One row for each time that a value stands in the table or in any one file, whichever has it most often.
/// Where several have that row, it is taken from the first by `_lauter_order` in `direction`.
std::string Comparison::distinct_rows(std::string_view direction) const {
  return fmt::format(R"(select {names} from (
  select counted.*, row_number() over (partition by {values}, _lauter_nth order by _lauter_order {direction})
    as _lauter_place
  from (select either.*, row_number() over (partition by {values}, _lauter_file order by _lauter_order)
          as _lauter_nth
        from {rows}) as counted
) as ranked where _lauter_place = 1)",
                     "names"_a = names_, "values"_a = values_, "direction"_a = direction, "rows"_a = rows_);
}

std::vector<std::set<std::int64_t>> files_without_columns(const Settings& settings, const Parts& parts,
                                                          const Columns& columns, const State& state) {
  std::vector<std::set<std::int64_t>> files(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    // A JSON record may leave a key out to say NULL. So a file of them lacks only a column that came late.
    const bool counts_json = settings.has_files() && state.late_columns.contains(to_lower(columns[at].name));
    std::set<std::int64_t> having;
    for (std::size_t nth = 0; nth < parts.size(); ++nth) {
      const Part& part = *parts[nth];
      if (columns[at].positions[nth] != nowhere) {
        having.insert(part.file_number);
      } else if (part.rows > 0 && (counts_json || dynamic_cast<const JsonPart*>(&part) == nullptr)) {
        files[at].insert(part.file_number);
      }
    }
    std::erase_if(files[at], [&](std::int64_t number) { return having.contains(number); });
  }
  return files;
}

}  // namespace lauter::load
