#include "context/invocation.h"

#include "base/datetime.h"
#include "base/digest.h"
#include "base/parallel.h"
#include "base/shared_values.h"
#include "context/project_vars.h"
#include "project/projection.h"

namespace lauter::context {
namespace {

/// Empty for a kind that `graph` leaves out.
std::string_view graph_section(project::ResourceType type) {
  using enum project::ResourceType;
  switch (type) {
    case Exposure:
      return "exposures";
    case Function:
      return "functions";
    case Metric:
      return "metrics";
    case Source:
      return "sources";
    case SemanticModel:
      return "semantic_models";
    case SavedQuery:
      return "saved_queries";
    case UnitTest:
      return "";
    default:
      return "nodes";
  }
}

Value build_graph(const project::Manifest& manifest) {
  std::vector<Value> nodes(manifest.nodes.size());
  parallel_for(nodes.size(), [&](std::size_t index) {
    nodes[index] = project::node_value(manifest.nodes[index], nullptr, project::Audience::Graph);
    mark_shared(nodes[index]);
  });
  Value graph = Value::dict();
  for (const char* section : {"exposures", "functions", "groups", "metrics", "nodes", "sources",
                              "semantic_models", "saved_queries"}) {
    graph.as_dict().set(section, Value::dict());
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const project::Node& node = manifest.nodes[index];
    if (const std::string_view section = graph_section(node.type); !section.empty()) {
      graph.get(section).as_dict().set(node.unique_id, std::move(nodes[index]));
    }
  }
  for (const Value& group : manifest.groups)
    graph.get("groups").as_dict().set(group.get("unique_id"), group.deep_copy());
  mark_shared(graph);
  return graph;
}

}  // namespace

Invocation::Invocation(project::Options given_options, EventSink& sink)
    : events(sink), id(random_uuid()), started_at(now_utc()), options(std::move(given_options)) {}

const Value& Invocation::graph() {
  std::call_once(graph_built_, [&] { graph_ = build_graph(manifest); });
  return graph_;
}

const Value& Invocation::vars_for(std::string_view package) {
  std::call_once(vars_merged_, [&] {
    const Value root = settings.root().vars.deep_copy();
    const Value given = options.get("vars").deep_copy();
    for (const project::Package& owner : settings.packages) {
      const Value own = &owner == &settings.root() ? Value() : owner.vars.deep_copy();
      Value merged = merge_vars(owner.name, own, root);
      if (given.is_dict()) merged.as_dict().update(given.as_dict());
      mark_shared(merged);
      vars_.emplace(owner.name, std::move(merged));
    }
  });
  const auto found = vars_.find(package);
  return found == vars_.end() ? vars_.at(settings.root().name) : found->second;
}

const project::DocBlock* Invocation::find_doc(std::string_view name, std::string_view package,
                                              std::string_view from_package) {
  std::call_once(docs_indexed_, [&] {
    for (const project::DocBlock& block : manifest.docs) docs_.emplace(block.name, &block);
  });
  // The root project's block wins, then the caller's package's, then the first one found.
  const auto rank = [&](const project::DocBlock* block) {
    return std::tuple(block->package_name != settings.root().name, block->package_name != from_package,
                      block);
  };
  const project::DocBlock* best = nullptr;
  for (auto [entry, end] = docs_.equal_range(name); entry != end; ++entry) {
    const project::DocBlock* block = entry->second;
    if ((package.empty() || block->package_name == package) && (!best || rank(block) < rank(best)))
      best = block;
  }
  return best;
}

}  // namespace lauter::context
