#include "graph/selector.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/nesting.h"
#include "base/text.h"
#include "graph/methods.h"
#include "graph/node_set.h"
#include "graph/state_comparison.h"

namespace lauter::graph {
namespace {

using project::Node;
using project::ResourceType;

enum class Direction : std::uint8_t { Up, Down };

struct Selected {
  NodeSet nodes;
  /// `nodes`, and the tests that lack only some of their parents, which another part may yet bring.
  NodeSet candidates;
};

class Selector {
 public:
  explicit Selector(const SelectionContext& context)
      : context_(context), graph_(context.graph), manifest_(graph_.manifest()), enabled_(graph_.size()) {
    for (const Node& node : manifest_.nodes) {
      if (node.is_enabled()) enabled_.add(node.id);
    }
  }

  Selected evaluate(const Selection& selection) {
    if (selection.kind == Selection::Kind::Criterion) {
      const Criterion& criterion = selection.criterion;
      // A named selector has chosen its tests already, and may have left some out.
      return with_tests(with_relatives(search(criterion), criterion),
                        criterion.method == Method::Selector ? IndirectSelection::Empty : selection.indirect);
    }
    Selected selected = combine(selection);
    add_completed_tests(selected, selection.indirect);
    if (!selection.typed.empty() && selected.nodes.empty()) warn_unmatched(selection);
    return selected;
  }

 private:
  NodeSet no_nodes() const { return NodeSet(graph_.size()); }

  Selected combine(const Selection& operation) {
    if (operation.parts.empty()) return {no_nodes(), no_nodes()};
    Selected result = evaluate(operation.parts.front());
    for (const Selection& part : std::span(operation.parts).subspan(1)) {
      const Selected other = evaluate(part);
      if (operation.kind == Selection::Kind::Union) {
        result.nodes.add(other.nodes);
        result.candidates.add(other.candidates);
      } else if (operation.kind == Selection::Kind::Intersection) {
        result.nodes.keep_only(other.nodes);
        result.candidates.keep_only(other.candidates);
      } else {
        result.nodes.remove(other.nodes);
        result.candidates.remove(other.candidates);
      }
    }
    result.candidates.add(result.nodes);
    return result;
  }

  NodeSet search(const Criterion& criterion) {
    if (criterion.method == Method::Selector) return search_selectors(criterion.value.str());
    const NodeTest matches = criterion.method == Method::State ? comparison().test_for(criterion.value.str())
                                                               : test_for(criterion, context_);
    NodeSet found = no_nodes();
    for (const Node& node : manifest_.nodes) {
      if (enabled_.contains(node.id) && matches(node)) found.add(node.id);
    }
    return found;
  }

  StateComparison& comparison() { return comparison_ ? *comparison_ : comparison_.emplace(context_); }

  NodeSet search_selectors(const std::string& pattern) {
    std::vector<std::string> names;
    for (const auto& [name, selector] : manifest_.selectors.entries()) {
      if (glob_match(pattern, name.as_string())) names.push_back(name.str());
    }
    if (names.empty()) names.push_back(pattern);

    NodeSet found = no_nodes();
    for (const std::string& name : names) {
      if (const auto known = evaluated_selectors_.find(name); known != evaluated_selectors_.end()) {
        found.add(known->second);
        continue;
      }
      const NestingGuard guard;
      const bool is_circular = std::ranges::contains(open_selectors_, name);
      open_selectors_.push_back(name);
      if (is_circular) {
        throw Error("invalid-selector",
                    "selectors refer to each other in a circle: " + join(open_selectors_, " -> "))
            .hint("remove one of these references from selectors.yml");
      }
      NodeSet nodes = evaluate(named_selection(manifest_, name, context_.indirect)).nodes;
      found.add(nodes);
      evaluated_selectors_.emplace(name, std::move(nodes));
      open_selectors_.pop_back();
    }
    return found;
  }

  /// `nodes` and the enabled nodes at most `depth` edges from them.
  NodeSet reach(NodeSet nodes, Direction direction, std::uint32_t depth = any_depth) const {
    if (depth == 0) return nodes;
    std::vector<NodeId> layer = nodes.nodes();
    std::vector<NodeId> next;
    for (; depth > 0 && !layer.empty(); --depth) {
      for (const NodeId node : layer) {
        for (const NodeId relative :
             direction == Direction::Up ? graph_.parents(node) : graph_.children(node)) {
          if (nodes.contains(relative) || !enabled_.contains(relative)) continue;
          nodes.add(relative);
          next.push_back(relative);
        }
      }
      layer.swap(next);
      next.clear();
    }
    return nodes;
  }

