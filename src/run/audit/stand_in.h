#pragma once

#include <optional>
#include <string>

#include "run/task.h"

namespace lauter::run {

/// The task's node with some things changed, for a materialization to build. It starts with the node's own
/// code, if that is compiled, and without its pre-hooks.
class StandIn {
 public:
  explicit StandIn(Task& task);

  /// Builds it as `side`, without post-hooks, grants, comments or indexes.
  StandIn& into(const warehouse::Relation& side);
  StandIn& without_contract();
  /// For a connection on which its `sql_header` has run already.
  StandIn& without_header();
  /// Its query becomes the rows of `staged`.
  StandIn& reading(const warehouse::Relation& staged);
  /// Its query reads `copy` wherever it named the node's own relation.
  StandIn& reading_own_rows_from(const warehouse::Relation& copy);
  /// Builds it as one batch of a microbatch model, if there is a span.
  StandIn& spanning(std::optional<project::Batch> span);

  const Node& node() const { return node_; }
  /// Runs that materialization, by default the node's own, and commits. The response goes in the task's
  /// result.
  void materialize(std::string_view name = {});

 private:
  Task& task_;
  Node node_;
  CompiledNode compiled_;
  std::optional<project::Batch> span_;
};

/// `model.batch` for a span of time.
Value batch_value(project::Batch span);

}  // namespace lauter::run
