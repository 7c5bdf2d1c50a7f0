#include "commands/review/lineage_graph.h"

#include <algorithm>

#include "commands/review/page.h"

namespace lauter::commands {
namespace {

using project::Node;
using project::NodeId;
using project::ResourceType;

std::string_view kind_of(const run::ColumnSource& source) {
  return source.column.empty() ? "rows" : source.is_copy ? "copy" : "computed";
}

}  // namespace

std::string LineageGraph::Vertex::owner_name() const { return node ? report_name(*node) : table; }
std::string LineageGraph::Vertex::name() const {
  return column.empty() ? owner_name() : owner_name() + "." + column;
}

void LineageGraph::add_root(const Node& node, std::string_view column) {
  roots_.push_back(reach(&node, {}, column, column.empty() ? Onward::Nodes : Onward::Nowhere));
  if (!column.empty()) return;
  for (const run::ColumnLineage& own : lineage_of(node).columns) roots_.push_back(reach(&node, {}, own.name));
}

std::size_t LineageGraph::reach(const Node* node, std::string_view table, std::string_view column,
                                Onward onward) {
  const auto [entry, is_new] =
      index_.try_emplace({node, std::string(table), to_lower(column), onward}, vertices_.size());
  const std::size_t index = entry->second;
  if (!is_new) return index;
  vertices_.push_back({node, std::string(table), std::string(column)});
  if (!node) {
    vertices_[index].gap = "it is read by name, so what lies behind it is not known";
    return index;
  }
  const run::ColumnLineage* own = lineage_of(*node).find(column);
  vertices_[index].gap = own ? own->gap : lineage_of(*node).gap;
  std::vector<Edge> edges;
  if (!column.empty()) {
    edges = direction_ == Direction::Upstream ? sources_of(*node, column) : uses_of(*node, column);
  } else if (onward != Onward::Nowhere) {
    edges = onward == Onward::Nodes ? neighbours_of(*node) : exposures_of(*node);
  }
  vertices_[index].edges = std::move(edges);
  return index;
}

std::vector<LineageGraph::Edge> LineageGraph::sources_of(const Node& node, std::string_view column) {
  std::vector<Edge> edges;
  const run::ColumnLineage* own = lineage_of(node).find(column);
  if (!own) return edges;
  for (const run::ColumnSource& source : own->sources) {
    if (source.node && !shown_.contains(source.node->id)) continue;
    edges.push_back({reach(source.node, source.table, source.column), kind_of(source)});
  }
  return edges;
}

std::vector<LineageGraph::Edge> LineageGraph::uses_of(const Node& node, std::string_view column) {
  const auto is_it = [&](const run::ColumnSource& source) {
    return source.node == &node && equals_ignoring_case(source.column, column);
  };
  std::vector<Edge> edges;
  for (const NodeId id : graph_.children(node.id)) {
    const Node& child = graph_.manifest()[id];
    if (!shown_.contains(id) || child.type == ResourceType::UnitTest) continue;
    if (!child.is_refable() && !child.is_test()) {
      edges.push_back({reach(&child, {}, {}, Onward::Nodes), "depends"});
      continue;
    }
    const run::NodeLineage& lineage = lineage_of(child);
    const std::size_t earlier = edges.size();
    for (const run::ColumnLineage& made : lineage.columns) {
      const auto source = std::ranges::find_if(made.sources, is_it);
      if (source != made.sources.end()) edges.push_back({reach(&child, {}, made.name), kind_of(*source)});
    }
    if (edges.size() == earlier && std::ranges::any_of(lineage.reads, is_it)) {
      edges.push_back({reach(&child, {}, {}, Onward::Exposures), "reads"});
    } else if (!lineage.gap.empty() && edges.size() == earlier) {
      edges.push_back({reach(&child, {}, {}, Onward::Nodes), "unknown"});
    }
    for (const run::ColumnLineage& made : lineage.columns) {
      const bool may_use_it =
          lineage.gap.empty() && !made.gap.empty() && std::ranges::none_of(made.sources, is_it);
      if (may_use_it) edges.push_back({reach(&child, {}, made.name), "unknown"});
    }
  }
  return edges;
}

std::vector<LineageGraph::Edge> LineageGraph::neighbours_of(const Node& node) {
  std::vector<Edge> edges;
  for (const NodeId id :
       direction_ == Direction::Upstream ? graph_.parents(node.id) : graph_.children(node.id)) {
    const Node& other = graph_.manifest()[id];
    if (shown_.contains(id) && !other.is_test())
      edges.push_back({reach(&other, {}, {}, Onward::Nodes), "depends"});
  }
  return edges;
}

std::vector<LineageGraph::Edge> LineageGraph::exposures_of(const Node& node) {
  std::vector<Edge> edges;
  for (const NodeId id : with_descendants(graph_, {node.id})) {
    const Node& other = graph_.manifest()[id];
    if (other.type == ResourceType::Exposure && shown_.contains(id)) {
      edges.push_back({reach(&other, {}, {}, Onward::Nodes), "depends"});
    }
  }
  return edges;
}

std::vector<NodeId> with_descendants(const graph::Graph& graph, std::vector<NodeId> nodes) {
  graph::NodeSet found(graph.size());
  while (!nodes.empty()) {
    const NodeId node = nodes.back();
    nodes.pop_back();
    if (!found.contains(node)) nodes.append_range(graph.children(node));
    found.add(node);
  }
  return found.nodes();
}

}  // namespace lauter::commands
