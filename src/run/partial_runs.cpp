#include "run/partial_runs.h"

#include <fmt/format.h>

#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "graph/graph.h"
#include "run/compile.h"
#include "run/mark.h"
#include "run/materialize.h"
#include "run/microbatch.h"

namespace lauter::run {
namespace {

bool is_snapshot(const Node& node) { return node.type == project::ResourceType::Snapshot; }

bool is_incremental_model(const Node& node) {
  return node.type == project::ResourceType::Model && node.materialized() == "incremental";
}

/// Whether a later run could be misled by the rows of this node.
bool needs_mark(const Run& run, const Node& node) {
  const bool is_stored = node.type == project::ResourceType::Model && !node.is_ephemeral();
  return is_stored && (is_incremental_model(node) || run.feeds_history(node));
}

/// The mark of a node that a partial run built. It holds the number of rows that the run left.
class Thinning {
 public:
  Thinning(Task& task, const Node& node)
      : scope_(task.run.invocation(), task.scope_spec()),
        relation_(context::relation_of(node, task.run.invocation().settings)),
        mark_(scope_, task.run, node, Side::Thinned) {}

  /// False if another program, such as dbt, has changed the relation since: then the mark says nothing of it.
  bool holds() { return mark_.exists() && is_built() && mark_.read() == row_count(); }
  void put() {
    if (is_built()) mark_.write(row_count());
  }
  void remove() { mark_.remove(); }

 private:
  bool is_built() { return context::get_relation(scope_, relation_).has_value(); }
  std::string row_count() { return query_value(scope_, "select count(*) from " + relation_.render()).str(); }

  context::Scope scope_;
  warehouse::Relation relation_;
  Mark mark_;
};

/// Whether the node is a snapshot that exists, or an incremental model that has rows.
bool has_history(Task& task) {
  context::Scope scope(task.run.invocation(), task.scope_spec());
  const auto table =
      context::get_relation(scope, context::relation_of(task.node, scope.invocation().settings));
  if (!table || table->type != "table") return false;
  return is_snapshot(task.node) || scope.call_macro("lauter_has_rows", {table->render()}).truthy();
}

void refuse_thinned_inputs(Task& task) {
  const project::Manifest& manifest = task.run.invocation().manifest;
  const std::vector<bool> is_above = graph::ancestors_of(manifest, {&task.node.id, 1});
  for (const Node& node : manifest.nodes) {
    // A selected model has been built again by now, though an audit may not have published it yet.
    if (!is_above[std::to_underlying(node.id)] || task.run.is_selected(node)) continue;
    if (!needs_mark(task.run, node) || !Thinning(task, node).holds()) continue;
    if (!is_snapshot(task.node) && !has_history(task)) return;
    const std::string harm =
        is_snapshot(task.node)
            ? fmt::format("the snapshot '{}' would record its missing rows as history", task.node.name)
            : fmt::format("the batches of '{}' would lack its missing rows", task.node.name);
    throw Error(
        "thinned-input",
        fmt::format("the model '{}' was last built with --empty or --sample, so {}; nothing was written",
                    node.name, harm))
        .hint(fmt::format("build both without those flags: `lauter build --select +{}`", task.node.name));
  }
}

}  // namespace

bool must_rehearse(Task& task) {
  return task.run.is_partial() && (is_snapshot(task.node) || is_incremental_model(task.node)) &&
         has_history(task);
}

void rehearse(Task& task) {
  const Value batch = runs_in_batches(task) ? present_batch(task) : Value();
  CompiledNode* compiled = nullptr;
  task.timed("compile", [&] {
    context::Scope scope(task.run.invocation(), task.scope_spec());
    if (batch.is_dict()) scope.model().as_dict().set("batch", batch);
    compiled = &compile_in(scope, task);
  });
  task.timed("execute", [&] {
    context::Scope scope(task.run.invocation(), task.scope_spec(compiled));
    if (batch.is_dict()) scope.model().as_dict().set("batch", batch);
    const project::Macro* materialization =
        scope.invocation().macros.find_materialization(task.node.materialized());
    scope.call_macro("lauter_rehearse", {materialization != nullptr && materialization->built_in});
    const Value stored = expect_main_statement(scope);
    task.result.message = response_of(stored).str();
    task.result.adapter_response = adapter_response_of(stored);
  });
}

void heed_thinned_rows(Task& task) {
  if (task.run.is_partial()) return;
  if (!is_incremental_model(task.node) || !Thinning(task, task.node).holds()) {
    if (is_snapshot(task.node) || is_microbatch(task.node)) refuse_thinned_inputs(task);
    return;
  }
  // `full_refresh: false` protects history, of which this table has none.
  task.run.slot(task.node).is_refreshed = true;
  task.run.invocation().events.info(
      "LauterRefreshing",
      fmt::format("Building all of {}, whose table was made by a run with --empty or --sample",
                  task.node.name));
}

void note_built(Task& task) {
  if (!needs_mark(task.run, task.node)) return;
  Thinning thinning(task, task.node);
  task.run.is_partial() ? thinning.put() : thinning.remove();
}

}  // namespace lauter::run
