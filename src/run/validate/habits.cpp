// What builds, but goes wrong later.

#include <fmt/format.h>

#include <algorithm>

#include "run/validate/checks.h"
#include "sql/patterns.h"

namespace lauter::run {
namespace {

/// The column that `lauter load` adds. It only ever rises, so a filter on it misses nothing.
constexpr std::string_view load_time_column = "_loaded_at";

std::string advice_on_table(const Task& task, std::span<const std::string> name) {
  const project::Manifest& manifest = task.run.invocation().manifest;
  for (const Node& node : manifest.nodes) {
    const bool is_it = equals_ignoring_case(node.alias, name.back()) &&
                       (name.size() == 1 || equals_ignoring_case(node.schema, name[name.size() - 2]));
    if (is_it && node.is_refable()) return fmt::format("write {{{{ ref('{}') }}}}", node.name);
    if (is_it && node.type == project::ResourceType::Source) {
      return fmt::format("write {{{{ source('{}', '{}') }}}}", node.source_name, node.name);
    }
  }
  return "declare it as a source and read it with source(), so that the graph knows of it";
}

}  // namespace

void check_table_names(Task& task, Surveyed& found) {
  const QueryTrace* trace = found.query->trace();
  if (!trace) return;
  for (std::size_t index = 0; index < trace->nodes.size(); ++index) {
    sql::TableUse table = trace->lineage.tables[index];
    if (const Node* node = trace->nodes[index]; node && table.name.size() == 1)
      table.name = {node->schema, node->alias};
    const Span place = found.query->place(table.offset);
    const bool is_catalog = std::ranges::any_of(table.name, [](const std::string& part) {
      return equals_ignoring_case(part, "information_schema") || to_lower(part).ends_with("_catalog");
    });
    // A name that `ref`, a macro or a var put there is not hard-coded.
    if (is_catalog || !found.query->is_literal(table.offset)) continue;
    add_warning(found,
                Error("hard-coded-table", fmt::format("the table {} is hard-coded", join(table.name, ".")))
                    .at(place)
                    .hint(advice_on_table(task, table.name)));
  }
}

void check_incremental_run(const Survey& survey, Task& task, Surveyed& found) {
  QueryCheck query(survey, task, BuildKind::Incremental);
  for (const Diagnostic& error : query.errors()) {
    const auto is_same = [&](const Diagnostic& known) { return known.span.begin == error.span.begin; };
    if (std::ranges::any_of(found.query->errors(), is_same)) continue;
    found.errors.emplace_back(error).notes.push_back({"in an incremental run"});
  }
  if (found.errors.empty() && found.unchecked.empty() && !query.unchecked().empty()) {
    found.unchecked = "in an incremental run, " + query.unchecked();
  }
  check_increment(survey, task, query, found);
  const Node& node = task.node;
  const QueryTrace* trace =
      node.package_name == task.run.invocation().manifest.project_name ? query.trace() : nullptr;
  if (!trace) return;
  const std::string measure = fmt::format("`lauter drift --select {}` shows", node.name);
  for (const sql::Sighting& window : sql::find_windows(trace->tree)) {
    add_warning(
        found,
        Error("incremental-window",
              fmt::format("the window function {}() sees only the rows of one incremental run", window.name))
            .at(query.place(window.offset))
            .hint(fmt::format("compute it in a model downstream; {} whether it has gone wrong", measure)));
  }
  const std::string lookback_advice =
      fmt::format("{} how late rows arrive, given --event-time and --load-time", measure);
  for (const sql::Sighting& filter : sql::find_filters_without_lookback(trace->tree, stand_in_name(node))) {
    if (filter.name == load_time_column) continue;
    add_warning(
        found,
        Error("no-lookback",
              fmt::format("the filter on '{}' has no lookback, so rows that arrive late are never read",
                          filter.name))
            .at(query.place(filter.offset))
            .hint("take an interval off the latest value; " + lookback_advice));
  }
  if (node.config.get("incremental_strategy").string_or("") == "microbatch" &&
      node.config.get("lookback") == Value(0)) {
    add_warning(found,
                Error("no-lookback", "with `lookback: 0`, rows that arrive after their batch are never read")
                    .at(node.span)
                    .hint(lookback_advice));
  }
}

}  // namespace lauter::run
