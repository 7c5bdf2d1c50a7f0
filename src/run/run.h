#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "artifacts/read.h"
#include "context/adapter/session.h"
#include "context/invocation.h"
#include "run/compiled_node.h"
#include "run/query_comment.h"
#include "warehouse/engine.h"

namespace lauter::run {

class Audit;

using project::Node;
using project::NodeId;

/// Where a run keeps what a node compiled to. Only the node's own task touches it, except for an ephemeral
/// model's, which any task may fill while it holds the mutex.
struct CompileSlot {
  std::mutex mutex;
  std::unique_ptr<CompiledNode> compiled;
  /// Why an ephemeral model does not compile.
  std::unique_ptr<Diagnostic> failure;
  /// Whether the model compiles and builds as under `--full-refresh`, though the run has no such flag.
  bool is_refreshed = false;
};

/// What all tasks of one command share. Making it does not open the warehouse, and its end closes it.
class Run {
 public:
  /// `invocation` must have its manifest, and outlive the run. `deferred_manifest` is the dict of the
  /// manifest to defer to, or undefined.
  Run(context::Invocation& invocation, Value deferred_manifest);

  context::Invocation& invocation() const { return invocation_; }
  const project::Options& options() const { return invocation_.options; }
  context::Warehouse& warehouse() { return warehouse_; }
  const QueryCommenter& commenter() const { return commenter_; }

  /// Call before any task starts. Templates see the nodes as `selected_resources`.
  void select(std::span<const NodeId> nodes);
  bool is_selected(const Node& node) const { return selected_[static_cast<std::size_t>(node.id)]; }

  /// dbt's `defer_relation` of a node, as a new dict; None if the run does not defer or the node is new.
  Value deferred(const Node& node) const;
  /// The span of time that `--sample` keeps.
  const std::optional<project::Batch>& sample() const { return sample_; }
  /// Whether `--empty` or `--sample` keeps rows from the nodes.
  bool is_partial() const { return sample_ || options().flag("empty"); }
  /// Whether a snapshot or a microbatch model reads the node, directly or through others.
  bool feeds_history(const Node& node) const { return feeds_history_[static_cast<std::size_t>(node.id)]; }

  CompileSlot& slot(const Node& node) { return slots_[static_cast<std::size_t>(node.id)]; }
  /// For each NodeId, what the node compiled to, or null. Call while no task runs.
  std::vector<const project::Compiled*> compiled_nodes() const;

  /// Null unless the run tests before it publishes. Set it before any task starts.
  Audit* audit() const { return audit_; }
  void set_audit(Audit* audit) { audit_ = audit; }

  /// Asks the run to stop, and cancels the statements in flight. Any thread may call it, repeatedly.
  void interrupt();
  bool is_interrupted() const { return interrupted_; }
  /// Has no more nodes or batches start, as `--fail-fast` asks. Any thread may call it.
  void stop() { stopped_ = true; }
  bool is_stopping() const { return stopped_ || interrupted_; }

  /// Makes this run go on with an earlier one, which must outlive it. Call before any task starts.
  void resume(const artifacts::PreviousRun& previous, project::Micros previous_started_at);
  /// When the command began, or the one that it resumes.
  project::Micros first_started_at() const { return first_started_at_; }
  /// The batches of a model that the resumed run built in part; else null.
  const project::BatchResults* earlier_batches(const Node& model) const;

 private:
  context::Invocation& invocation_;
  project::Micros first_started_at_;
  Value deferred_manifest_;
  std::optional<project::Batch> sample_;
  std::unique_ptr<const warehouse::Credentials> credentials_;
  context::Warehouse warehouse_;
  QueryCommenter commenter_;
  std::vector<bool> selected_;
  std::vector<bool> feeds_history_;
  std::vector<CompileSlot> slots_;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> stopped_ = false;
  const artifacts::PreviousRun* previous_ = nullptr;
  Audit* audit_ = nullptr;
};

}  // namespace lauter::run
