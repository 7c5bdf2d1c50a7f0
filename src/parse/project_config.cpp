#include "parse/project_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/version.h"
#include "graph/selectors_file.h"
#include "parse/config_merge.h"
#include "parse/dbt_releases.h"
#include "parse/fields.h"
#include "parse/yaml_render.h"

namespace lauter::parse {
namespace {

bool configures_nodes(std::string_view key) {
  return is_one_of(
      key, {"models", "seeds", "snapshots", "sources", "tests", "data_tests", "unit_tests", "analyses",
            "metrics", "semantic-models", "saved-queries", "exposures", "functions"});
}

/// Hooks and vars are rendered where they are used.
bool renders_with_target(KeyPath path) {
  if (is_one_of(path[0], {"on-run-start", "on-run-end", "query-comment", "vars"})) return false;
  if (!is_one_of(path[0], {"models", "seeds", "snapshots", "tests", "data_tests"})) return true;
  return std::ranges::none_of(path, [](std::string_view key) {
    key.remove_prefix(std::min(key.size(), key.find_first_not_of("+ ")));
    return is_one_of(key, {"pre-hook", "post-hook", "pre_hook", "post_hook"});
  });
}

bool renders_without_target(KeyPath path) { return !configures_nodes(path[0]) && renders_with_target(path); }

/// Renders a project's own files, where `var()` knows only `vars`.
void render_project_file(context::Invocation& invocation, const YamlDocument& document, Value& data,
                         const Value& vars, RenderRule rule) {
  context::Scope scope(invocation, {.surface = context::Surface::ProjectFile});
  if (invocation.settings.profile.engine == nullptr) scope.set("target", Value::dict());
  scope.set(
      "var", make_function("var", [vars](const Args& args) {
        const auto [name, fallback] = args.bind("var", {"var_name", "default"}, 1);
        const Value& value = vars.get(name.as_string());
        if (value.is_string()) return Value(context::Scope::current().render_text(value.as_string()));
        if (!value.is_undefined()) return value.deep_copy();
        if (!fallback.is_undefined()) return fallback;
        throw Error("missing-var", fmt::format("the var '{}' has no value here", name.str()))
            .hint("this file sees only --vars and vars.yml, not its own `vars:`; or give var() a default");
      }));
  render_yaml(scope, document, data, rule);
}

Value read_vars_file(const std::string& root) {
  const std::string path = join_path(root, "vars.yml");
  if (!is_file(path)) return {};
  const YamlDocument document(read_source(path, "vars.yml"));
  return Fields(document, document.root(), "vars file").dict("vars");
}

/// A project's name is the namespace of its macros, so it must not hide what templates rely on.
bool is_reserved(std::string_view name) {
  const Words objects = {"dbt",   "this",    "model",   "config", "target",     "graph",  "context",
                         "flags", "modules", "adapter", "api",    "exceptions", "column", "env"};
  const Words values = {"schema",        "database",    "sql",        "sql_now",
                        "execute",       "pre_hooks",   "post_hooks", "run_started_at",
                        "invocation_id", "_sql_results"};
  const Words functions = {"ref",
                           "source",
                           "var",
                           "env_var",
                           "return",
                           "render",
                           "write",
                           "log",
                           "tojson",
                           "fromjson",
                           "toyaml",
                           "fromyaml",
                           "load_result",
                           "store_result",
                           "store_raw_result",
                           "load_agate_table",
                           "try_or_compiler_error"};
  return is_one_of(name, objects) || is_one_of(name, values) || is_one_of(name, functions);
}

void check_name(const Fields& project) {
  const std::string name = project.required_text("name");
  const auto is_word_character = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_word_character)) {
    throw project.invalid("name", fmt::format("'{}' cannot name a project", name))
        .hint("use letters, digits and underscores, and start with no digit");
  }
  if (is_reserved(name)) {
    throw project.invalid("name", fmt::format("templates already use the name '{}'", name))
        .hint("give the project another");
  }
}

