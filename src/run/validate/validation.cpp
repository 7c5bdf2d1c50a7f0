#include "run/validate/validation.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "run/keys.h"
#include "run/validate/checks.h"
#include "run/validate/layers.h"

namespace lauter::run {
namespace {

using project::ResourceType;

bool is_own_model(const Node& node, const project::Manifest& manifest) {
  return node.type == ResourceType::Model && node.package_name == manifest.project_name;
}

void check_key(const graph::Graph& graph, const Node& model, Surveyed& found) {
  if (model.is_ephemeral() || !enforced_keys(graph, model).empty()) return;
  add_warning(found, Error("untested-key", fmt::format("the mart '{}' has no tested key", model.name))
                         .at(model.span)
                         .hint("give the column that tells its rows apart a `unique` test"));
}

/// No build ever runs an ephemeral model that nothing with a query of its own reads.
bool is_ever_run(const graph::Graph& graph, const Node& node) {
  if (!node.is_ephemeral()) return node.is_refable() || node.type == ResourceType::Test;
  return std::ranges::any_of(graph.children(node.id),
                             [&](NodeId child) { return is_ever_run(graph, graph.manifest()[child]); });
}

void soften_if_unread(const graph::Graph& graph, const Node& node, Surveyed& found) {
  if (found.errors.empty() || !node.is_ephemeral() || is_ever_run(graph, node)) return;
  for (Diagnostic& error : found.errors) error.severity = Severity::Warning;
  found.unchecked = "it is ephemeral and no build runs it, so its errors are warnings";
}

void check_node(const Survey& survey, const graph::Graph& graph, const Layers& layers, Task& task,
                Surveyed& found) {
  const Node& node = task.node;
  soften_if_unread(graph, node, found);
  if (node.type == ResourceType::UnitTest) return check_fixture_columns(survey, task, found);
  if (node.type == ResourceType::SemanticModel) return check_semantic_model(survey, graph, task, found);
  if (node.type == ResourceType::Test) return;
  if (node.materialized() == "incremental" && found.query) check_incremental_run(survey, task, found);
  check_declared_columns(survey, task, found);
  check_materialization(survey, task, found);
  if (found.query && node.package_name == graph.manifest().project_name) check_table_names(task, found);
  if (!is_own_model(node, graph.manifest())) return;
  found.errors.append_range(layers.violations(node));
  if (layers.is_mart(node)) check_key(graph, node, found);
}

auto order_of(Span span) { return std::pair(span ? std::string_view(span.file->path) : "", span.begin); }

}  // namespace

Validation validate_nodes(Run& run, const graph::SelectionContext& context, std::span<const NodeId> nodes) {
  const project::Manifest& manifest = run.invocation().manifest;
  const Layers layers(run.invocation().settings.root(), context);
  Validation validation;
  if (!context.state.folder.empty()) validation.findings = find_changed_logic(context, nodes);
  run.warehouse().pool.borrow();
  run.select(nodes);

  std::vector<Surveyed> outcomes(manifest.nodes.size());
  Survey survey(run);
  survey.walk(nodes, [&](Task& task, Surveyed& found) {
    if (!run.is_selected(task.node)) return;
    check_node(survey, context.graph, layers, task, found);
    outcomes[static_cast<std::size_t>(task.node.id)] = {nullptr, std::move(found.errors),
                                                        std::move(found.unchecked)};
  });

  for (const NodeId id : nodes) {
    const Node* node = &manifest[id];
    Surveyed& found = outcomes[static_cast<std::size_t>(id)];
    const bool has_errors = std::ranges::contains(found.errors, Severity::Error, &Diagnostic::severity);
    for (Diagnostic& diagnostic : found.errors) validation.findings.push_back({node, std::move(diagnostic)});
    if (!found.unchecked.empty()) {
      validation.unchecked.push_back({node, std::move(found.unchecked)});
    } else if (!has_errors) {
      ++validation.passed;
    }
  }
  std::ranges::stable_sort(validation.findings, {},
                           [](const Finding& one) { return order_of(one.diagnostic.span); });
  std::ranges::stable_sort(validation.unchecked, {},
                           [](const Unchecked& one) { return order_of(one.node->span); });
  return validation;
}

}  // namespace lauter::run
