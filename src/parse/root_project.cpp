#include <fmt/format.h>

#include "base/files.h"
#include "parse/dbt_releases.h"
#include "parse/fields.h"
#include "parse/parse.h"
#include "parse/parse_state.h"
#include "parse/profiles.h"
#include "parse/project_config.h"
#include "warehouse/engine.h"

namespace lauter::parse {
namespace {

bool holds_project(std::string_view folder) { return is_file(join_path(folder, "dbt_project.yml")); }

std::string find_project_root(const project::Options& options) {
  const std::string given = options.text("project_dir");
  const std::string start = absolute_path(given.empty() ? "." : given);
  for (std::string_view folder = start; !folder.empty(); folder = parent_path(folder)) {
    if (holds_project(folder)) return std::string(folder);
    if (!given.empty() || folder == "/") break;
  }
  throw Error("no-project",
              fmt::format("there is no dbt_project.yml in {}{}", start, given.empty() ? " or above it" : ""))
      .hint("run lauter inside a dbt project, name one with --project-dir, or start one with `lauter init`");
}

/// The options that a project may set, unlike those that say what to run and where.
bool is_project_flag(std::string_view name) {
  return name.starts_with("require_") || name.starts_with("state_modified_") ||
         is_one_of(name, {"allow_jinja_file_extensions",
                          "cache_selected_only",
                          "debug",
                          "fail_fast",
                          "indirect_selection",
                          "latest_version_pointer_enabled_by_default",
                          "log_format",
                          "log_format_file",
                          "log_level",
                          "log_level_file",
                          "maximum_seed_size_mib",
                          "partial_parse",
                          "populate_cache",
                          "printer_width",
                          "send_anonymous_usage_stats",
                          "skip_nodes_if_on_run_start_fails",
                          "source_freshness_run_project_hooks",
                          "static_parser",
                          "support_custom_ref_kwargs",
                          "use_catalogs_v2",
                          "use_colors",
                          "use_colors_file",
                          "use_experimental_parser",
                          "validate_macro_args",
                          "version_check",
                          "warn_error",
                          "warn_error_options",
                          "write_json"});
}

void apply_flags(project::Options& options, const Fields& flags) {
  Value defaults = Value::dict();
  for (const auto& [key, value] : flags.value().entries()) {
    const std::string_view name = key.string_or("");
    if (!is_project_flag(name) || value.is_missing()) continue;
    if (options.get(name).is_bool()) flags.flag(name);
    if (name == "maximum_seed_size_mib" && !value.is_int())
      throw flags.invalid(name, "`maximum_seed_size_mib` must be a whole number");
    defaults.as_dict().set(key, value);
  }
  options.set_defaults(defaults);
}

/// Flags are read before anything is rendered, since they bear on how.
void load_flags(context::Invocation& invocation, const std::string& root) {
  const YamlDocument document(read_source(join_path(root, "dbt_project.yml"), "dbt_project.yml"));
  const Fields flags = Fields(document, document.root(), "project").section("flags");
  if (flags.value().truthy()) return apply_flags(invocation.options, flags);

  // Older projects keep them in profiles.yml, whose faults load_profile() reports.
  try {
    const YamlDocument profiles = read_profiles(invocation.options);
    apply_flags(invocation.options, Fields(profiles, profiles.root().get("config"), "config"));
  } catch (const Error&) {
    return;
  }
}

void read_paths(project::Settings& settings, const project::Options& options) {
  const Value& config = settings.root().config;
  settings.target_path =
      options.get("target_path").value_or(config.get("target-path").value_or("target")).str();
  settings.packages_install_path = options.get("packages_install_path")
                                       .value_or(config.get("packages-install-path").value_or("dbt_packages"))
                                       .str();
}

std::vector<project::DispatchOrder> read_dispatch(const Fields& project) {
  std::vector<project::DispatchOrder> orders;
  for (const Fields& entry : project.entries("dispatch", "dispatch order")) {
    entry.require("search_order");
    orders.push_back({entry.required_text("macro_namespace"), entry.texts("search_order")});
  }
  return orders;
}

Value read_quoting(const Fields& project, const warehouse::Engine& engine) {
  const warehouse::Policy& defaults = engine.dialect().quoting;
  const auto [database, schema] = engine.name_aliases();
  const Fields quoting = project.section("quoting");
  return Value::dict(
      {{"database", quoting.flag(database).value_or(quoting.flag("database").value_or(defaults.database))},
       {"schema", quoting.flag(schema).value_or(quoting.flag("schema").value_or(defaults.schema))},
       {"identifier", quoting.flag("identifier").value_or(defaults.identifier)}});
}

project::QueryComment read_query_comment(const Fields& project) {
  const Value& given = project["query-comment"];
  if (given.is_undefined()) return {};
  if (!given.truthy()) return {""};
  if (!given.is_dict()) return {project.text("query-comment")};
  const Fields fields = project.section("query-comment");
  return {fields["comment"].is_none() ? "" : fields.text("comment"), fields.flag("append").value_or(false)};
}

}  // namespace

void load_root_project(context::Invocation& invocation) {
  const std::string root = find_project_root(invocation.options);
  invocation.options.set_defaults(
      Value::dict({{"project_dir", root}, {"profiles_dir", default_profiles_folder(root)}}));
  load_flags(invocation, root);
  invocation.settings.packages.clear();
  project::Package package = read_package(invocation, root);
  if (const Value defaults = changed_flag_defaults(required_release(package)); defaults.truthy()) {
    invocation.options.set_defaults(defaults);
    load_flags(invocation, root);  // What the project sets still wins.
  }
  invocation.settings.packages.push_back(std::move(package));
  read_paths(invocation.settings, invocation.options);
}

void finish_root_project(context::Invocation& invocation) {
  project::Settings& settings = invocation.settings;
  settings.packages.front() = read_package(invocation, settings.root().root);
  const Fields project(*settings.root().document, settings.root().config, "project");
  read_paths(settings, invocation.options);
  settings.dispatch = read_dispatch(project);
  settings.quoting = read_quoting(project, *settings.profile.engine).make_immortal();
  settings.query_comment = read_query_comment(project);
}

}  // namespace lauter::parse