  NodeSet with_relatives(const NodeSet& found, const Criterion& criterion) const {
    if (criterion.childrens_parents) return reach(reach(found, Direction::Down), Direction::Up);
    NodeSet nodes = reach(found, Direction::Up, criterion.parents_depth);
    nodes.add(reach(found, Direction::Down, criterion.children_depth));
    return nodes;
  }

  bool has_all_parents(NodeId test, const NodeSet& nodes) const {
    return std::ranges::all_of(graph_.parents(test), [&](NodeId parent) { return nodes.contains(parent); });
  }

  /// What counts as present when a test asks for all of its parents.
  NodeSet available(const NodeSet& nodes, IndirectSelection indirect) const {
    return indirect == IndirectSelection::Buildable ? reach(nodes, Direction::Up) : nodes;
  }

  Selected with_tests(const NodeSet& nodes, IndirectSelection indirect) const {
    Selected selected{nodes, nodes};
    if (indirect == IndirectSelection::Empty) return selected;
    NodeSet present = available(nodes, indirect);
    if (indirect == IndirectSelection::Buildable) {
      for (const Node& node : manifest_.nodes) {
        if (node.type == ResourceType::Source) present.add(node.id);
      }
    }
    for (const NodeId node : nodes.nodes()) {
      for (const NodeId child : graph_.children(node)) {
        if (!manifest_[child].is_test() || !enabled_.contains(child)) continue;
        selected.candidates.add(child);
        if (indirect == IndirectSelection::Eager || has_all_parents(child, present))
          selected.nodes.add(child);
      }
    }
    return selected;
  }

  /// Adds the candidates whose parents the parts of an operation have between them.
  void add_completed_tests(Selected& selected, IndirectSelection indirect) const {
    if (indirect != IndirectSelection::Cautious && indirect != IndirectSelection::Buildable) return;
    const NodeSet present = available(selected.nodes, indirect);
    for (const NodeId candidate : selected.candidates.nodes()) {
      if (manifest_[candidate].type == ResourceType::Test && has_all_parents(candidate, present)) {
        selected.nodes.add(candidate);
      }
    }
  }

  void warn_unmatched(const Selection& selection) const {
    Diagnostic warning{.severity = Severity::Warning,
                       .code = "unmatched-selector",
                       .message = fmt::format("no enabled node matches '{}'", selection.typed)};
    const Criterion& first = selection.parts.front().criterion;
    if (selection.parts.size() == 1 && first.method == Method::Fqn) {
      std::vector<std::string_view> names;
      for (const Node& node : manifest_.nodes) {
        if (node.is_refable()) names.emplace_back(node.name);
      }
      warning.hint = did_you_mean(first.value.str(), names);
    }
    context_.events.warn("NoNodesForSelectionCriteria", std::move(warning));
  }

  const SelectionContext& context_;
  const Graph& graph_;
  const project::Manifest& manifest_;
  /// A test of a missing node stays in the manifest, disabled.
  NodeSet enabled_;
  std::optional<StateComparison> comparison_;
  std::vector<std::string> open_selectors_;
  StringMap<NodeSet> evaluated_selectors_;
};

}  // namespace

std::vector<NodeId> select(const SelectionContext& context, const Selection& selection) {
  return Selector(context).evaluate(selection).nodes.nodes();
}

Selection named_selection(const project::Manifest& manifest, std::string_view name,
                          IndirectSelection indirect) {
  const Value& selector = manifest.selectors.get(name);
  if (!selector.is_undefined()) return parse_definition(selector.get("definition"), indirect);
  std::vector<std::string_view> names;
  for (const auto& entry : manifest.selectors.entries()) names.push_back(entry.key.as_string());
  const std::string nearest = did_you_mean(name, names);
  throw Error("unknown-selector", fmt::format("no selector named '{}'", name))
      .hint(nearest.empty() ? "define it in selectors.yml, beside dbt_project.yml" : nearest);
}

}  // namespace lauter::graph
