#include "graph/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lauter::graph {

Graph::Graph(const project::Manifest& manifest) : manifest_(manifest), first_child_(size() + 1) {
  for (const project::Node& node : manifest.nodes) {
    for (const NodeId parent : node.parents) ++first_child_[std::to_underlying(parent) + 1];
  }
  std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
  children_.resize(first_child_.back());
  std::vector<std::uint32_t> next = first_child_;
  for (const project::Node& node : manifest.nodes) {
    for (const NodeId parent : node.parents) children_[next[std::to_underlying(parent)]++] = node.id;
  }
}

std::span<const NodeId> Graph::children(NodeId node) const {
  const std::size_t index = std::to_underlying(node);
  return std::span(children_).subspan(first_child_[index], first_child_[index + 1] - first_child_[index]);
}

std::vector<NodeId> Graph::parents_first() const {
  std::vector<NodeId> order;
  std::vector<std::size_t> waiting_on;
  order.reserve(size());
  waiting_on.reserve(size());
  for (const project::Node& node : manifest_.nodes) {
    waiting_on.push_back(node.parents.size());
    if (node.parents.empty()) order.push_back(node.id);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const NodeId child : children(order[next])) {
      if (--waiting_on[std::to_underlying(child)] == 0) order.push_back(child);
    }
  }
  return order;
}

// A node that cannot be ordered has a parent that cannot be either, so following those ends in a cycle.
std::vector<std::vector<NodeId>> Graph::find_cycles() const {
  std::vector<bool> ordered(size());
  for (const NodeId node : parents_first()) ordered[std::to_underlying(node)] = true;
  std::vector<bool> seen = ordered;

  std::vector<std::vector<NodeId>> cycles;
  for (const project::Node& start : manifest_.nodes) {
    std::vector<NodeId> walk;
    NodeId node = start.id;
    while (!seen[std::to_underlying(node)]) {
      seen[std::to_underlying(node)] = true;
      walk.push_back(node);
      node = *std::ranges::find_if(parents(node),
                                   [&](NodeId parent) { return !ordered[std::to_underlying(parent)]; });
    }
    walk.erase(walk.begin(), std::ranges::find(walk, node));
    if (walk.empty()) continue;
    std::ranges::rotate(walk, std::ranges::min_element(walk));
    cycles.push_back(std::move(walk));
  }
  return cycles;
}

std::vector<bool> ancestors_of(const project::Manifest& manifest, std::span<const NodeId> nodes) {
  std::vector<bool> is_above(manifest.nodes.size());
  std::vector<NodeId> unvisited(nodes.begin(), nodes.end());
  while (!unvisited.empty()) {
    const NodeId node = unvisited.back();
    unvisited.pop_back();
    for (const NodeId parent : manifest[node].parents) {
      if (!is_above[std::to_underlying(parent)]) unvisited.push_back(parent);
      is_above[std::to_underlying(parent)] = true;
    }
  }
  return is_above;
}

}  // namespace lauter::graph
