// Columns that property files and configs name.

#include <fmt/format.h>

#include <algorithm>

#include "base/yaml.h"
#include "run/blame.h"
#include "run/keys.h"
#include "run/unit_test_inputs.h"
#include "run/validate/checks.h"
#include "sql/tree.h"

namespace lauter::run {
namespace {

using project::ResourceType;

/// Nodes do not keep where their columns are described, so the file is read again.
Span place_of_description(const project::Settings& settings, const Node& node, std::string_view column) {
  const std::string id = node.patch_path.value_or(node.package_name + "://" + node.original_file_path);
  const std::size_t mark = id.find("://");
  const auto package = std::ranges::find(settings.packages, id.substr(0, mark), &project::Package::name);
  if (package == settings.packages.end()) return place_of(node);
  const std::string path = join_path(package->root, id.substr(mark + 3));
  const YamlDocument document(read_source(path, relative_path(path, settings.root().root)));
  Span place = Span::whole(document.file());
  const bool is_source = node.type == ResourceType::Source;
  for (const Value& owner : document.root().get(fmt::format("{}s", to_string(node.type))).items()) {
    if (sql::text_of(owner, "name") != (is_source ? node.source_name : node.name)) continue;
    sql::walk(owner, [&](const Value& entry) {
      const bool is_other_table =
          is_source && !entry.identical(owner) && sql::text_of(entry, "name") != node.name;
      if (is_other_table) return false;
      for (const Value& described : entry.get("columns").items()) {
        if (sql::text_of(described, "name") == column) place = document.span_of(described, "name");
      }
      return true;
    });
  }
  return place;
}

/// `address.city` may describe a member of a struct, and an expression may stand there for the sake of its
/// tests.
bool has_column(const Shape& shape, std::string_view written) {
  const std::string name = replace_all(written, "\"", "");
  return name.contains('(') || shape.find(written) || shape.find(name) ||
         shape.find(std::string_view(name).substr(0, name.find('.')));
}

bool is_plain_name(std::string_view text) {
  return sql::tokens_of(text).size() == 1 && !text.starts_with('\'');
}

void check_settings(const Node& node, const Shape& shape, Surveyed& found) {
  const bool is_snapshot = node.type == ResourceType::Snapshot;
  if (!is_snapshot && node.materialized() != "incremental") return;
  const std::string_view strategy =
      node.config.get(is_snapshot ? "strategy" : "incremental_strategy").string_or("");
  warehouse::Words settings;
  if (strategy != "append") settings.emplace_back("unique_key");
  if (strategy == "microbatch") settings.emplace_back("event_time");
  if (strategy == "timestamp") settings.emplace_back("updated_at");
  if (strategy == "check" && node.config.get("check_cols").is_sequence()) settings.emplace_back("check_cols");
  for (const std::string_view setting : settings) {
    for (const std::string& name : listed_columns(node.config.get(setting)))
      check_named_column(node, shape, setting, name, found);
  }
}

void check_contract(Task& task, Surveyed& found) {
  try {
    context::Scope scope(task.run.invocation(), task.scope_spec());
    scope.call_macro("lauter_check_contract", {found.query->described_sql(), Value::none()});
  } catch (const Error& error) {
    blame_users_call(found.errors.emplace_back(error.diagnostic()), task.node.span);
  }
}

void check_fixture(const Node& test, const Node& owner, const Shape& shape, const Value& fixture,
                   Surveyed& found) {
  if (shape.is_open) {
    found.unchecked = fmt::format("the columns of '{}' are not fully known", owner.name);
    return;
  }
  StringSet reported;
  for (const Value& row : fixture.get("rows").items()) {
    for (const auto& [key, value] : row.entries()) {
      const std::string name = key.str();
      if (has_column(shape, name) || !reported.insert(name).second) continue;
      found.errors.push_back(
          {.code = "bad-column",
           .message = fmt::format("the unit test '{}' gives '{}' a column '{}' that it lacks", test.name,
                                  owner.name, name),
           .span = find_word(test.span, name),
           .hint = shape.suggest(name)});
    }
  }
}

}  // namespace

Span find_word(Span from, std::string_view word) {
  const std::size_t found = from ? from.file->text.find(word, from.begin) : std::string::npos;
  if (found == std::string::npos) return from;
  return {from.file, static_cast<std::uint32_t>(found), static_cast<std::uint32_t>(found + word.size())};
}

void check_named_column(const Node& node, const Shape& shape, std::string_view setting, std::string_view name,
                        Surveyed& found) {
  if (!is_plain_name(name) || shape.find(name)) return;
  const Span setting_place = find_word(node.span, setting);
  found.errors.push_back(
      {.code = "bad-column",
       .message = fmt::format("the `{}` of '{}' names '{}', which is not one of its columns", setting,
                              node.name, name),
       .span = setting_place.text() == setting ? find_word(setting_place, name) : node.span,
       .hint = shape.suggest(name)});
}

void check_declared_columns(const Survey& survey, Task& task, Surveyed& found) {
  const Node& node = task.node;
  const Shape& shape = survey.shape(node);
  if (shape.is_open || node.language != "sql") return;
  const bool has_contract = node.config.get("contract").get("enforced").truthy() && !node.is_ephemeral();
  const bool is_sound = found.query && found.query->errors().empty() && found.query->unchecked().empty();
  bool lacks_columns = false;
  for (const project::ColumnInfo& column : node.columns) {
    if (has_column(shape, column.name)) continue;
    lacks_columns = true;
    found.errors.push_back(
        {.severity = has_contract ? Severity::Error : Severity::Warning,
         .code = has_contract ? "broken-contract" : "stale-description",
         .message = fmt::format("'{}' has no column '{}', but {}", node.name, column.name,
                                has_contract ? "its contract promises one" : "one is described"),
         .span = place_of_description(task.run.invocation().settings, node, column.name),
         .hint = shape.suggest(column.name)});
  }
  if (has_contract && is_sound && shape.is_exact() && !lacks_columns) check_contract(task, found);
  check_settings(node, shape, found);
  StringSet seen;
  for (const auto& column : shape.columns) {
    if (seen.insert(column.name).second || node.is_ephemeral()) continue;
    found.errors.push_back({.code = "bad-column",
                            .message = fmt::format("'{}' has two columns named '{}'", node.name, column.name),
                            .span = place_of(node),
                            .hint = "give one of them another name, with `as`"});
  }
}

void check_fixture_columns(const Survey& survey, Task& task, Surveyed& found) {
  const Node& test = task.node;
  const project::Manifest& manifest = task.run.invocation().manifest;
  const Node& model = manifest[test.parents.front()];
  // Overridden vars and macros may give the model other columns.
  const auto overrides = test.details.get("overrides");
  if (overrides.get("vars").truthy() || overrides.get("env_vars").truthy() ||
      overrides.get("macros").entries().size() >
          (overrides.get("macros").get("is_incremental").is_undefined() ? 0 : 1)) {
    found.unchecked = "it overrides what the model's columns may depend on";
  } else {
    check_fixture(test, model, survey.shape(model), test.details.get("expect"), found);
  }
  for (const Value& fixture : test.details.get("given").items()) {
    try {
      const Node& input = find_input(task, model, fixture.get("input").string_or(""));
      if (&input == &model || std::ranges::contains(model.parents, input.id)) {
        check_fixture(test, input, survey.shape(input), fixture, found);
      }
    } catch (Error& error) {
      found.errors.push_back(error.at(test.span).diagnostic());
    }
  }
}

}  // namespace lauter::run
