#include <fmt/format.h>

#include <algorithm>

#include "commands/job.h"
#include "commands/review/lineage_graph.h"
#include "commands/review/page.h"

namespace lauter::commands {
namespace {

using project::Node;

constexpr ResourceType traceable_types[] = {
    ResourceType::Model,    ResourceType::Seed,   ResourceType::Snapshot,      ResourceType::Source,
    ResourceType::Exposure, ResourceType::Metric, ResourceType::SemanticModel, ResourceType::SavedQuery,
    ResourceType::Function, ResourceType::Test};

struct Subject {
  const Node* node;
  std::string column;
};

/// Takes a name as `ref` does, or after its package, or a source's with or without the name of its source.
const Node* find_traceable(const project::Manifest& manifest, std::string_view name) {
  if (const Node* node = manifest.find(name)) return node;
  if (const Node* node = manifest.find_ref({std::string(name)}, manifest.project_name)) return node;
  name = name.substr(name.find(':') + 1);
  for (const ResourceType type : traceable_types) {
    for (const Node& node : manifest.nodes) {
      if (node.type != type) continue;
      const std::string own = report_name(node);
      if (name == own || name == node.name || name == node.package_name + "." + own) return &node;
    }
  }
  return nullptr;
}

Subject read_subject(const project::Manifest& manifest, std::string_view text) {
  for (std::size_t end = text.size(); end != std::string_view::npos && end > 0;
       end = text.rfind('.', end - 1)) {
    if (const Node* node = find_traceable(manifest, text.substr(0, end))) {
      return {node, replace_all(text.substr(std::min(end + 1, text.size())), "\"", "")};
    }
  }
  std::vector<std::string_view> names;
  for (const Node& node : manifest.nodes) {
    if (node.is_refable()) names.push_back(node.name);
  }
  const std::string_view name = text.substr(0, text.find('.'));
  const std::string guess = did_you_mean(name, names);
  throw Error("unknown-node", fmt::format("no model, seed, snapshot, source or exposure is named '{}'", name))
      .hint(guess.empty() ? "`lauter ls` lists them" : guess);
}

/// Gives the column the spelling that its node has for it.
void check_column(Subject& subject, const run::NodeLineage& lineage) {
  if (const run::ColumnLineage* column = lineage.find(subject.column)) {
    subject.column = column->name;
  } else if (!subject.column.empty() && lineage.gap.empty()) {
    std::vector<std::string_view> names;
    for (const run::ColumnLineage& own : lineage.columns) names.push_back(own.name);
    const std::string name = report_name(*subject.node);
    const std::string guess = did_you_mean(subject.column, names);
    throw Error("unknown-column", fmt::format("'{}' has no column '{}'", name, subject.column))
        .hint(guess.empty() ? fmt::format("`lauter lineage {}` shows all that it has", name) : guess);
  }
}

void warn_if_unreachable(Job& job) {
  try {
    job.run().warehouse().pool.borrow();
  } catch (const Error& error) {
    job.invocation().events.emit(
        {Level::Warn, "LauterNoWarehouse",
         fmt::format("Going by the code alone, so more may be unresolved: {}", error.what())});
  }
}

void print_lineage(const context::Invocation& invocation, const LineageGraph& lineage) {
  const std::string output = invocation.options.text("output");
  if (output == "json") return print_json_report(invocation, lineage_json(lineage));
  if (output == "mermaid") return print_report(invocation, lineage_mermaid(lineage));
  Page page(invocation.options);
  if (output == "markdown") page.block(lineage_mermaid(lineage), "mermaid");
  page.block(lineage_tree(lineage));
  print_report(invocation, page.text());
}

}  // namespace

Outcome lineage(context::Invocation& invocation, project::Progress& progress) {
  project::Options& options = invocation.options;
  const bool has_operand = options.flag("node");
  const bool selects = options.flag("select") || options.flag("selector");
  if (!has_operand && !selects) {
    throw Error("invalid-option", "there is nothing to trace")
        .hint("name a MODEL or MODEL.COLUMN, or pass --select");
  }
  options.set("which", "build");  // Templates render as they would in a build.
  Job job(invocation, progress, nullptr, Job::Warehouse::Optional);
  const project::Manifest& manifest = invocation.manifest;

  // Beside an operand, the selection says which nodes to show. Alone, it says where to start.
  std::vector<Subject> subjects;
  const bool limits = has_operand && (selects || options.flag("exclude"));
  graph::NodeSet shown(job.graph().size());
  if (has_operand) subjects.push_back(read_subject(manifest, options.text("node")));
  for (const NodeId id : limits || !has_operand ? job.select(traceable_types) : std::vector<NodeId>()) {
    shown.add(id);
    if (!has_operand && manifest[id].type != ResourceType::Test) subjects.push_back({&manifest[id], ""});
  }
  for (const Node& node : manifest.nodes) {
    if (!limits) shown.add(node.id);
  }

  const Direction direction = options.flag("downstream") ? Direction::Downstream : Direction::Upstream;
  std::vector<NodeId> needed;
  for (const Subject& subject : subjects) needed.push_back(subject.node->id);
  if (direction == Direction::Downstream) needed = with_descendants(job.graph(), needed);
  warn_if_unreachable(job);
  const std::vector<run::NodeLineage> columns =
      run::trace_columns(job.run(), needed, {.reads_increments = direction == Direction::Downstream});

  LineageGraph traced(job.graph(), columns, shown, direction);
  for (Subject& subject : subjects) {
    check_column(subject, columns[static_cast<std::size_t>(subject.node->id)]);
    traced.add_root(*subject.node, subject.column);
  }
  print_lineage(invocation, traced);
  return Outcome::Success;
}

}  // namespace lauter::commands
