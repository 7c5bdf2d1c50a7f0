#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/interrupts.h"
#include "commands/commands.h"
#include "commands/partial_results.h"
#include "commands/selection.h"
#include "graph/graph.h"
#include "graph/schedule.h"
#include "run/task.h"

namespace lauter::commands {

using project::NodeId;
using project::ResourceType;

/// The set-up that the commands which compile or run nodes share: the parsed project, its graph, the
/// earlier state and the run. While it lives, SIGINT and SIGTERM interrupt the run.
class Job {
 public:
  /// Whether a target of a type that lauter cannot connect to is refused at once.
  enum class Warehouse : std::uint8_t { Needed, Optional };

  /// `retried` is the run that `retry` goes on with. All must outlive the job.
  Job(context::Invocation& invocation, project::Progress& progress,
      const artifacts::PreviousRun* retried = nullptr, Warehouse need = Warehouse::Needed);

  context::Invocation& invocation() const { return invocation_; }
  const graph::Graph& graph() const { return graph_; }
  PartialResults& progress() { return progress_; }
  const graph::State& state() const { return state_; }
  run::Run& run() { return run_; }

  /// The nodes of those kinds that the options choose; in a retry, those that did not succeed.
  std::vector<NodeId> select(std::span<const ResourceType> types,
                             EmptyNodes empty_nodes = EmptyNodes::Drop) const;

  /// In a retry, adds the earlier run's tests that read any of `nodes`, even if they passed.
  void repeat_tests_of(std::vector<NodeId>& nodes) const;

  /// Claims the relations, creates the schemas, does `work` on the plan's nodes between the project's hooks,
  /// reports the results and writes the artifacts. They are written even if the run is interrupted, which
  /// then throws.
  Outcome execute(const graph::Plan& plan, const run::Work& work);
  /// Builds the selected nodes of those kinds, each after its parents.
  Outcome build(std::span<const ResourceType> types);

  /// Does `work` on the nodes, each after its parents, without touching schemas or hooks, and writes the
  /// artifacts. Throws if any of them fails.
  std::vector<project::Result> inspect(std::span<const NodeId> nodes, const run::Work& work);

  /// Writes manifest.json and the command's file of results, if it has any.
  void write_artifacts(std::optional<std::span<const project::Result>> results, double seconds = 0);
  void throw_if_interrupted() const;

 private:
  void begin(std::span<const NodeId> nodes);
  void run_between_hooks(const graph::Plan& plan, std::span<const NodeId> nodes, const run::Work& work);
  void run_nodes(const graph::Plan& plan, const run::Work& work);
  void write_results(std::span<const project::Result> results, double seconds) const;
  void write_partial_results();
  void conclude(project::Micros started_at);

  context::Invocation& invocation_;
  PartialResults progress_;
  const artifacts::PreviousRun* retried_;
  graph::State state_;
  graph::Graph graph_;
  run::Run run_;
  InterruptWatch interrupt_watch_;
  std::vector<project::Result> results_;
  bool ephemeral_failed_ = false;
};

/// Whether `retry` runs a node again that ended with this status.
bool needs_retry(project::Status status, const project::Options& options);

/// Like Job::select(), but without the sources that have nothing to load.
std::vector<NodeId> select_work(const Job& job, std::span<const ResourceType> types);

// The commands that `retry` can repeat, on a job that is set up.

Outcome build_job(Job& job);
Outcome clone_job(Job& job);
Outcome compile_job(Job& job);
Outcome docs_job(Job& job);
Outcome load_job(Job& job);
Outcome operation_job(Job& job);
Outcome run_job(Job& job);
Outcome seed_job(Job& job);
Outcome snapshot_job(Job& job);
Outcome test_job(Job& job);

}  // namespace lauter::commands
