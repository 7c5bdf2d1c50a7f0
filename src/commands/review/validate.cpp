#include <fmt/format.h>

#include <algorithm>

#include "commands/job.h"
#include "commands/review/page.h"
#include "run/validate/validation.h"

namespace lauter::commands {
namespace {

std::size_t count_findings(const run::Validation& validation, Severity severity) {
  return static_cast<std::size_t>(
      std::ranges::count(validation.findings, severity,
                         [](const run::Finding& finding) { return finding.diagnostic.severity; }));
}

Value validation_json(const run::Validation& validation) {
  std::vector<Value> errors;
  std::vector<Value> warnings;
  std::vector<Value> unchecked;
  for (const auto& [node, diagnostic] : validation.findings) {
    const Value& fields =
        (diagnostic.severity == Severity::Error ? errors : warnings).emplace_back(report_fields(diagnostic));
    fields.as_dict().set("unique_id", node->unique_id);
  }
  for (const auto& [node, reason] : validation.unchecked) {
    Dict& fields = unchecked.emplace_back(report_fields(*node)).as_dict();
    fields.set("path", node->original_file_path);
    fields.set("reason", reason);
  }
  return Value::dict({{"errors", Value::list(std::move(errors))},
                      {"warnings", Value::list(std::move(warnings))},
                      {"unchecked", Value::list(std::move(unchecked))},
                      {"passed", validation.passed}});
}

/// Tests that go unchecked for one reason share a line.
void add_unchecked(Page& page, const run::Validation& validation) {
  if (validation.unchecked.empty()) return;
  page.heading("Not checked:");
  std::vector<std::pair<std::string_view, std::vector<const project::Node*>>> tests;
  for (const auto& [node, reason] : validation.unchecked) {
    if (node->type != ResourceType::Test) {
      page.line(fmt::format("{} {} ({}): {}", to_string(node->type), report_name(*node),
                            node->original_file_path, reason));
      continue;
    }
    const auto known = std::ranges::find_if(tests, [&](const auto& group) { return group.first == reason; });
    (known == tests.end() ? tests.emplace_back(reason, 0) : *known).second.push_back(node);
  }
  for (const auto& [reason, nodes] : tests) {
    const std::string others = nodes.size() > 1 ? fmt::format(" and {} more", nodes.size() - 1) : "";
    page.line(fmt::format("test {}{}: {}", nodes.front()->name, others, reason));
  }
}

/// A project may have hundreds of marts without a tested key, so these share one warning.
void add_untested_keys(Page& page, std::span<const run::Finding* const> findings) {
  constexpr std::size_t most_named = 10;
  if (findings.empty()) return;
  Diagnostic warning = findings.front()->diagnostic;
  if (findings.size() > 1) {
    std::vector<std::string> names;
    for (const run::Finding* finding : findings.first(std::min(findings.size(), most_named)))
      names.push_back(report_name(*finding->node));
    if (findings.size() > most_named)
      names.push_back(fmt::format("and {} more, which --output json lists", findings.size() - most_named));
    warning.message = fmt::format("{} marts have no tested key: {}", findings.size(), join(names, ", "));
    warning.span = {};
  }
  page.block(format_diagnostic(warning));
}

/// Errors come first, so that no number of warnings can bury them.
void add_findings(Page& page, const run::Validation& validation) {
  std::vector<const run::Finding*> untested_keys;
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    for (const run::Finding& finding : validation.findings) {
      if (finding.diagnostic.severity != severity) continue;
      if (finding.diagnostic.code == "untested-key") {
        untested_keys.push_back(&finding);
      } else {
        page.block(format_diagnostic(finding.diagnostic));
      }
    }
  }
  add_untested_keys(page, untested_keys);
}

/// A semantic model is checked with its model, as tests are, and for its metrics, since a change to either
/// can break it.
std::vector<NodeId> nodes_to_validate(const Job& job) {
  using enum ResourceType;
  constexpr ResourceType types[] = {Model, Seed, Snapshot, Source, Test, UnitTest, SemanticModel};
  std::vector<ResourceType> chosen = chosen_types(job.invocation().options, types, types);
  if (!std::ranges::contains(chosen, SemanticModel)) return job.select(chosen);
  chosen.push_back(Metric);
  const project::Manifest& manifest = job.invocation().manifest;
  std::vector<NodeId> nodes;
  const auto add_semantic_models = [&](std::span<const NodeId> relatives) {
    std::ranges::copy_if(relatives, std::back_inserter(nodes),
                         [&](NodeId id) { return manifest[id].type == SemanticModel; });
  };
  for (const NodeId id : job.select(chosen)) {
    if (manifest[id].type == Metric) {
      add_semantic_models(manifest[id].parents);
    } else {
      nodes.push_back(id);
      add_semantic_models(job.graph().children(id));
    }
  }
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

std::string validation_page(const project::Options& options, const run::Validation& validation) {
  Page page(options);
  add_findings(page, validation);
  add_unchecked(page, validation);
  const std::size_t unchecked = validation.unchecked.size();
  page.heading(fmt::format(
      "{}, {}; {} passed{}", plural(count_findings(validation, Severity::Error), "error"),
      plural(count_findings(validation, Severity::Warning), "warning"), plural(validation.passed, "node"),
      unchecked ? fmt::format(", {} unchecked", unchecked) : ""));
  return page.text();
}

}  // namespace

Outcome validate(context::Invocation& invocation, project::Progress& progress) {
  project::Options& options = invocation.options;
  options.set("which", "build");  // Templates render as they would in a build.
  Job job(invocation, progress);
  if (!job.state().folder.empty()) manifest_to_defer_to(invocation, job.state());
  const std::vector<NodeId> nodes = nodes_to_validate(job);
  const run::Validation validation =
      run::validate_nodes(job.run(), selection_context(invocation, job.graph(), job.state()), nodes);
  if (options.text("output") == "json") {
    print_json_report(invocation, validation_json(validation));
  } else {
    print_report(invocation, validation_page(options, validation));
  }
  // A source that cannot be read counts through the models that read it.
  const bool has_unchecked_code = std::ranges::any_of(validation.unchecked, [](const run::Unchecked& one) {
    return one.node->type != ResourceType::Source && one.node->type != ResourceType::UnitTest;
  });
  const bool fails = options.flag("strict") ? !validation.findings.empty() || has_unchecked_code
                                            : count_findings(validation, Severity::Error) > 0;
  return fails ? Outcome::NodesFailed : Outcome::Success;
}

}  // namespace lauter::commands
