#include "commands/selection.h"

#include <fmt/format.h>

#include <algorithm>

#include "artifacts/artifacts.h"
#include "artifacts/read.h"
#include "base/files.h"
#include "parse/unlisted_changes.h"
#include "parse/written_config.h"
#include "warehouse/engine.h"

namespace lauter::commands {
namespace {

using artifacts::Artifact;
using project::ResourceType;

/// A relative folder is taken from the project's, as in dbt.
std::string state_folder(const context::Invocation& invocation, const std::string& folder) {
  return normal_path(join_path(invocation.settings.root().root, folder));
}

std::vector<std::string> enforced_constraints(const warehouse::Engine& engine) {
  const warehouse::ConstraintRules& rules = engine.dialect().constraints;
  std::vector<std::string> enforced;
  for (const auto& [type, support] :
       {std::pair{"check", rules.check}, std::pair{"not_null", rules.not_null},
        std::pair{"unique", rules.unique}, std::pair{"primary_key", rules.primary_key},
        std::pair{"foreign_key", rules.foreign_key}}) {
    if (support == warehouse::ConstraintSupport::Enforced) enforced.emplace_back(type);
  }
  return enforced;
}

graph::Selection requested_selection(const context::Invocation& invocation,
                                     graph::IndirectSelection indirect) {
  const project::Options& options = invocation.options;
  const project::Manifest& manifest = invocation.manifest;
  if (options.flag("selector")) return graph::named_selection(manifest, options.text("selector"), indirect);

  const std::vector<std::string> select = options.texts(options.flag("models") ? "models" : "select");
  const std::vector<std::string> exclude = options.texts("exclude");
  for (const auto& [name, selector] : manifest.selectors.entries()) {
    if (!select.empty() || !exclude.empty() || !selector.get("default").truthy()) continue;
    invocation.events.info("DefaultSelector",
                           fmt::format("Using the default selector '{}'", name.as_string()));
    return graph::named_selection(manifest, name.as_string(), indirect);
  }
  return graph::parse_selection(select, exclude, indirect);
}

bool is_empty(const project::Node& node) {
  return node.type < ResourceType::Function && node.type != ResourceType::Seed && trim(node.raw_code).empty();
}

}  // namespace

graph::State read_state(const context::Invocation& invocation) {
  const std::string given = invocation.options.text("state");
  if (given.empty()) return {};
  const std::string folder = state_folder(invocation, given);
  const std::string target = normal_path(artifacts::target_file(invocation, "."));
  if (folder == target && invocation.options.which() != "retry") {
    invocation.events.emit(
        {Level::Warn, "WarnStateTargetEqual",
         fmt::format("--state names the target folder, {}, whose files this command replaces; "
                     "keep a copy elsewhere to compare with it again",
                     given)});
  }
  return {.folder = given,
          .manifest = read_artifact(Artifact::Manifest, folder),
          .run_results = read_artifact(Artifact::RunResults, folder),
          .sources = read_artifact(Artifact::Sources, folder),
          .current_sources = read_artifact(Artifact::Sources, target)};
}

Value manifest_to_defer_to(const context::Invocation& invocation, const graph::State& state) {
  const std::string own = invocation.options.text("defer_state");
  Value manifest =
      own.empty() ? state.manifest : read_artifact(Artifact::Manifest, state_folder(invocation, own));
  if (!manifest.is_undefined()) return manifest;
  const std::string& folder = own.empty() ? state.folder : own;
  const std::string problem = folder.empty() ? "no --state was given" : "there is none in " + folder;
  throw Error("missing-state", "this needs the manifest.json of another environment, but " + problem)
      .hint("pass --state or --defer-state with the folder that holds it");
}

std::vector<ResourceType> chosen_types(const project::Options& options,
                                       std::span<const ResourceType> defaults,
                                       std::span<const ResourceType> allowed) {
  const auto names = [&](const std::vector<std::string>& words, ResourceType type) {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return word == to_string(type) || word == "all" ||
             (word == "default" && std::ranges::contains(defaults, type));
    });
  };
  std::vector<std::string> included = options.texts("resource_types");
  if (included.empty()) included.emplace_back("default");
  const std::vector<std::string> excluded = options.texts("exclude_resource_types");

  std::vector<ResourceType> types;
  for (const ResourceType type : allowed) {
    if (names(included, type) && !names(excluded, type)) types.push_back(type);
  }
  return types;
}

graph::SelectionContext selection_context(const context::Invocation& invocation, const graph::Graph& graph,
                                          const graph::State& state) {
  return {
      .graph = graph,
      .state = state,
      .events = invocation.events,
      .indirect =
          graph::indirect_selection_named(invocation.options.get("indirect_selection").string_or("eager")),
      .path_exists =
          [&](const std::string& relative) {
            const std::string path = join_path(invocation.settings.root().root, relative);
            return is_file(path) || is_folder(path);
          },
      .enforced_constraints = enforced_constraints(*invocation.settings.profile.engine),
      .compare_unrendered_sources = invocation.options.flag("state_modified_compare_more_unrendered_values"),
      .unlisted_changes =
          [&](const StringSet& changed_macros) {
            return parse::find_unlisted_changes(invocation, state.manifest, changed_macros);
          },
      .config_spellings = parse::spellings_of_config_call,
  };
}

std::vector<project::NodeId> select_nodes(const context::Invocation& invocation, const graph::Graph& graph,
                                          const graph::State& state, std::span<const ResourceType> types,
                                          EmptyNodes empty_nodes) {
  const graph::SelectionContext context = selection_context(invocation, graph, state);
  std::vector<project::NodeId> selected =
      graph::select(context, requested_selection(invocation, context.indirect));
  std::erase_if(selected, [&](project::NodeId id) {
    const project::Node& node = invocation.manifest[id];
    return !std::ranges::contains(types, node.type) || (empty_nodes == EmptyNodes::Drop && is_empty(node));
  });
  return selected;
}

}  // namespace lauter::commands
