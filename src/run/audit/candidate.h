#pragma once

#include <optional>

#include "run/task.h"

// Building one node out of sight, and publishing it.

namespace lauter::run {

struct Candidate {
  enum class Publishing : std::uint8_t {
    /// Nothing was built, as when no batch is due.
    Nothing,
    /// The candidate is a whole new table, which takes the place of the old relation.
    Rename,
    /// It is a copy that was changed in place. Its rows go back into the table, which keeps all else.
    Refill,
    /// The node's materialization runs with the real names.
    Rebuild,
    /// The node's materialization runs on the rows of `staged`, in place of the node's query.
    Replay,
  };

  Publishing publishing = Publishing::Nothing;
  std::optional<warehouse::Relation> staged = {};
  /// For a microbatch model, the span of all its batches.
  std::optional<project::Batch> span = {};
  /// Whether it is known to have no indexes.
  bool is_bare = false;
  /// Whether publishing may need what a pre-hook or `sql_header` left on the connection that built it.
  bool needs_its_connection = false;
  /// Whether it is published on that connection, where the header has run already.
  bool has_its_connection = false;

  /// Whether publishing needs this one of the node's side relations.
  bool needs(const warehouse::Relation& side) const {
    return publishing == Publishing::Rename || publishing == Publishing::Refill ||
           (staged && staged->identifier == side.identifier);
  }
};

/// Runs the pre-hooks of the task's model, seed or snapshot, and builds its candidate. The node's own
/// relation stays as it is.
Candidate build_candidate(Task& task);

/// Builds a view of the task's model under the candidate's name, without hooks. False if the model's own
/// relation does not exist, and so there is nothing to mirror.
bool build_mirror(Task& task);

/// Makes the candidate the node's relation, in one transaction with its post-hooks, grants and comments.
void publish_candidate(Task& task, const Candidate& candidate);

/// For a test that has run and stored its failures as a view: makes that view read the real relations.
void store_failures_again(Task& task);

}  // namespace lauter::run
