#include "run/audit/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/datetime.h"
#include "base/text.h"
#include "context/adapter/operations.h"
#include "run/audit/real_names.h"
#include "run/audit/side_names.h"
#include "run/execute.h"
#include "run/version_pointer.h"

namespace lauter::run {

using Role = graph::AuditPlan::Role;

bool wants_audit(const Run& run, std::span<const NodeId> nodes) {
  const Value& flag = run.options().get("audit");
  if (!flag.is_missing()) return flag.truthy();
  return std::ranges::any_of(
      nodes, [&](NodeId node) { return graph::asks_for_audit(run.invocation().manifest[node]); });
}

Audit::Audit(Run& run, const graph::Graph& graph, graph::Plan build)
    : run_(run),
      manifest_(graph.manifest()),
      plan_(graph::plan_audit(graph, std::move(build), run.options().flag("audit"))),
      entries_(graph.size()),
      causes_(plan_.groups.size()) {
  for (const Node& node : manifest_.nodes) {
    if (plan_.roles[std::to_underlying(node.id)] == Role::None) continue;
    run_.warehouse().substitutes.add(side_relation(run_, node, Side::Candidate),
                                     context::relation_of(node, run_.invocation().settings));
  }
  run_.set_audit(this);
}

const Node& Audit::subject(const Step& step) const {
  if (step.kind != Step::Kind::Approve) return manifest_[step.node];
  return manifest_[*std::ranges::find_if(plan_.groups[step.group],
                                         [&](NodeId node) { return has_candidate(manifest_[node]); })];
}

std::vector<NodeId> Audit::mirrors() const {
  std::vector<NodeId> views;
  for (const Node& node : manifest_.nodes) {
    if (plan_.roles[std::to_underlying(node.id)] == Role::Mirror) views.push_back(node.id);
  }
  return views;
}

bool Audit::has_candidate(const Node& node) const {
  return plan_.roles[std::to_underlying(node.id)] == Role::Candidate;
}

std::optional<warehouse::Relation> Audit::standing(const Node& node) const {
  if (!entry(node.id).is_standing) return std::nullopt;
  return side_relation(run_, node, Side::Candidate);
}

void Audit::build(Task& task) {
  Entry& own = entry(task.node.id);
  own.candidate = build_candidate(task);
  own.is_standing = own.candidate.publishing != Candidate::Publishing::Nothing;
  if (own.is_standing && own.candidate.needs_its_connection) connections_.keep(task.node.id, task.session);
}

void Audit::hold_load(const Node& source, bool is_standing, Work publish) {
  entry(source.id).is_standing = is_standing;
  entry(source.id).publish_load = std::move(publish);
}

void Audit::keep(project::Result result) { entry(result.node->id).result = std::move(result); }

void Audit::perform(const Step& step, Task& task) {
  switch (step.kind) {
    case Step::Kind::Mirror:
      entry(task.node.id).is_standing = build_mirror(task);
      return;
    case Step::Kind::Approve:
      return approve(plan_.groups[step.group], task);
    case Step::Kind::Publish:
      if (!has_candidate(task.node)) return store_failures_again(task);
      if (const Work publish = std::exchange(entry(task.node.id).publish_load, {})) return publish(task);
      Candidate& candidate = entry(task.node.id).candidate;
      candidate.has_its_connection = connections_.give_back(task.node.id, task.session);
      publish_candidate(task, candidate);
      return build_version_pointer(task);
  }
}

/// What publishing does not need goes first, so that no view of ours hangs on a table that is to change.
void Audit::approve(std::span<const NodeId> group, Task& task) {
  context::Scope scope(run_.invocation(), task.scope_spec());
  std::vector<warehouse::Relation> unneeded;
  for (const NodeId id : group | std::views::reverse) {
    if (plan_.roles[std::to_underlying(id)] == Role::None) continue;
    for (warehouse::Relation& side : find_side_relations(scope, run_, manifest_[id])) {
      if (!entry(id).candidate.needs(side)) unneeded.push_back(std::move(side));
    }
  }
  discard(scope, unneeded);
  for (const NodeId id : group) entry(id).is_standing = false;
  restore_real_names(run_, task.session, group);
}

std::optional<project::Result> Audit::conclude(const Step& step, project::Result outcome) {
  std::optional<project::Result>& kept = entry(outcome.node->id).result;
  if (!outcome.error && step.kind != Step::Kind::Publish) return std::nullopt;
  if (step.kind == Step::Kind::Approve) causes_[step.group] = outcome.node;
  if (!kept) {
    if (outcome.error)
      run_.invocation().events.emit({Level::Error, "RunResultError", outcome.message.value_or("")});
    return std::nullopt;
  }
  project::Result result = std::move(*kept);
  kept.reset();
  result.execution_seconds += outcome.execution_seconds;
  result.timing.back().completed_at = now_utc();
  result.status = outcome.status;
  result.error = std::move(outcome.error);
  if (result.error) result.batch_results.reset();
  if (outcome.message && !result.batch_results) {
    result.message = std::move(outcome.message);
    result.adapter_response = outcome.adapter_response;
  }
  return result;
}

std::optional<project::Result> Audit::hold_back(const Step& step, const Node& cause) {
  if (step.kind == Step::Kind::Approve) {
    causes_[step.group] = &cause;
    report_hold(plan_.groups[step.group], cause);
  }
  if (step.kind != Step::Kind::Publish || !entry(step.node).result) return std::nullopt;
  connections_.release(step.node);
  entry(step.node).publish_load = {};
  project::Result result =
      skipped_result(manifest_[step.node], fmt::format("not published, because {} failed", cause.unique_id));
  result.compiled = entry(step.node).result->compiled;
  result.thread_id = entry(step.node).result->thread_id;
  return result;
}

void Audit::report_hold(std::span<const NodeId> group, const Node& cause) const {
  constexpr std::size_t most_shown = 10;
  std::vector<std::string> names;
  // The failed test's own candidates come first.
  const auto add = [&](NodeId id) {
    const std::optional<warehouse::Relation> candidate = standing(manifest_[id]);
    if (candidate && has_candidate(manifest_[id])) names.push_back(candidate->render());
  };
  for (const NodeId id : group) {
    if (std::ranges::contains(cause.parents, id)) add(id);
  }
  for (const NodeId id : group) {
    if (!std::ranges::contains(cause.parents, id)) add(id);
  }
  if (names.empty()) return;
  const std::size_t count = names.size();
  if (count > most_shown) {
    names.resize(most_shown);
    names.push_back(fmt::format("and {} more", count - most_shown));
  }
  run_.invocation().events.info(
      "LauterHeldBack",
      fmt::format("Held back {}, because {} failed. Until the next run, the new rows are in:\n  {}",
                  plural(count, "relation"), cause.name, join(names, "\n  ")));
}

void Audit::finish() {
  release_connections();
  for (Entry& one : entries_) {
    one.is_standing = false;
    one.publish_load = {};
  }
}

}  // namespace lauter::run
