#include "parse/unsupported_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "parse/ignore_rules.h"
#include "parse/project_files.h"

namespace lauter::parse {
namespace {

/// The files with that ending in the folders that `key` lists, from the package's root.
std::vector<std::string> files_under(const project::Package& package, std::string_view key,
                                     const Value& default_folders, std::string_view ending) {
  const Value folders = package.config.get(key).value_or(default_folders);
  std::vector<std::string> paths;
  for (const Value& folder : folders.items()) {
    for (const std::string& file : list_files(join_path(package.root, folder.str()))) {
      if (file.ends_with(ending)) paths.push_back(join_path(folder.str(), file));
    }
  }
  if (paths.empty()) return paths;
  const IgnoreRules ignored = IgnoreRules::of_project(package.root);
  std::erase_if(paths, [&](const std::string& path) { return ignored.matches(path); });
  return paths;
}

bool has_word_in_file(const project::Package& package, const std::string& path, std::string_view word) {
  return contains_word(read_file(join_path(package.root, path)), word);
}

Error unsupported_files(ParseState& state, const project::Package& package, std::string_view what,
                        std::span<const std::string> paths) {
  return {"unsupported",
          fmt::format("lauter does not {}: {}{}", what, shown_path(state.settings, package, paths.front()),
                      paths.size() > 1 ? fmt::format(" and {} more", paths.size() - 1) : "")};
}

void refuse_checks(ParseState& state, const project::Package& package) {
  const Value& settings = package.config.get("checks");
  for (const Value& level : {settings, settings.get(package.name)}) {
    if (level.get("+enabled") == Value(false) && level.entries().size() == 1) return;
  }
  std::vector<std::string> paths = files_under(package, "check-paths", Value::list({"checks"}), ".sql");
  // To dbt 1 the folder means nothing, so a project for it may keep any SQL there.
  const bool is_for_dbt_2 =
      state.release == Release::Dbt2 ||
      std::ranges::any_of(Words{"check-paths", "checks", "info_schema"},
                          [&](std::string_view key) { return !package.config.get(key).is_missing(); });
  std::erase_if(paths, [&](const std::string& path) {
    return !is_for_dbt_2 && !has_word_in_file(package, path, "info_schema");
  });
  if (paths.empty()) return;
  state.errors.add(unsupported_files(state, package, "run dbt 2's checks", paths)
                       .hint("pass --skip-checks to build without them, and run them with `dbt check`"));
}

void refuse_osi_documents(ParseState& state, const project::Package& package) {
  std::vector<std::string> paths = files_under(package, "osi-paths", Value::list({"osi", "OSI"}), ".json");
  const bool is_read_by_dbt =
      state.release > Release::Dbt111 || !package.config.get("osi-paths").is_missing();
  std::erase_if(paths, [&](const std::string& path) {
    return !is_read_by_dbt && !has_word_in_file(package, path, "semantic_model");
  });
  if (paths.empty()) return;
  const Error error = unsupported_files(state, package, "read semantic models from OSI documents", paths)
                          .hint(
                              "declare them in a property file, or set `osi-paths: []` in dbt_project.yml to "
                              "go without them");
  is_read_by_dbt ? state.errors.add(error) : state.warn("LauterUnsupportedProperty", error);
}

}  // namespace

void refuse_unsupported_files(ParseState& state) {
  const project::Options& options = state.invocation.options;
  refuse_osi_documents(state, state.settings.root());
  // Only `build` has this flag. The commands that render as a build does, such as `validate`, run no checks.
  if (options.get("skip_checks") != Value(false)) return;
  for (const project::Package& package : state.settings.packages) refuse_checks(state, package);
}

}  // namespace lauter::parse
