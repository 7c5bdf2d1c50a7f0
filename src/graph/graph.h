#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "project/manifest.h"

namespace lauter::graph {

using project::NodeId;

/// The edges of a manifest, in both directions.
class Graph {
 public:
  /// `manifest` must be linked and outlive the graph.
  explicit Graph(const project::Manifest& manifest);

  const project::Manifest& manifest() const { return manifest_; }
  std::size_t size() const { return manifest_.nodes.size(); }

  std::span<const NodeId> parents(NodeId node) const { return manifest_[node].parents; }
  /// In order of id.
  std::span<const NodeId> children(NodeId node) const;

  /// The nodes, each after its parents. Leaves out those on or below a cycle.
  std::vector<NodeId> parents_first() const;
  /// Cycles that share no node; none only if the graph has none. Each starts at its lowest id, and each of
  /// its nodes depends on the next, the last on the first.
  std::vector<std::vector<NodeId>> find_cycles() const;

 private:
  const project::Manifest& manifest_;
  std::vector<std::uint32_t> first_child_;  // for each node and one more, a position in children_
  std::vector<NodeId> children_;
};

/// For each NodeId, whether one of `nodes` reads it, directly or through others.
std::vector<bool> ancestors_of(const project::Manifest& manifest, std::span<const NodeId> nodes);

}  // namespace lauter::graph
