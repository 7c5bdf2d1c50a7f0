#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "parse/code_nodes.h"
#include "parse/config_merge.h"
#include "parse/model_versions.h"
#include "parse/naming.h"
#include "parse/patches.h"
#include "parse/references.h"

namespace lauter::parse {
namespace {

using project::ResourceType;

std::optional<ResourceType> type_of_section(std::string_view section) {
  if (section == "models") return ResourceType::Model;
  if (section == "seeds") return ResourceType::Seed;
  if (section == "snapshots") return ResourceType::Snapshot;
  if (section == "analyses") return ResourceType::Analysis;
  if (section == "functions") return ResourceType::Function;
  if (section == "data_tests") return ResourceType::Test;
  return std::nullopt;
}

/// The file of an overload is no function of its own, so its node is disabled.
void leave_out_overload(std::span<Draft* const> bodies) {
  for (Draft* body : bodies)
    body->node.config = overlay(body->node.config, Value::dict({{"enabled", false}}));
}

}  // namespace

bool describes_files(std::string_view section) { return type_of_section(section).has_value(); }

void PatchMatcher::add(Draft& draft) { by_name_[draft.node.name].push_back(&draft); }

/// An empty `package` means any.
std::vector<Draft*> PatchMatcher::find(ResourceType type, std::string_view name,
                                       std::string_view package) const {
  std::vector<Draft*> found;
  const auto named = by_name_.find(name);
  if (named == by_name_.end()) return found;
  for (Draft* draft : named->second) {
    const project::Node& node = draft->node;
    if (node.type != type || !node.version.is_none() || (!package.empty() && node.package_name != package))
      continue;
    if (node.is_enabled()) return {draft};
    found.push_back(draft);
  }
  return found;
}

/// The package's own enabled node, else another package's, else its own disabled ones.
std::vector<Draft*> PatchMatcher::find_anywhere(ResourceType type, const PropertyFile& file,
                                                std::string_view name) const {
  const auto is_live = [](const std::vector<Draft*>& drafts) {
    return !drafts.empty() && drafts.front()->node.is_enabled();
  };
  std::vector<Draft*> own = find(type, name, file.file.package->name);
  if (is_live(own) || type == ResourceType::Test) return own;
  std::vector<Draft*> foreign = find(type, name, "");
  return is_live(foreign) && (own.empty() || !foreign.front()->described_at) ? foreign : own;
}

std::vector<Patch> PatchMatcher::match(const PropertyFile& file, const PropertyEntry& entry) {
  const ResourceType type = *type_of_section(entry.section);
  std::vector<Patch> patches;
  if (type == ResourceType::Model) {
    const std::vector<Fields> versions = read_versions(entry.fields);
    const Value latest = latest_version(entry.fields, versions);
    for (const Fields& version : versions) patches.push_back(match_version(file, entry, version, latest));
    if (!versions.empty()) return patches;
  }
  const std::string name = entry.fields.required_text("name");
  patches.push_back({&file, &entry, {}, find_anywhere(type, file, name)});
  claim(patches.back(), name, entry.fields.span());
  if (type != ResourceType::Function) return patches;
  for (const Fields& overload : entry.fields.entries("overloads", "overload")) {
    const std::string body = overload.required_text("defined_in");
    leave_out_overload(find(type, body, file.file.package->name));
  }
  return patches;
}

Patch PatchMatcher::match_version(const PropertyFile& file, const PropertyEntry& entry, const Fields& version,
                                  const Value& latest) {
  const std::string name = entry.fields.required_text("name");
  const std::string suffix = "v" + version["v"].str();
  const std::string& package = file.file.package->name;
  const std::string file_name = version.text("defined_in").value_or(name + "_" + suffix);
  Patch patch{&file, &entry, version, find(ResourceType::Model, file_name, package)};
  if (patch.targets.empty() && version["v"].str() == latest.str())
    patch.targets = find(ResourceType::Model, name, package);
  claim(patch, file_name, version.span("v"));
  for (Draft* draft : patch.targets) {
    project::Node& node = draft->node;
    node.name = name;
    node.unique_id = fmt::format("model.{}.{}.{}", package, name, suffix);
    node.fqn.back() = name;
    node.fqn.push_back(suffix);
    node.version = version["v"];
    node.latest_version = latest;
  }
  return patch;
}

void PatchMatcher::claim(Patch& patch, const std::string& name, Span span) {
  const ResourceType type = *type_of_section(patch.entry->section);
  if (patch.targets.size() > 1 && patch.entry->fields["config"].get("enabled").truthy()) {
    throw Error("duplicate-name",
                fmt::format("this would enable {} nodes named '{}'", patch.targets.size(), name))
        .at(span)
        .hint("enable one of them in its own file or in dbt_project.yml");
  }
  for (Draft* draft : patch.targets) {
    if (draft->described_at && draft->node.is_enabled()) {
      throw Error("duplicate-properties",
                  fmt::format("the {} '{}' is described twice", to_string(type), name))
          .at(span)
          .note("the other entry", draft->described_at)
          .hint("merge the two entries");
    }
  }
  if (patch.targets.empty()) return warn_unmatched(type, name, span);
  // A disabled node may be described again; the first entry counts.
  std::erase_if(patch.targets, [](const Draft* draft) { return static_cast<bool>(draft->described_at); });
  for (Draft* draft : patch.targets) draft->described_at = span;
}

void PatchMatcher::warn_unmatched(ResourceType type, const std::string& name, Span span) {
  std::vector<std::string_view> candidates;
  for (const auto& [other_name, drafts] : by_name_) {
    const project::Node& other = drafts.front()->node;
    if (other.type == type) candidates.push_back(other_name);
    if (other_name != name || other.type == type || !other.is_refable() || type > ResourceType::Snapshot)
      continue;
    return state_.warn("WrongResourceSchemaFile",
                       Error("wrong-section", fmt::format("'{}' is a {}, so this entry does not describe it",
                                                          name, to_string(other.type)))
                           .at(span)
                           .hint(fmt::format("move the entry under `{}s:`", to_string(other.type))));
  }
  std::ranges::sort(candidates);
  std::erase(candidates, name);
  state_.warn("NoNodeForYamlKey",
              Error("unmatched-properties",
                    fmt::format("there is no {} named '{}' to describe", to_string(type), name))
                  .at(span)
                  .hint(did_you_mean(name, candidates)));
}

Draft make_yaml_snapshot(ParseState& state, const PropertyFile& file, const Fields& entry) {
  Draft draft{make_node(ResourceType::Snapshot, file.file, entry.required_text("name"))};
  project::Node& node = draft.node;
  const std::string relation = entry.required_text("relation");
  node.path = join_path(file.file.path, node.name + ".sql");
  node.span = entry.span();
  node.raw_code = fmt::format("select * from {{{{ {} }}}}", relation);
  set_checksum(node, strip(file.document.file()->text));
  give_default_names(state.settings, node);
  node.config = state.configs.initial(node);
  state.errors.attempt({}, [&] { read_reference(relation, entry.span("relation"), node); });
  return draft;
}

}  // namespace lauter::parse
