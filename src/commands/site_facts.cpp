#include "commands/site_facts.h"

#include <fmt/format.h>

#include "artifacts/artifacts.h"
#include "context/adapter/relation_value.h"
#include "context/secrets.h"
#include "load/settings.h"
#include "load/state.h"
#include "run/survey/column_lineage.h"

namespace lauter::commands {
namespace {

void report_missing_facts(const context::Invocation& invocation, std::string_view what, const Error& error) {
  invocation.events.info("Note", fmt::format("The site lacks {}: {}", what, error.what()));
}

/// The names come from compiled SQL, which may hold a secret.
site::ColumnOrigin origin_for_site(const run::ColumnLineage& column) {
  site::ColumnOrigin origin{.column = context::scrub_readable_secrets(column.name),
                            .type = column.type,
                            .is_resolved = column.gap.empty()};
  for (const run::ColumnSource& source : column.sources) {
    if (source.node != nullptr) {
      origin.inputs.push_back({source.node->id, context::scrub_readable_secrets(source.column)});
    } else {
      origin.is_resolved = false;
    }
  }
  return origin;
}

}  // namespace

Value freshness_facts(const context::Invocation& invocation) {
  const Value by_source = Value::dict();
  try {
    const Value sources =
        artifacts::read_artifact(artifacts::Artifact::Sources, artifacts::target_file(invocation, ""));
    for (const Value& result : sources.get("results").items()) {
      by_source.as_dict().set(result.get("unique_id"), result);
    }
  } catch (const Error& error) {
    report_missing_facts(invocation, "freshness", error);
  }
  return by_source;
}

Value load_facts(Job& job) {
  const context::Invocation& invocation = job.invocation();
  const Value by_source = Value::dict();
  for (const project::Node& source : invocation.manifest.nodes) {
    if (source.type != ResourceType::Source || !load::is_loaded(source)) continue;
    try {
      auto connection = job.run().warehouse().pool.borrow();
      const load::Target target{
          .connection = *connection,
          .table = context::relation_of(source, invocation.settings),
          .has_transactions = false,
          .log = [&](std::string_view sql) { invocation.events.debug("SQLQuery", sql); }};
      if (const std::optional<Micros> time = load::StateStore(target).last_load_time()) {
        by_source.as_dict().set(source.unique_id, Value::dict({{"loaded_at", *time}}));
      }
    } catch (const Error& error) {
      report_missing_facts(invocation, "the last load of " + source.unique_id, error);
    }
  }
  return by_source;
}

std::vector<std::vector<site::ColumnOrigin>> column_facts(Job& job, std::span<const NodeId> nodes,
                                                          const Value& catalog) {
  std::vector<NodeId> traced(nodes.begin(), nodes.end());
  std::erase_if(traced, [&](NodeId node) { return !job.invocation().manifest[node].is_refable(); });
  const auto built_columns = [&](const project::Node& node) {
    std::vector<warehouse::ResultColumn> columns;
    for (const auto& [name, stored] : catalog.get("nodes").get(node.unique_id).get("columns").entries())
      columns.push_back({std::string(name.as_string()), std::string(stored.get("type").string_or(""))});
    return columns;
  };
  std::vector<std::vector<site::ColumnOrigin>> origins;
  try {
    for (const run::NodeLineage& lineage :
         run::trace_columns(job.run(), traced, {.built_columns = built_columns})) {
      std::vector<site::ColumnOrigin>& own = origins.emplace_back();
      for (const run::ColumnLineage& column : lineage.columns) own.push_back(origin_for_site(column));
    }
  } catch (const Error& error) {
    job.throw_if_interrupted();
    report_missing_facts(job.invocation(), "column lineage", error);
  }
  return origins;
}

}  // namespace lauter::commands
