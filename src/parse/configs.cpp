#include "parse/configs.h"

#include <array>

#include "parse/config_merge.h"
#include "parse/own_settings.h"
#include "warehouse/engine.h"

namespace lauter::parse {
namespace {

using project::ResourceType;

struct Tree {
  ResourceType type;
  std::string_view key;
};

/// In the order of ResourceType.
constexpr auto tree_kinds = std::to_array<Tree>({
    {ResourceType::Model, "models"},
    {ResourceType::Seed, "seeds"},
    {ResourceType::Snapshot, "snapshots"},
    {ResourceType::Test, "data_tests"},
    {ResourceType::Analysis, "models"},
    {ResourceType::Operation, "models"},
    {ResourceType::SqlOperation, "models"},
    {ResourceType::Function, "functions"},
    {ResourceType::Source, "sources"},
    {ResourceType::Exposure, "exposures"},
    {ResourceType::Metric, "metrics"},
    {ResourceType::SemanticModel, "semantic-models"},
    {ResourceType::SavedQuery, "saved-queries"},
    {ResourceType::UnitTest, "unit_tests"},
});

/// `tests` is the older name of `data_tests`.
const Value& section_of(const Value& project, std::string_view key) {
  return key == "data_tests" && project.get(key).is_missing() ? project.get("tests") : project.get(key);
}

bool is_folder(const DictEntry& entry) {
  return entry.value.is_dict() && !entry.key.string_or("").starts_with('+');
}

Value settings_of(const Value& level) {
  Value settings = Value::dict();
  for (const DictEntry& entry : level.entries()) {
    if (is_folder(entry)) continue;
    const std::string key = entry.key.str();
    settings.as_dict().set(trim(std::string_view(key).substr(key.starts_with('+') ? 1 : 0)), entry.value);
  }
  return settings;
}

/// The spellings that a key of a config has in files.
std::vector<std::string> spellings(std::string_view key) {
  const std::string underscored = replace_all(key, "-", "_");
  return {std::string(key), underscored, "+" + std::string(key), "+" + underscored};
}

Span find_key(const YamlDocument& document, const Value& dict, std::string_view key) {
  for (const std::string& spelling : spellings(key)) {
    if (!dict.get(spelling).is_undefined()) return document.span_of(dict, spelling);
  }
  return {};
}

Value overlay_if_any(const Value& base, const Value& over) {
  return over.truthy() ? overlay(base, over) : base;
}

Span find_in_code(const project::Node& node, std::string_view key) {
  const std::string_view code = node.code_span.text();
  const std::size_t offset = code.find(replace_all(key, "-", "_"), code.find("config"));
  if (offset == std::string_view::npos) return node.span;
  const auto begin = node.code_span.begin + static_cast<std::uint32_t>(offset);
  return {node.code_span.file, begin, begin + static_cast<std::uint32_t>(key.size())};
}

Span blame_own(const project::Node& node, const OwnConfig& own, std::string_view key) {
  if (node.code_span && !own.calls.get(key).is_undefined()) return find_in_code(node, key);
  if (own.entry == nullptr) return {};
  const Span in_config = find_key(own.entry->document(), (*own.entry)["config"], key);
  return in_config ? in_config : find_key(own.entry->document(), own.entry->value(), key);
}

}  // namespace

Configs::Configs(const project::Settings& settings)
    : root_(settings.root().name), engine_(settings.profile.engine) {
  const bool analyses_have_section =
      settings.root().config.get("flags").get("require_corrected_analysis_fqns").truthy();
  for (const project::Package& package : settings.packages) {
    Trees& trees = trees_[package.name];
    for (const auto& [type, usual_key] : tree_kinds) {
      const std::string_view key =
          type == ResourceType::Analysis && analyses_have_section ? "analyses" : usual_key;
      trees.push_back(build(type, *package.document, section_of(package.config, key),
                            section_of(package.document->root(), key), nullptr));
    }
  }
}

std::unique_ptr<Configs::Folder> Configs::build(ResourceType type, const YamlDocument& document,
                                                const Value& rendered, const Value& written,
                                                const Folder* parent) const {
  auto folder = std::make_unique<Folder>();
  folder->parent = parent;
  folder->document = &document;
  folder->span = document.span_of(written);
  folder->written = written;
  folder->settings = without_aliases(settings_of(rendered));
  folder->unrendered_settings = without_aliases(settings_of(written));
  folder->unrendered_config =
      overlay(parent ? parent->unrendered_config : Value(), folder->unrendered_settings).make_immortal();
  try {
    const Value config = project::default_config(type).as_dict().copy();
    merge_levels(type, config.as_dict(), folder.get());
    finish_config(type, config.as_dict(), [](std::string_view) { return Span(); });
    folder->config = config.make_immortal();
  } catch (const Error&) {
    folder->config = {};  // a fault only if a node ends up with it, which apply() reports
  }
  for (const DictEntry& entry : rendered.entries()) {
    if (!is_folder(entry) || !entry.key.is_string()) continue;
    auto child = build(type, document, entry.value, written.get(entry.key.as_string()), folder.get());
    child->span = document.span_of(entry.key);
    folder->children.emplace(entry.key.as_string(), std::move(child));
  }
  return folder;
}

Value Configs::without_aliases(Value layer) const {
  const auto [database, schema] = engine_->name_aliases();
  for (const auto& [alias, name] : {std::pair(database, "database"), std::pair(schema, "schema")}) {
    if (alias == name || layer.get(alias).is_undefined()) continue;
    layer = overlay(layer, Value::dict({{name, layer.get(alias)}}));
    layer.as_dict().erase(alias);
  }
  return layer;
}

void Configs::merge_levels(ResourceType type, Dict& config, const Folder* folder) {
  if (folder == nullptr) return;
  merge_levels(type, config, folder->parent);
  check_own_settings(folder->settings.get("meta"), [&] { return blame(folder, "meta"); });
  merge_config(type, config, folder->settings, [&](std::string_view key) { return blame(folder, key); });
}

Span Configs::blame(const Folder* folder, std::string_view key) {
  for (; folder != nullptr; folder = folder->parent) {
    if (const Span span = find_key(*folder->document, folder->written, key)) return span;
  }
  return {};
}

const Configs::Folder& Configs::folder_of(std::string_view package, ResourceType type,
                                          std::span<const std::string> fqn) const {
  const Folder* folder = trees_.find(package)->second[static_cast<std::size_t>(type)].get();
  for (std::size_t depth = 0;; ++depth) {
    if (!folder->used.load(std::memory_order_relaxed)) folder->used.store(true, std::memory_order_relaxed);
    if (depth == fqn.size()) return *folder;
    const auto child = folder->children.find(fqn[depth]);
    if (child == folder->children.end()) return *folder;
    folder = child->second.get();
  }
}

const Value& Configs::initial(const project::Node& node) const {
  const Value& config = folder_of(node.package_name, node.type, node.fqn).config;
  return config.is_dict() ? config : project::default_config(node.type);
}

void Configs::apply(project::Node& node, const OwnConfig& own) const {
  const Folder& folder = folder_of(node.package_name, node.type, node.fqn);
  const Folder* from_root = node.package_name == root_ ? nullptr : &folder_of(root_, node.type, node.fqn);
  if (from_root && from_root->unrendered_config.entries().empty()) from_root = nullptr;
  node.unrendered_config = unrendered(node, own);
  if (!from_root && own.patch.entries().empty() && own.calls.entries().empty() && folder.config.is_dict()) {
    node.config = folder.config;

    return;
  }

  const BlameKey blame_key = [&](std::string_view key) {
    for (const Span span : {blame(from_root, key), blame_own(node, own, key), blame(&folder, key)}) {
      if (span) return span;
    }
    return node.span;
  };
  check_own_settings(own.patch.get("meta"), [&] { return own.entry ? own.entry->span() : node.span; });
  check_own_settings(own.calls.get("meta"), [&] { return find_in_code(node, "meta"); });
  const Value config = project::default_config(node.type).as_dict().copy();
  merge_levels(node.type, config.as_dict(), &folder);
  merge_config(node.type, config.as_dict(), without_aliases(own.patch), blame_key);
  merge_config(node.type, config.as_dict(), without_aliases(own.calls), blame_key);
  merge_levels(node.type, config.as_dict(), from_root);
  finish_config(node.type, config.as_dict(), blame_key);
  node.config = config;
}

Value Configs::unrendered(const project::Node& node, const OwnConfig& own) const {
  // State comparison must agree with dbt's manifests. They record nothing of dbt_project.yml for the two
  // sections with a hyphen in their name, and the `models:` section for a function.
  if (node.type == ResourceType::SemanticModel || node.type == ResourceType::SavedQuery)
    return overlay({}, own.patch);
  const ResourceType type = node.type == ResourceType::Function ? ResourceType::Model : node.type;
  Value config = folder_of(node.package_name, type, node.fqn).unrendered_config;
  const Value from_root =
      node.package_name == root_ ? Value() : folder_of(root_, type, node.fqn).unrendered_config;
  for (const Value& layer :
       {own.unrendered_patch.value_or(own.patch), own.unrendered_calls.value_or(own.calls), from_root}) {
    config = overlay_if_any(config, without_aliases(layer));
  }
  return config;
}

std::vector<Configs::UnusedPath> Configs::unused_paths() const {
  const Trees& trees = trees_.find(root_)->second;
  std::vector<UnusedPath> unused;
  for (const auto& [type, key] : tree_kinds) {
    if (key == "models" && type != ResourceType::Model) continue;
    find_unused(*trees[static_cast<std::size_t>(type)], std::string(key), unused);
  }
  return unused;
}

void Configs::find_unused(const Folder& folder, const std::string& path, std::vector<UnusedPath>& unused) {
  if (!folder.used && !folder.settings.entries().empty()) unused.push_back({path, folder.span});
  for (const auto& [name, child] : folder.children) find_unused(*child, path + "." + name, unused);
}

}  // namespace lauter::parse
