#include "context/adapter/relation_value.h"
#include "run/audit/candidate.h"
#include "run/audit/side_names.h"
#include "run/audit/stand_in.h"
#include "run/materialize.h"
#include "run/microbatch.h"
#include "run/partial_runs.h"

namespace lauter::run {

namespace {

void move_into_place(context::Scope& scope, Task& task, const Candidate& candidate) {
  using enum Candidate::Publishing;
  warehouse::Relation table = side_relation(task.run, task.node, Side::Candidate);
  table.type = "table";
  const auto stand_in = [&] {
    StandIn itself(task);
    if (candidate.has_its_connection) itself.without_header();
    return itself;
  };
  switch (candidate.publishing) {
    case Nothing:
      return;
    case Rename:
      task.session.begin();
      scope.call_macro("lauter_publish_by_rename", {context::relation_value(table), candidate.is_bare});
      return;
    case Refill:
      task.session.begin();
      scope.call_macro("lauter_publish_by_refill", {context::relation_value(table)});
      return;
    case Rebuild:
      return stand_in().materialize();
    case Replay:
      stand_in().reading(candidate.staged.value()).spanning(candidate.span).materialize();
  }
}

}  // namespace

void publish_candidate(Task& task, const Candidate& candidate) {
  CompiledNode* compiled = task.run.slot(task.node).compiled.get();
  if (task.node.type != project::ResourceType::Seed) task.result.compiled = compiled;
  context::Scope scope(task.run.invocation(), task.scope_spec(compiled));
  move_into_place(scope, task, candidate);
  try {
    discard(scope, find_side_relations(scope, task.run, task.node));
    if (candidate.publishing == Candidate::Publishing::Nothing) return;
    if (runs_in_batches(task)) note_published_batches(task, candidate.span);
    note_built(task);
  } catch (const Error& error) {
    // The rows are published, so a retry must not add them again. The next run drops what is left.
    task.run.invocation().events.debug("LauterLeftoversKept", error.what());
  }
}

void store_failures_again(Task& task) {
  context::Scope scope(task.run.invocation(), task.scope_spec(task.run.slot(task.node).compiled.get()));
  call_materialization(scope, task.node.materialized());
}

}  // namespace lauter::run
