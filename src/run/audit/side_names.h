#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "context/scope.h"
#include "run/run.h"

// The relations that an audit makes beside a node's own. Their names are the same in every run, so a later
// run finds what an earlier one left.

namespace lauter::run {

enum class Side : std::uint8_t {
  /// What tests and later candidates read.
  Candidate,
  /// The old rows that a batch touches, with the batch applied.
  Trial,
  /// The rows that the node's query gave.
  Batch,
  /// The last two are no part of an audit, but a Mark: see BatchProgress, and partial_runs.h.
  Begun,
  Thinned,
};

/// Those of an audit. Each may read those after it.
inline constexpr std::array all_sides = {Side::Candidate, Side::Trial, Side::Batch};

/// The ending of every name of that kind.
std::string_view side_suffix(Side side);
/// It has no type.
warehouse::Relation side_relation(const Run& run, const Node& node, Side side);

/// Drops the relations, which have their types, and commits. It may drop views on them too.
void discard(context::Scope& scope, std::span<const warehouse::Relation> relations);
/// Those of the node's side relations that exist, with their types.
std::vector<warehouse::Relation> find_side_relations(context::Scope& scope, const Run& run, const Node& node);

/// Drops what failed or killed audits left beside these nodes, in schemas that are listed already or
/// that loads fill. Beyond that listing it sends
/// nothing if there is nothing to drop, and only warns if it fails. A table that this run
/// replaces with a new candidate stays until then.
void discard_leftovers(Run& run, std::span<const NodeId> nodes);

}  // namespace lauter::run
