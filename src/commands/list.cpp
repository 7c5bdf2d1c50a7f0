#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "artifacts/artifacts.h"
#include "base/json.h"
#include "commands/commands.h"
#include "commands/selection.h"
#include "context/secrets.h"
#include "parse/parse.h"
#include "project/projection.h"

namespace lauter::commands {
namespace {

using project::Node;
using project::ResourceType;

/// All but the last are listed by default.
constexpr std::array listable_types = {
    ResourceType::Model,         ResourceType::Seed,       ResourceType::Snapshot, ResourceType::Test,
    ResourceType::Function,      ResourceType::Source,     ResourceType::Exposure, ResourceType::Metric,
    ResourceType::SemanticModel, ResourceType::SavedQuery, ResourceType::UnitTest, ResourceType::Analysis};

constexpr auto default_keys =
    std::to_array<std::string_view>({"name", "resource_type", "package_name", "original_file_path",
                                     "unique_id", "alias", "source_name", "config", "tags", "depends_on"});

std::vector<ResourceType> types_to_list(const project::Options& options) {
  if (options.flag("models")) return {ResourceType::Model};
  return chosen_types(options, std::span(listable_types).first(listable_types.size() - 1), listable_types);
}

std::string name_of(const Node& node) {
  if (node.type == ResourceType::Source) return fmt::format("{}.{}", node.source_name, node.name);
  const bool is_versioned = node.type == ResourceType::Model && !node.version.is_missing();
  return is_versioned ? fmt::format("{}.v{}", node.name, node.version.str()) : node.name;
}

/// What `--select` takes to choose the node.
std::string selector_of(const Node& node) {
  if (node.type <= ResourceType::Function) return join(node.fqn, ".");
  const std::string version = node.version.is_missing() ? "" : "_v" + node.version.str();
  return fmt::format("{}:{}.{}{}", to_string(node.type), node.package_name, name_of(node), version);
}

/// A key with dots leads into nested dicts, and is left out if it ends at None.
std::string json_of(const Node& node, std::span<const std::string> keys) {
  const Value whole = project::node_value(node, nullptr, project::Audience::Graph);
  const Value chosen = Value::dict();
  for (const auto& [key, value] : whole.entries()) {
    if (keys.empty() && std::ranges::contains(default_keys, key.as_string()))
      chosen.as_dict().set(key, value);
  }
  for (const std::string& key : keys) {
    const Value* value = &whole;
    for (const std::string_view step : split(key, '.')) value = &value->get(step);
    if (key.contains('.') ? !value->is_missing() : !value->is_undefined()) chosen.as_dict().set(key, *value);
  }
  // The manifest's encoding goes first, since it has a form for every value, dates included.
  std::string json;
  JsonWriter(json).value(chosen);
  return to_json(context::scrub_record(parse_json(json)));
}

std::string describe(const Node& node, std::string_view output, std::span<const std::string> keys) {
  if (output == "json") return json_of(node, keys);
  if (output == "path") return context::scrub_names(node.original_file_path);
  return context::scrub_names(output == "name" ? name_of(node) : selector_of(node));
}

}  // namespace

Outcome list(context::Invocation& invocation, project::Progress& /*progress*/) {
  const std::vector<ResourceType> types = types_to_list(invocation.options);
  parse::load_profile(invocation);
  parse::load_manifest(invocation);
  const project::Manifest& manifest = invocation.manifest;
  const graph::Graph graph(manifest);
  const graph::State state = read_state(invocation);
  artifacts::write_manifest(invocation);
  artifacts::write_graph_summary(invocation, graph);

  std::vector<project::NodeId> selected = select_nodes(invocation, graph, state, types, EmptyNodes::Keep);
  if (selected.empty()) {
    invocation.events.warn(
        "NoNodesSelected",
        {.severity = Severity::Warning, .code = "nothing-selected", .message = "no nodes are selected"});
  }
  std::ranges::sort(selected, {},
                    [&](project::NodeId id) -> const std::string& { return manifest[id].unique_id; });
  const std::string output = invocation.options.text("output");
  const std::vector<std::string> keys = invocation.options.texts("output_keys");
  for (const project::NodeId id : selected) {
    const std::string line = describe(manifest[id], output, keys);
    invocation.events.print({.name = "PrintEvent", .message = line, .is_scrubbed = true});
  }
  return Outcome::Success;
}

}  // namespace lauter::commands
