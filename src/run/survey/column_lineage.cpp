#include "run/survey/column_lineage.h"

#include <algorithm>

#include "run/survey/query_check.h"

namespace lauter::run {
namespace {

using project::ResourceType;

/// What is kept of a node beyond its visit.
struct TracedNode {
  NodeLineage lineage;
  /// For a query whose columns are not all known: how to tell where one more comes from.
  sql::Rowset result;
  std::vector<ColumnSource> tables;
};

std::vector<ColumnSource> sources_of(std::span<const sql::Origin> origins, const TracedNode& traced) {
  std::vector<ColumnSource> sources;
  for (const sql::Origin& origin : origins) {
    ColumnSource& source = sources.emplace_back(traced.tables[origin.table]);
    source.column = origin.column;
    source.is_copy = origin.is_copy;
  }
  return sources;
}

void add_query_columns(TracedNode& traced, const QueryTrace& trace, const Node& node, const Shape& shape) {
  for (std::size_t table = 0; table < trace.nodes.size(); ++table) {
    traced.tables.push_back(
        {trace.nodes[table], trace.nodes[table] ? "" : join(trace.lineage.tables[table].name, ".")});
  }
  traced.lineage.reads = sources_of(trace.lineage.reads, traced);
  traced.result.rest = trace.lineage.result.rest;
  // A snapshot's own columns follow those of its query.
  std::vector<std::string> names = shape.names();
  const bool has_more = node.type == ResourceType::Snapshot;
  const bool marks_deletes = node.config.get("hard_deletes").string_or("") == "new_record";
  names.resize(names.size() - (has_more ? 4 + std::size_t{marks_deletes} : 0));
  const std::vector<sql::Field> fields = trace.lineage.fields_named(names);
  for (std::size_t position = 0; position < fields.size(); ++position) {
    traced.lineage.columns[position].sources = sources_of(fields[position].origins, traced);
    traced.lineage.columns[position].gap = fields[position].gap;
  }
}

TracedNode trace_node(const Node& node, const Shape& shape, Surveyed& found) {
  TracedNode traced;
  const QueryTrace* trace = found.query ? found.query->trace() : nullptr;
  const bool is_code = found.query || node.type == ResourceType::Model;
  if (is_code && !trace) traced.lineage.gap = found.query ? found.query->untraced() : found.unchecked;
  for (const auto& [name, type] : shape.columns)
    traced.lineage.columns.push_back({name, type, {}, traced.lineage.gap});
  if (trace) add_query_columns(traced, *trace, node, shape);
  const bool has_columns = node.is_refable() || node.type == ResourceType::Source;
  if (has_columns && shape.is_open && traced.lineage.gap.empty()) {
    traced.lineage.gap = found.unchecked.empty() ? "its columns are not all known" : found.unchecked;
  }
  return traced;
}

void add_incremental_reads(NodeLineage& lineage, const Survey& survey, Task& task) {
  QueryCheck query(survey, task, BuildKind::Incremental);
  const QueryTrace* trace = query.trace();
  if (!trace) return;
  for (const sql::Origin& read : trace->lineage.reads) {
    const Node* node = trace->nodes[read.table];
    if (node && node != &task.node) lineage.reads.push_back({node, "", read.column});
  }
}

/// Gives a node whose columns are not all known one that a child reads, and so on upstream.
void add_column(std::vector<TracedNode>& all, const ColumnSource& wanted) {
  if (!wanted.node || wanted.column.empty()) return;
  TracedNode& traced = all[static_cast<std::size_t>(wanted.node->id)];
  if (traced.lineage.find(wanted.column)) return;
  ColumnLineage column{wanted.column};
  if (traced.result.is_open()) {
    const sql::Field field = traced.result.infer(wanted.column);
    column.sources = sources_of(field.origins, traced);
    column.gap = field.gap;
  } else if (wanted.node->type != ResourceType::Source) {
    column.gap = traced.lineage.gap;
  }
  traced.lineage.columns.push_back(column);
  for (const ColumnSource& source : column.sources) add_column(all, source);
}

}  // namespace

const ColumnLineage* NodeLineage::find(std::string_view column) const {
  const auto found = std::ranges::find_if(
      columns, [&](const ColumnLineage& own) { return equals_ignoring_case(own.name, column); });
  return found == columns.end() ? nullptr : &*found;
}

std::vector<NodeLineage> trace_columns(Run& run, std::span<const NodeId> nodes, const TraceRules& rules) {
  std::vector<TracedNode> traced(run.invocation().manifest.nodes.size());
  Survey survey(run, rules.built_columns);
  survey.walk(nodes, [&](Task& task, Surveyed& found) {
    TracedNode& own = traced[static_cast<std::size_t>(task.node.id)];
    own = trace_node(task.node, survey.shape(task.node), found);
    if (rules.reads_increments && found.query && task.node.materialized() == "incremental")
      add_incremental_reads(own.lineage, survey, task);
  });
  for (const TracedNode& node : traced) {
    for (const ColumnSource& read : node.lineage.reads) add_column(traced, read);
  }
  std::vector<NodeLineage> lineages;
  for (TracedNode& node : traced) lineages.push_back(std::move(node.lineage));
  return lineages;
}

}  // namespace lauter::run
