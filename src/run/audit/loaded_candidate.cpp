#include "run/audit/loaded_candidate.h"

#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "run/audit/side_names.h"

namespace lauter::run {

load::Rehearsal rehearsal_for(Task& task) {
  warehouse::Relation copy = side_relation(task.run, task.node, Side::Candidate);
  copy.type = "table";
  const auto prepare = [&task, copy](load::Rehearsal::Start start) {
    using enum load::Rehearsal::Start;
    context::Scope scope(task.run.invocation(), task.scope_spec());
    discard(scope, find_side_relations(scope, task.run, task.node));
    if (start == Absent) return;
    warehouse::Relation table = context::relation_of(task.node, task.run.invocation().settings);
    table.type = "table";
    scope.call_macro("lauter_copy_relation",
                     {context::relation_value(table), context::relation_value(copy), start == WithRows});
    task.session.commit();
  };
  return {copy, prepare};
}

}  // namespace lauter::run
