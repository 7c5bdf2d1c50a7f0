#include "run/unit_test_inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "context/adapter/relation_value.h"
#include "run/audit/audit.h"

namespace lauter::run {
namespace {

using project::ResourceType;

/// The node that a call with literal arguments names, or null.
const Node* find_called(const project::Manifest& manifest, const jinja::StaticCall& call,
                        std::string_view package) {
  std::vector<std::string> names;
  for (const jinja::StaticArgument& argument : call.positional) names.push_back(argument.literal.str());
  if (call.callee == "source" && names.size() == 2) return manifest.find_source(names[0], names[1], package);
  if (call.callee != "ref" || names.empty()) return nullptr;
  project::RefCall ref{.name = names.back()};
  if (names.size() > 1) ref.package = names.front();
  for (const jinja::StaticArgument& argument : call.keywords) {
    if (argument.name == "v" || argument.name == "version") ref.version = argument.literal;
  }
  return manifest.find_ref(ref, package);
}

/// The same for a call whose keywords only the project's own `ref` or `source` understands.
const Node* find_through_macros(const Task& task, const Node& model, const jinja::Template& call) {
  const project::Manifest& manifest = task.run.invocation().manifest;
  context::ParseRecord record;
  context::Scope(task.run.invocation(), {.node = &model, .record = &record}).render(call);
  if (!record.refs.empty()) return manifest.find_ref(record.refs.front(), model.package_name);
  if (record.sources.empty()) return nullptr;
  const std::vector<std::string>& names = record.sources.front().arguments;
  return manifest.find_source(names[0], names[1], model.package_name);
}

std::string call_that_reads(const Node& node) {
  return node.type == ResourceType::Source ? fmt::format("source('{}', '{}')", node.source_name, node.name)
                                           : fmt::format("ref('{}')", node.name);
}

}  // namespace

const Node& find_input(const Task& task, const Node& model, std::string_view input) {
  if (trim(input) == "this") return model;
  std::vector<jinja::StaticCall> calls;
  const jinja::Template parsed(fmt::format("{{{{ {} }}}}", input), task.node.span, &calls);
  const Node* node = calls.empty()
                         ? nullptr
                         : find_called(task.run.invocation().manifest, calls.front(), model.package_name);
  if (task.run.options().flag("support_custom_ref_kwargs") && !calls.empty() &&
      !calls.front().keywords.empty())
    node = find_through_macros(task, model, parsed);
  if (node) return *node;
  throw Error("unknown-input", fmt::format("the input {} names nothing in this project", input))
      .hint("an input is ref('name'), source('source', 'table') or this");
}

UnitTestInputs::UnitTestInputs(Task& task, const Node& model) : task_(task), model_(model) {
  for (const Value& fixture : task.node.details.get("given").items()) {
    const Node& node = find_input(task, model, fixture.get("input").string_or(""));
    std::erase_if(inputs_, [&](const Input& earlier) { return earlier.node == &node; });
    std::string alias =
        node.type == ResourceType::Source ? fmt::format("{}__{}", node.source_name, node.name) : node.alias;
    while (std::ranges::contains(inputs_, alias, &Input::alias)) alias += '_';
    inputs_.push_back({&node, fixture, std::move(alias), &node == &model});
  }
}

const UnitTestInputs::Input* UnitTestInputs::find(const Node& node) const {
  const auto input = std::ranges::find(inputs_, &node, &Input::node);
  return input == inputs_.end() ? nullptr : &*input;
}

warehouse::Relation UnitTestInputs::resolve(const Node& target, const Node* reader) const {
  if (target.type == ResourceType::Function) return task_.relations.resolve(target, reader);
  const Input* input = find(target);
  if (!input) {
    throw Error("missing-input",
                fmt::format("the unit test '{}' gives no rows for '{}'", task_.node.name, target.name))
        .hint(fmt::format("add `- input: {}` under its `given`", call_that_reads(target)));
  }
  input->is_read = true;
  return warehouse::Relation::ephemeral(task_.run.invocation().settings.profile.engine->dialect(),
                                        input->alias);
}

std::vector<NodeId> UnitTestInputs::nodes() const {
  std::vector<NodeId> ids(inputs_.size());
  std::ranges::transform(inputs_, ids.begin(), [](const Input& input) { return input.node->id; });
  return ids;
}

Value UnitTestInputs::own_rows() const {
  return find(model_) ? context::relation_value(resolve(model_, nullptr)) : Value::none();
}

std::vector<project::Cte> UnitTestInputs::ctes() const {
  std::vector<project::Cte> ctes;
  for (const Input& input : inputs_) {
    if (input.is_read)
      ctes.push_back(
          make_cte(input.node->unique_id, warehouse::ephemeral_name(input.alias), select_fixture(input)));
  }
  return ctes;
}

std::string UnitTestInputs::select_fixture(const Input& input) const {
  context::Scope scope(task_.run.invocation(),
                       {.node = input.node, .session = &task_.session, .relations = this});
  const Value& rows = input.fixture.get("rows");
  if (rows.is_string()) return scope.render_text(rows.as_string(), task_.node.span);
  if (input.node->is_ephemeral()) {
    throw Error("ephemeral-input",
                fmt::format("the input '{}' is ephemeral, so it has no columns to look up", input.node->name))
        .hint("give its rows with `format: sql`");
  }
  if (const Value deferred = task_.run.deferred(*input.node); !deferred.is_missing()) {
    scope.set("defer_relation", context::relation_value(deferred_relation(task_.run, *input.node, deferred)));
  }
  if (const auto candidate = task_.run.audit() ? task_.run.audit()->standing(*input.node) : std::nullopt) {
    scope.set("this", context::relation_value(*candidate));
  }
  return scope.call_macro("get_fixture_sql", {rows.deep_copy(), Value::none()}).str();
}

}  // namespace lauter::run
