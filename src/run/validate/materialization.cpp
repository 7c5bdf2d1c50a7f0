// What a materialization would refuse, although the query is sound.

#include <fmt/format.h>

#include "run/batch_context.h"
#include "run/keys.h"
#include "run/microbatch.h"
#include "run/validate/checks.h"

namespace lauter::run {
namespace {

bool has_built_in_materialization(const Task& task) {
  const project::Macro* macro = task.run.invocation().macros.find_materialization(task.node.materialized());
  return macro && macro->built_in;
}

/// Calls a built-in macro that reads `setting`. What it throws is reported there.
Value read_setting(Task& task, std::string_view macro, std::string_view setting, Surveyed& found) {
  if (!task.node.config.get(setting).truthy()) return {};
  try {
    context::Scope scope(task.run.invocation(), task.scope_spec());
    return scope.call_macro(macro);
  } catch (const Error& error) {
    Diagnostic& reported = found.errors.emplace_back(error.diagnostic());
    reported.span = find_word(task.node.span, setting);
    reported.notes.clear();
    return {};
  }
}

/// Engines differ in the settings that they need for a batch, and say so only as they write its SQL.
void check_batch_settings(const Survey& survey, Task& task, Surveyed& found) {
  const Shape& shape = survey.shape(task.node);
  if (shape.is_open) return;
  context::Scope scope(task.run.invocation(), task.scope_spec());
  ReadingAdapter::install(scope);
  scope.model().as_dict().set("batch", batch_description({}, TimeUnit::Day));
  try {
    scope.call_macro("lauter_try_microbatch_strategy", {Value::list_of(shape.names())});
  } catch (const Error& error) {
    // Any other failure comes of the tables that a real batch would have.
    if (error.diagnostic().code != "compiler-error") return;
    found.errors.push_back({.code = "invalid-microbatch",
                            .message = error.what(),
                            .span = find_word(task.node.span, "microbatch")});
  }
}

}  // namespace

void check_materialization(const Survey& survey, Task& task, Surveyed& found) {
  const Node& node = task.node;
  if (node.type != project::ResourceType::Model || node.is_ephemeral()) return;
  if (!task.run.invocation().macros.find_materialization(node.materialized())) {
    found.errors.push_back({.code = "unknown-materialization",
                            .message = fmt::format("there is no materialization '{}'", node.materialized()),
                            .span = find_word(node.span, "materialized"),
                            .hint = "use 'view', 'table' or 'incremental', or define it in a macro"});
  }
  const Shape& shape = survey.shape(node);
  const bool is_table = warehouse::is_one_of(node.materialized(), {"table", "incremental"});
  if (!is_table || !found.query || shape.is_open || !has_built_in_materialization(task)) return;
  for (const std::string& name :
       listed_columns(read_setting(task, "lauter_indexed_columns", "indexes", found)))
    check_named_column(node, shape, "indexes", name, found);
}

void check_increment(const Survey& survey, Task& task, QueryCheck& query, Surveyed& found) {
  if (!has_built_in_materialization(task)) return;
  read_setting(task, "lauter_check_strategy", "incremental_strategy", found);
  if (runs_in_batches(task)) check_batch_settings(survey, task, found);
  const Node& node = task.node;
  // These strategies read each of the table's columns from the new rows.
  const bool needs_all =
      warehouse::is_one_of(node.config.get("incremental_strategy").string_or("append"),
                           {"append", "delete+insert"}) &&
      warehouse::is_one_of(node.config.get("on_schema_change").string_or("ignore"), {"ignore", "fail"});
  if (!needs_all || !found.errors.empty() || !found.unchecked.empty()) return;
  const Shape later = query.shape();
  for (const auto& column : survey.shape(node).columns) {
    if (later.is_open || later.find(column.name)) continue;
    found.errors.push_back(
        {.code = "bad-column",
         .message = fmt::format("an incremental run of '{}' lacks the column '{}', which its first run gives",
                                node.name, column.name),
         .span = find_word(node.span, column.name),
         .hint = "select the same columns whether or not is_incremental()"});
  }
}

}  // namespace lauter::run
