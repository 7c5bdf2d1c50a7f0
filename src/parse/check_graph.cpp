#include <fmt/format.h>

#include <algorithm>

#include "context/scope.h"
#include "graph/graph.h"
#include "parse/checks.h"
#include "parse/naming.h"

namespace lauter::parse {
namespace {

using project::Manifest;
using project::Node;

Error clash(std::string_view code, std::string message, const Node& node, const Node& other) {
  return Error(code, std::move(message)).at(node.span).note("the other one", other.span);
}

/// True if the node is the first with its unique id.
bool check_unique_id(ParseState& state, const Node& node) {
  const Node& first = *state.invocation.manifest.find(node.unique_id);
  if (first.id == node.id) return true;
  state.errors.add(
      clash("duplicate-name",
            fmt::format("two {}s are named '{}'", replace_all(to_string(node.type), "_", " "), node.name),
            node, first)
          .hint(node.generic_test ? "remove one, or give one a `name` of its own"
                                  : "rename, disable or remove one"));
  return false;
}

void check_shared_name(ParseState& state, const Node& node, const Node& other) {
  const bool is_versioned = !node.version.is_none();
  if (is_versioned && !other.version.is_none()) return;
  const Error error = clash("duplicate-name",
                            fmt::format("a {} and a {} are both named '{}'", to_string(node.type),
                                        to_string(other.type), node.name),
                            node, other)
                          .hint("rename, disable or remove one");
  if (is_versioned || !other.version.is_none() ||
      state.invocation.options.flag("require_unique_project_resource_names")) {
    state.errors.add(error);
  } else {
    state.deprecate("DuplicateNameDistinctNodeTypesDeprecation", error);
  }
}

void check_no_spaces(ParseState& state, const Node& node) {
  using enum project::ResourceType;
  const project::Options& options = state.invocation.options;
  const std::string& name = node.type == Source ? node.source_name : node.name;
  if (!name.contains(' ')) return;
  const bool is_banned_by_own_flag = (node.type == Source || node.type == SemanticModel) &&
                                     options.flag("require_source_and_semantic_model_names_without_spaces");
  if (node.type >= Function && !is_banned_by_own_flag) return;
  const Error error = Error("invalid-name", fmt::format("the name '{}' has a space in it", name))
                          .at(node.span)
                          .hint(fmt::format("rename it to '{}'", replace_all(name, " ", "_")));
  if (is_banned_by_own_flag || options.flag("require_resource_names_without_spaces")) {
    state.errors.add(error);
  } else {
    state.deprecate("ResourceNamesWithSpacesDeprecation", error);
  }
}

void check_names(ParseState& state) {
  StringMap<const Node*> by_name;
  StringMap<const Node*> by_relation;
  for (const Node& node : state.invocation.manifest.nodes) {
    check_no_spaces(state, node);
    if (!check_unique_id(state, node) || !is_relational(node, state.invocation.options)) continue;
    const std::string relation =
        node.relation_name ? *node.relation_name : context::relation_of(node, state.settings).render();
    if (const auto [other, is_new] = by_relation.emplace(relation, &node); !is_new) {
      state.errors.add(
          clash("duplicate-relation",
                fmt::format("the {} '{}' and the {} '{}' would both be built as {}", to_string(node.type),
                            node.name, to_string(other->second->type), other->second->name, relation),
                node, *other->second)
              .hint("rename one, or give it another `alias` or `schema`"));
    } else if (node.is_refable()) {
      const auto [namesake, is_first] = by_name.emplace(node.package_name + "." + node.name, &node);
      if (!is_first) check_shared_name(state, node, *namesake->second);
    }
  }
}

Span span_of_edge(const Manifest& manifest, const Node& child, const Node& parent) {
  const auto call = std::ranges::find_if(child.refs, [&](const project::RefCall& ref) {
    return manifest.find_ref(ref, child.package_name) == &parent;
  });
  return call == child.refs.end() ? child.span : call->span;
}

void check_cycles(ParseState& state) {
  constexpr std::size_t most_steps_shown = 8;
  const Manifest& manifest = state.invocation.manifest;
  for (const std::vector<project::NodeId>& cycle : graph::Graph(manifest).find_cycles()) {
    const auto step = [&](std::size_t index) -> const Node& { return manifest[cycle[index % cycle.size()]]; };
    std::vector<std::string> names;
    for (std::size_t index = 0; index <= cycle.size(); ++index) names.push_back(step(index).name);
    Error error("cycle", fmt::format("'{}' depends on itself: {}", names.front(), join(names, " -> ")));
    error.at(span_of_edge(manifest, step(0), step(1)));
    for (std::size_t index = 1; index < std::min(cycle.size(), most_steps_shown); ++index) {
      error.note(fmt::format("'{}' reads '{}'", names[index], names[index + 1]),
                 span_of_edge(manifest, step(index), step(index + 1)));
    }
    state.errors.add(error.hint(cycle.size() == 1 ? "a model reads its own table as {{ this }}"
                                                  : "remove one of these references"));
  }
}

}  // namespace

void check_graph(ParseState& state) {
  check_names(state);
  check_cycles(state);
}

}  // namespace lauter::parse
