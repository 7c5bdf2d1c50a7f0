#pragma once

#include <optional>

#include "context/scope.h"
#include "run/run.h"

namespace lauter::run {

/// What `ref`, `source` and `function` give in a run: each node's own relation, as changed by `--defer`,
/// `--favor-state`, `--audit`, `--empty`, `--sample` and the current batch.
class RunRelations final : public context::RelationMap {
 public:
  explicit RunRelations(const Run& run) : run_(run) {}

  /// From now on, inputs that have an `event_time` are cut to this span.
  void set_batch(project::Batch batch) { batch_ = batch; }

  warehouse::Relation resolve(const Node& target, const Node* reader) const override;

 private:
  warehouse::Relation locate(const Node& target) const;
  std::optional<project::Batch> window() const;

  const Run& run_;
  std::optional<project::Batch> batch_;
};

/// Cuts `relation`, which stands for `target`, to the rows of that span, if `target` has an `event_time`.
void cut_to_span(warehouse::Relation& relation, const Node& target, project::Batch span);

/// Where a node stands in the manifest that the run defers to. `deferred` is the dict from Run::deferred().
warehouse::Relation deferred_relation(const Run& run, const Node& node, const Value& deferred);

/// The target's `event_time` column, quoted if its properties ask for that. Empty if it has none.
std::string event_time_field(const Node& target, const warehouse::Dialect& dialect);

}  // namespace lauter::run
