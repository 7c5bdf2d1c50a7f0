#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "parse/fields.h"
#include "project/node.h"
#include "project/settings.h"

namespace lauter::parse {

/// What a node's own files say about its config. Each dict may be missing.
struct OwnConfig {
  /// From a property file.
  Value patch = {};
  /// From `config()` calls; see merge_config_call().
  Value calls = {};
  /// Stands in for `patch` in `unrendered_config`, if given.
  Value unrendered_patch = {};
  /// Stands in for `calls` in `unrendered_config`, if given.
  Value unrendered_calls = {};
  /// The entry that `patch` comes from, for errors.
  const Fields* entry = nullptr;
};

/// Works out configs, from the least to the most specific: the defaults, the folders in the package's
/// dbt_project.yml, the property file, `config()` calls, and the root project's word on a package. A folder's
/// config is made once, and shared by the nodes that add nothing to it. Thread-safe.
class Configs {
 public:
  /// `settings` must outlive this object.
  explicit Configs(const project::Settings& settings);

  /// Sets the node's `config` and `unrendered_config`, going by its type, package and fqn. Neither may be
  /// changed in place afterwards. Throws "invalid-config".
  void apply(project::Node& node, const OwnConfig& own = {}) const;

  /// The config that a node has before its own files are read: its folder's, or else the default one.
  const Value& initial(const project::Node& node) const;

  /// A path of the root project's dbt_project.yml that has settings, but that apply() never came by.
  struct UnusedPath {
    std::string path;
    Span span;
  };
  std::vector<UnusedPath> unused_paths() const;

 private:
  /// One level of a section such as `models:`.
  struct Folder {
    const Folder* parent = nullptr;
    const YamlDocument* document = nullptr;
    Span span;
    /// The level as it is written, subfolders included.
    Value written;
    /// This level's own settings, without their `+`.
    Value settings;
    Value unrendered_settings;
    /// With the defaults and the levels above. Undefined if that is no valid config.
    Value config;
    Value unrendered_config;
    std::map<std::string, std::unique_ptr<Folder>, std::less<>> children;
    mutable std::atomic<bool> used = false;
  };
  /// Indexed by resource type.
  using Trees = std::vector<std::unique_ptr<Folder>>;

  std::unique_ptr<Folder> build(project::ResourceType type, const YamlDocument& document,
                                const Value& rendered, const Value& written, const Folder* parent) const;
  /// With `database` and `schema` in the place of the engine's own words for them.
  Value without_aliases(Value layer) const;
  static void merge_levels(project::ResourceType type, Dict& config, const Folder* folder);
  static Span blame(const Folder* folder, std::string_view key);
  const Folder& folder_of(std::string_view package, project::ResourceType type,
                          std::span<const std::string> fqn) const;
  Value unrendered(const project::Node& node, const OwnConfig& own) const;
  static void find_unused(const Folder& folder, const std::string& path, std::vector<UnusedPath>& unused);

  std::string_view root_;
  const warehouse::Engine* engine_;
  StringMap<Trees> trees_;
};

}  // namespace lauter::parse