void check_keys(const Fields& project) {
  project.allow_only({"name", "version", "config-version", "profile", "project-root", "source-paths",
                      "model-paths", "macro-paths", "data-paths", "seed-paths", "test-paths",
                      "analysis-paths", "docs-paths", "asset-paths", "function-paths", "snapshot-paths",
                      "target-path", "clean-targets", "log-path", "packages-install-path", "quoting",
                      "on-run-start", "on-run-end", "require-dbt-version", "dispatch", "models", "seeds",
                      "snapshots", "analyses", "sources", "tests", "data_tests", "unit_tests", "metrics",
                      "semantic-models", "saved-queries", "exposures", "functions", "vars", "packages",
                      "query-comment", "restrict-access", "dbt-cloud", "flags",
                      // From dbt 1.12 and 2.
                      "osi-paths", "check-paths", "skill-paths", "checks", "info_schema", "sync"});
  for (const auto& [key, value] : project.value().entries()) {
    if (configures_nodes(key.as_string())) project.dict(key.as_string());
  }
  for (const char* key : {"vars", "flags", "quoting", "dbt-cloud"}) project.dict(key);
  for (const char* key : {"profile", "target-path", "log-path", "packages-install-path"}) project.text(key);
  project.flag("restrict-access");
  if (const Value& version = project["version"];
      version.is_string() && !Version::parse(version.str()) && !Version::parse(version.str() + ".0")) {
    throw project.invalid("version", fmt::format("'{}' is not a version", version.str()))
        .hint("write it like '1.0.0', or leave it out");
  }
  if (project["tests"].truthy() && project["data_tests"].truthy()) {
    throw project.invalid("tests", "`tests` and `data_tests` are two names for one section")
        .hint("move what is under `tests` to `data_tests`");
  }
  if (project.has("config-version") && project["config-version"] != Value(2)) {
    throw project.invalid("config-version", "only version 2 of dbt_project.yml is supported")
        .hint("set `config-version: 2`");
  }
}

void fill_in_lists(const Fields& project) {
  struct SearchPath {
    std::string_view key;
    std::string_view fallback;
    std::string_view older_key = {};
  };
  Dict& config = project.value().as_dict();
  for (const auto& [key, fallback, older_key] : {SearchPath{"model-paths", "models", "source-paths"},
                                                 {"seed-paths", "seeds", "data-paths"},
                                                 {"macro-paths", "macros"},
                                                 {"test-paths", "tests"},
                                                 {"analysis-paths", "analyses"},
                                                 {"snapshot-paths", "snapshots"},
                                                 {"function-paths", "functions"}}) {
    const std::string_view given = project.has(key) ? key : older_key;
    config.set(key, project.has(given) ? Value::list_of(project.texts(given)) : Value::list({fallback}));
  }
  for (const char* key : {"docs-paths", "asset-paths", "osi-paths", "check-paths", "clean-targets",
                          "on-run-start", "on-run-end"}) {
    if (project.has(key) && !project[key].is_list()) config.set(key, Value::list_of(project.texts(key)));
    project.texts(key);
  }
}

}  // namespace

project::Package read_package(context::Invocation& invocation, const std::string& root) {
  const project::Settings& settings = invocation.settings;
  const bool is_root = settings.packages.empty() || settings.root().root == root;
  const std::string path = join_path(root, "dbt_project.yml");
  project::Package package{.name = {}, .root = root, .config = {}, .vars = {}};
  package.document = std::make_shared<YamlDocument>(without_final_space(
      read_source(path, is_root ? "dbt_project.yml" : relative_path(path, settings.root().root))));
  const YamlDocument& document = *package.document;
  Fields(document, document.root(), "project").require("name");

  const Value file_vars = is_root ? read_vars_file(root) : Value();
  package.config = document.root().deep_copy();
  render_project_file(invocation, document, package.config,
                      is_root ? overlay(file_vars, invocation.options.get("vars")) : Value(),
                      settings.profile.engine ? renders_with_target : renders_without_target);

  const Fields project(document, package.config, "project");
  check_name(project);
  check_keys(project);
  if (invocation.options.flag("version_check")) check_dbt_version(project);
  fill_in_lists(project);
  if (file_vars.truthy() && project["vars"].truthy()) {
    throw project.invalid("vars", "both vars.yml and dbt_project.yml define vars")
        .hint("keep them in one file");
  }
  package.name = project.required_text("name");
  package.vars = overlay(project["vars"], file_vars);
  return package;
}

Value load_selectors(context::Invocation& invocation) {
  const std::string& root = invocation.settings.root().root;
  const std::string path = join_path(root, "selectors.yml");
  if (!is_file(path)) return Value::dict();
  const YamlDocument document(read_source(path, "selectors.yml"));
  Value rendered = document.root().deep_copy();
  render_project_file(invocation, document, rendered,
                      overlay(read_vars_file(root), invocation.options.get("vars")), nullptr);
  return graph::read_selectors(document, rendered);
}

}  // namespace lauter::parse
