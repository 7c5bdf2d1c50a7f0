#include "commands/job.h"

#include <fmt/format.h>

#include <algorithm>

#include "artifacts/artifacts.h"
#include "base/datetime.h"
#include "base/text.h"
#include "commands/catalog.h"
#include "graph/audit_plan.h"
#include "graph/plan.h"
#include "load/declarations.h"
#include "parse/parse.h"
#include "run/audit/audit.h"
#include "run/audit/side_names.h"
#include "run/claim.h"
#include "run/execute.h"
#include "run/hooks.h"
#include "run/microbatch.h"
#include "run/schemas.h"
#include "run/source_guard.h"
#include "warehouse/offline_engines.h"

namespace lauter::commands {
namespace {

using project::Result;
using project::Status;

context::Invocation& with_manifest(context::Invocation& invocation, Job::Warehouse need) {
  parse::load_profile(invocation);
  if (need == Job::Warehouse::Needed && invocation.options.which() != "generate")
    warehouse::require_connection(*invocation.settings.profile.engine);
  parse::load_manifest(invocation);
  load::check_declarations(invocation.manifest, invocation.settings);
  return invocation;
}

Value deferred_manifest(const context::Invocation& invocation, const graph::State& state) {
  bool defers = invocation.options.flag("defer") || invocation.options.which() == "clone";
  return defers ? manifest_to_defer_to(invocation, state) : Value();
}

bool runs_hooks(const project::Options& options) {
  if (options.which() == "freshness") return options.flag("source_freshness_run_project_hooks");
  return options.which() != "clone" && options.which() != "load";
}

std::vector<NodeId> nodes_of(const graph::Plan& plan) {
  std::vector<NodeId> nodes;
  for (graph::TaskId task = 0; task < plan.is_work.size(); ++task) {
    if (plan.is_work[task]) nodes.push_back(NodeId{task});
  }
  return nodes;
}

/// Those that get a result of their own.
std::vector<const project::Node*> reported_nodes(const project::Manifest& manifest,
                                                 std::span<const NodeId> nodes) {
  std::vector<const project::Node*> reported;
  for (NodeId node : nodes) {
    if (!manifest[node].is_ephemeral()) reported.push_back(&manifest[node]);
  }
  return reported;
}

bool spoils_command(const Result& result) {
  return project::is_failure(result.status) ||
         (result.status == Status::Skipped && result.node->type != ResourceType::Exposure);
}

}  // namespace

Job::Job(context::Invocation& invocation, project::Progress& progress, const artifacts::PreviousRun* retried,
         Warehouse need)
    : invocation_(with_manifest(invocation, need)),
      progress_(progress),
      retried_(retried),
      state_(read_state(invocation)),
      graph_(invocation.manifest),
      run_(invocation, deferred_manifest(invocation, state_)),
      interrupt_watch_([this] { run_.interrupt(); }, [this] { write_partial_results(); }) {}

std::vector<NodeId> Job::select(std::span<const ResourceType> types, EmptyNodes empty_nodes) const {
  if (!retried_) return select_nodes(invocation_, graph_, state_, types, empty_nodes);
  std::vector<NodeId> nodes;
  for (const artifacts::PreviousRun::Entry& entry : retried_->results) {
    const project::Node* node = invocation_.manifest.find(entry.unique_id);
    if (node && std::ranges::contains(types, node->type) && needs_retry(entry.status, invocation_.options)) {
      nodes.push_back(node->id);
    }
  }
  std::ranges::sort(nodes);
  return nodes;
}

void Job::repeat_tests_of(std::vector<NodeId>& nodes) const {
  if (!retried_) return;
  const std::vector<bool> reads_one = graph::tests_reading(graph_, nodes);
  for (const artifacts::PreviousRun::Entry& entry : retried_->results) {
    const project::Node* test = invocation_.manifest.find(entry.unique_id);
    if (test && reads_one[std::to_underlying(test->id)]) nodes.push_back(test->id);
  }
}

Outcome Job::build(std::span<const ResourceType> types) {
  return execute(graph::plan_nodes(graph_, select(types)), run::build_node);
}

Outcome Job::execute(const graph::Plan& plan, const run::Work& work) {
  Micros started_at = now_utc();
  std::vector<NodeId> nodes = nodes_of(plan);
  begin(nodes);
  if (nodes.empty()) {
    write_artifacts(results_);
    return write_catalog_if_asked(*this);
  }
  const std::vector<const project::Node*> reported = reported_nodes(invocation_.manifest, nodes);
  progress_.expect(reported);
  try {
    run_between_hooks(plan, nodes, work);
  } catch (const Error&) {
    // An interrupt before the first node still leaves results, or `retry` would go on with an older run.
    if (run_.is_interrupted()) skip_what_is_left(reported, results_);
    bool nodes_ran = std::ranges::any_of(
        results_, [](const Result& result) { return result.node->type != ResourceType::Operation; });
    nodes_ran ? conclude(started_at) : write_artifacts(std::nullopt);
    throw_if_interrupted();
    throw;
  }
  conclude(started_at);
  throw_if_interrupted();
  const Outcome of_catalog = write_catalog_if_asked(*this);
  return ephemeral_failed_ || std::ranges::any_of(results_, spoils_command) ? Outcome::NodesFailed
                                                                            : of_catalog;
}

std::vector<Result> Job::inspect(std::span<const NodeId> nodes, const run::Work& work) {
  Micros started_at = now_utc();
  begin(nodes);
  progress_.run_started(reported_nodes(invocation_.manifest, nodes).size(),
                        invocation_.settings.profile.threads);
  std::vector<Result> results = run::execute_plan(run_, graph::plan_nodes(graph_, nodes), work, progress_);
  double seconds = run::seconds_between(started_at, now_utc());
  progress_.run_finished(results, seconds);
  throw_if_interrupted();
  if (auto failed = std::ranges::count(results, Status::Error, &Result::status)) {
    write_artifacts(std::nullopt);
    throw Error("nodes-failed",
                fmt::format("stopped by errors in {}", plural(static_cast<std::size_t>(failed), "node")));
  }
  if (invocation_.options.texts("select").empty()) {
    std::erase_if(results, [](const Result& result) { return result.node->is_ephemeral(); });
  }
  write_artifacts(results, seconds);
  return results;
}

void Job::write_artifacts(std::optional<std::span<const Result>> results, double seconds) {
  progress_.settle([&] {
    if (results) write_results(*results, seconds);
    artifacts::write_manifest(invocation_, run_.compiled_nodes());
    artifacts::write_graph_summary(invocation_, graph_);
  });
}

void Job::write_results(std::span<const Result> results, double seconds) const {
  const auto write =
      invocation_.options.which() == "freshness" ? artifacts::write_sources : artifacts::write_run_results;
  write(invocation_, results, seconds);
}

// The manifest has no compiled code here, since tasks that are still running own some of it.
void Job::write_partial_results() {
  try {
    progress_.salvage([&](std::span<const Result> results) {
      write_results(results, run::seconds_between(invocation_.started_at, now_utc()));
      artifacts::write_manifest(invocation_);
    });
  } catch (const Error& error) {
    invocation_.events.emit({Level::Error, "MainEncounteredError", format_diagnostic(error.diagnostic())});
  }
}

void Job::begin(std::span<const NodeId> nodes) {
  run_.select(nodes);
  if (!nodes.empty()) return;
  invocation_.events.warn("NothingToDo",
                          {.severity = Severity::Warning,
                           .code = "nothing-to-do",
                           .message = retried_ ? "nothing is left to retry" : "no nodes are selected"});
}

void Job::run_between_hooks(const graph::Plan& plan, std::span<const NodeId> nodes, const run::Work& work) {
  const project::Options& options = invocation_.options;
  run::Hooks opening(run_, run::Hooks::When::Start);
  run::Hooks closing(run_, run::Hooks::When::End);
  bool with_hooks = runs_hooks(options);
  std::vector<const project::Node*> reported = reported_nodes(invocation_.manifest, nodes);

  run::warn_of_ignored_event_times(run_, nodes);
  std::vector<NodeId> touched = run_.audit() ? run_.audit()->mirrors() : std::vector<NodeId>();
  touched.append_range(nodes);
  const run::Claim claim(run_, run::relations_written_by(run_, touched));
  run::refuse_writing_to_sources(run_, touched);
  std::vector<warehouse::Relation> schemas = run::schemas_of(run_, nodes);
  run::create_schemas(run_, schemas);
  progress_.run_started(reported.size() + (with_hooks ? opening.size() + closing.size() : 0),
                        invocation_.settings.profile.threads);
  bool opened = !with_hooks || opening.run(progress_, results_);
  if (opened || !options.flag("skip_nodes_if_on_run_start_fails")) {
    run::list_relations(run_, schemas);
    run::discard_leftovers(run_, touched);
    run_nodes(plan, work);
  } else {
    for (const project::Node* node : reported) {
      progress_.node_finished(results_.emplace_back(run::skipped_result(*node)));
    }
  }
  if (with_hooks) closing.run(progress_, results_);
}

// An ephemeral model has no result of its own, so its error is reported here.
void Job::run_nodes(const graph::Plan& plan, const run::Work& work) {
  for (Result& result : run::execute_plan(run_, plan, work, progress_)) {
    if (!result.node->is_ephemeral()) {
      results_.push_back(std::move(result));
    } else if (result.error) {
      ephemeral_failed_ = true;
      invocation_.events.emit({Level::Error, "RunResultError", *result.message});
    }
  }
}

void Job::conclude(Micros started_at) {
  double seconds = run::seconds_between(started_at, now_utc());
  write_artifacts(results_, seconds);
  progress_.run_finished(results_, seconds);
}

void Job::throw_if_interrupted() const {
  if (!run_.is_interrupted()) return;
  throw Error("interrupted", "the run was interrupted")
      .hint(results_.empty() ? "" : "`lauter retry` runs what is left");
}

bool needs_retry(Status status, const project::Options& options) {
  return project::is_failure(status) || status == Status::Skipped ||
         (status == Status::Warn && options.flag("warn_error"));
}

}  // namespace lauter::commands
