#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "graph/audit_plan.h"
#include "run/audit/candidate.h"
#include "run/audit/kept_connections.h"

namespace lauter::run {

/// Whether `build` tests any of these nodes before it publishes them.
bool wants_audit(const Run& run, std::span<const NodeId> nodes);

/// The candidates of one `build`: see graph::AuditPlan. The plan orders all that touches one node's
/// candidate, so tasks need no lock. While it lives, it is the run's audit().
class Audit {
 public:
  using Step = graph::AuditPlan::Step;

  /// `build` is the plain plan. Both references must outlive the audit.
  Audit(Run& run, const graph::Graph& graph, graph::Plan build);
  ~Audit() { run_.set_audit(nullptr); }
  Audit(const Audit&) = delete;
  Audit& operator=(const Audit&) = delete;

  const graph::Plan& plan() const { return plan_.plan; }
  /// Set for the tasks that are the audit's own.
  const std::optional<Step>& step(graph::TaskId task) const { return plan_.steps[task]; }
  /// The node that a step works on; for an approval, the first candidate of its group.
  const Node& subject(const Step& step) const;
  /// The views that are built under side names though they are not selected.
  std::vector<NodeId> mirrors() const;

  bool has_candidate(const Node& node) const;
  /// What `ref` gives for the node, if that is now its candidate.
  std::optional<warehouse::Relation> standing(const Node& node) const;

  /// Builds the candidate of the task's node.
  void build(Task& task);
  /// Takes over a load that has been read. `publish` writes it, in a task for the source. Without
  /// `is_standing` it has no candidate, as it changes no row.
  void hold_load(const Node& source, bool is_standing, Work publish);
  /// Keeps a built candidate's result, which counts only once it is published.
  void keep(project::Result result);
  /// `task` is for the step's subject.
  void perform(const Step& step, Task& task);
  /// Takes the result of the task that performed a step. Gives that of its subject, if it is now final.
  std::optional<project::Result> conclude(const Step& step, project::Result outcome);
  /// The node whose failure kept the step's group from being approved, or null.
  const Node* cause_of_hold(const Step& step) const { return causes_[step.group]; }
  /// For a step that a failure of `cause` keeps from running: the result of its node, if that waits for one.
  std::optional<project::Result> hold_back(const Step& step, const Node& cause);

  /// Gives up the connections that wait for publishing, so that the warehouse can be closed.
  void release_connections() { connections_.release_all(); }
  /// Call when no task runs. From then on `ref` gives the real relations.
  void finish();

 private:
  struct Entry {
    std::atomic<bool> is_standing = false;
    Candidate candidate;
    /// For a source, in the place of `candidate`.
    Work publish_load;
    std::optional<project::Result> result;
  };

  Entry& entry(NodeId node) { return entries_[std::to_underlying(node)]; }
  const Entry& entry(NodeId node) const { return entries_[std::to_underlying(node)]; }
  void approve(std::span<const NodeId> group, Task& task);
  void report_hold(std::span<const NodeId> group, const Node& cause) const;

  Run& run_;
  const project::Manifest& manifest_;
  graph::AuditPlan plan_;
  std::vector<Entry> entries_;
  std::vector<const Node*> causes_;
  KeptConnections connections_;
};

}  // namespace lauter::run
