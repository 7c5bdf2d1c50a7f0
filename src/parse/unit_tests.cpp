#include "parse/unit_tests.h"

#include <fmt/format.h>

#include <algorithm>

#include "parse/config_merge.h"
#include "parse/draft.h"
#include "parse/fixtures.h"

namespace lauter::parse {
namespace {

using project::Manifest;
using project::Node;
using project::ResourceType;

/// The models of that name in the test's package, whatever their version.
std::vector<const Node*> models_named(std::span<const Node> nodes, std::string_view name,
                                      std::string_view package) {
  std::vector<const Node*> models;
  for (const Node& node : nodes) {
    if (node.type == ResourceType::Model && node.name == name && node.package_name == package)
      models.push_back(&node);
  }
  return models;
}

Error unknown_model(const Manifest& manifest, const Fields& entry) {
  std::vector<std::string_view> names;
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::Model) names.push_back(node.name);
  }
  const std::string name = entry.required_text("model");
  return Error("unknown-ref", fmt::format("no model named '{}' in this project", name))
      .at(entry.span("model"))
      .hint(did_you_mean(name, names));
}

void keep_chosen_versions(std::vector<const Node*>& models, const Fields& entry) {
  const Fields choice = entry.section("versions");
  choice.allow_only({"include", "exclude"});
  const bool excludes = !choice.list("exclude").empty();
  if (!excludes && choice.list("include").empty()) return;
  if (excludes && !choice.list("include").empty())
    throw entry.invalid("versions", "`include` and `exclude` exclude each other");
  if (models.front()->version.is_none()) {
    throw entry.invalid("versions", fmt::format("the model '{}' has no versions", models.front()->name))
        .hint("remove `versions`");
  }
  std::erase_if(models, [&](const Node* model) {
    return excludes == std::ranges::contains(choice.list(excludes ? "exclude" : "include"),
                                             model->version.str(), &Value::str);
  });
  if (models.empty()) throw entry.invalid("versions", "this leaves no version of the model to test");
}

void check_incremental(const Node& model, const Fields& entry) {
  if (!std::ranges::contains(model.depends_on_macros, "macro.dbt.is_incremental")) return;
  const Value& is_incremental = entry["overrides"].get("macros").get("is_incremental");
  if (!is_incremental.is_bool()) {
    throw Error(
        "invalid-unit-test",
        fmt::format("'{}' calls is_incremental(), so its unit test must say what that returns", model.name))
        .hint("add `overrides: {macros: {is_incremental: false}}`, or true");
  }
  const auto is_this = [](const Value& given) { return trim(given.get("input").string_or("")) == "this"; };
  if (is_incremental.as_bool() && std::ranges::none_of(entry.list("given"), is_this)) {
    throw Error("invalid-unit-test",
                fmt::format("an incremental run of '{}' needs the rows that it already has", model.name))
        .hint("add `- input: this` under `given`");
  }
}

Node read_definition(ParseState& state, const PropertyFile& file, const Fields& entry,
                     std::span<const ProjectFile> files) {
  entry.allow_only({"name", "model", "given", "expect", "description", "overrides", "config", "versions"});
  entry.require("given");
  entry.require("expect");
  const std::string model = entry.required_text("model");
  Node node = make_node(ResourceType::UnitTest, file.file, entry.required_text("name"));
  node.unique_id = fmt::format("unit_test.{}.{}.{}", node.package_name, model, node.name);
  node.fqn = test_fqn_prefix(file.file);
  node.fqn.insert(node.fqn.end(), {model, node.name});
  node.span = entry.span();
  node.description = entry.text("description").value_or("");
  state.configs.apply(node, {.patch = entry.dict("config"), .entry = &entry});
  add_missing(node.tags, node.config.get("tags").items());

  const Fields overrides = entry.section("overrides");
  overrides.allow_only({"macros", "vars", "env_vars"});
  for (const char* key : {"macros", "vars", "env_vars"}) overrides.dict(key);
  const FixtureReader fixtures(state, *file.file.package, files);
  std::vector<Value> given;
  for (const Fields& input : entry.entries("given", "input")) {
    input.required_text("input");
    given.push_back(fixtures.read(input));
  }
  node.details = Value::dict({{"model", model},
                              {"given", Value::list(std::move(given))},
                              {"expect", fixtures.read(entry.section("expect"))},
                              {"overrides", overrides.value()},
                              {"versions", entry.dict("versions")}});
  return node;
}

}  // namespace

std::vector<Node> read_unit_test(ParseState& state, const PropertyFile& file, const Fields& entry,
                                 std::span<const ProjectFile> files) {
  const Manifest& manifest = state.invocation.manifest;
  Node test = read_definition(state, file, entry, files);
  const std::string name = entry.required_text("model");
  const Node* latest = manifest.find_ref({name, test.package_name}, test.package_name);
  const bool is_only_one =
      latest != nullptr && latest->type == ResourceType::Model && latest->version.is_none();
  std::vector<const Node*> models =
      is_only_one ? std::vector{latest} : models_named(manifest.nodes, name, test.package_name);
  if (models.empty() && test.is_enabled()) {
    if (models_named(manifest.disabled, name, test.package_name).empty())
      throw unknown_model(manifest, entry);
    test.config = overlay(test.config, Value::dict({{"enabled", false}}));
  }
  if (models.empty()) return {test};

  test.schema = (latest != nullptr ? latest : models.front())->schema;
  if (test.is_enabled()) keep_chosen_versions(models, entry);
  std::vector<Node> tests;
  for (const Node* model : models) {
    Node& copy = tests.emplace_back(test);
    copy.depends_on_nodes = {model->unique_id};
    if (!test.is_enabled()) break;
    check_incremental(*model, entry);
    copy.version = model->version;
    if (!model->version.is_none()) copy.unique_id += "_v" + model->version.str();
  }
  return tests;
}

}  // namespace lauter::parse
