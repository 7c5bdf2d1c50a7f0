#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/events.h"
#include "base/text.h"
#include "graph/graph.h"
#include "graph/selection.h"
#include "graph/state.h"

namespace lauter::graph {

/// Which of the things that a node uses, beyond those that its `depends_on` lists, have changed.
struct UnlistedChanges {
  bool has_changed_var = false;
  bool has_changed_macro = false;
};

/// What a selection is evaluated against.
struct SelectionContext {
  const Graph& graph;
  const State& state;
  /// Gets the warnings.
  EventSink& events;
  /// Applies within a named selector that sets no mode of its own.
  IndirectSelection indirect = IndirectSelection::Eager;
  /// Whether the root project has a file or folder at that relative path.
  std::function<bool(const std::string&)> path_exists = {};
  /// The types of constraint that the warehouse enforces: to drop one of them breaks a contract.
  std::vector<std::string> enforced_constraints = {};
  /// Whether a source's database and schema are compared as written, rather than as rendered.
  bool compare_unrendered_sources = false;

  // State comparison asks these two for what takes reading templates. Either may be empty.

  /// By NodeId, given the ids of the macros that have changed. The list is empty if nothing is known.
  std::function<std::vector<UnlistedChanges>(const StringSet& changed_macros)> unlisted_changes = {};
  /// A dict with a list for each argument of the node's `config()`: the texts that a manifest may hold for
  /// it.
  std::function<Value(const project::Node&)> config_spellings = {};
};

/// The enabled nodes that `selection` names, in order of id. Throws "invalid-selector", "missing-state", or
/// "broken-contract" if comparing with the state shows that a versioned model broke its contract.
std::vector<NodeId> select(const SelectionContext& context, const Selection& selection);

/// The selector of that name in the manifest. Throws "unknown-selector".
Selection named_selection(const project::Manifest& manifest, std::string_view name,
                          IndirectSelection indirect);

}  // namespace lauter::graph
