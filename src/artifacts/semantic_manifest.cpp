#include "artifacts/semantic_manifest.h"

#include "artifacts/artifacts.h"
#include "base/files.h"
#include "base/json.h"
#include "project/projection.h"

namespace lauter::artifacts {
namespace {

using project::Manifest;
using project::Node;
using project::ResourceType;

/// A dict of those fields of the node's dict.
Value pick(const Node& node, std::initializer_list<std::string_view> names) {
  const Value whole = project::node_value(node, nullptr, project::Audience::Artifact);
  Value part = Value::dict();
  for (const std::string_view name : names) part.as_dict().set(name, whole.get(name));
  return part;
}

Value meta_config(const Node& node) { return Value::dict({{"meta", node.config.get("meta")}}); }

void remove_field(const Value& record, std::string_view name) {
  if (record.is_dict()) record.as_dict().erase(name);
}

Value semantic_model(const Node& node) {
  Value model = pick(node, {"name", "defaults", "description", "node_relation", "primary_entity", "entities",
                            "measures", "dimensions", "label", "metadata"});
  for (const std::string_view elements : {"entities", "measures"}) {
    for (const Value& element : model.get(elements).items()) element.as_dict().set("metadata", Value::none());
  }
  model.as_dict().set("config", meta_config(node));
  return model;
}

Value metric(const Node& node) {
  Value metric = pick(node, {"name", "description", "type", "type_params", "filter", "metadata", "label",
                             "time_granularity"});
  // Only metrics of dbt 1.12's flat form have these fields, which older releases of MetricFlow do not know.
  if (const Value& parameters = metric.get("type_params"); parameters.get("is_private").is_undefined()) {
    remove_field(parameters, "metric_aggregation_params");
    remove_field(parameters.get("cumulative_type_params"), "metric");
  }
  metric.as_dict().set("config", meta_config(node));
  return metric;
}

Value saved_query(const Node& node) {
  Value query = pick(node, {"name", "query_params", "description", "metadata", "label", "exports", "tags"});
  for (const Value& exported : query.get("exports").items()) {
    remove_field(exported, "unrendered_config");
    remove_field(exported.get("config"), "database");
  }
  return query;
}

Value time_spine(const Node& model) {
  const Value& spine = model.details.get("time_spine");
  const Value& column_name = spine.get("standard_granularity_column");
  Value granularity = Value::none();
  for (const project::ColumnInfo& column : model.columns) {
    if (column.name == column_name.string_or("")) granularity = column.details.get("granularity");
  }
  return Value::dict({
      {"node_relation", Value::dict({{"alias", model.alias},
                                     {"schema_name", model.schema},
                                     {"database", Value::or_none(model.database)},
                                     {"relation_name", Value::or_none(model.relation_name)}})},
      {"primary_column", Value::dict({{"name", column_name}, {"time_granularity", granularity}})},
      {"custom_granularities", spine.get("custom_granularities")},
  });
}

/// A model of this name is a daily time spine without saying so.
Value unconfigured_time_spines(const Manifest& manifest) {
  const Node* model = manifest.find_ref({.name = "metricflow_time_spine"}, manifest.project_name);
  if (model == nullptr || model->details.get("time_spine").truthy()) return Value::list();
  return Value::list({Value::dict(
      {{"location", Value::or_none(model->relation_name)}, {"column_name", "date_day"}, {"grain", "day"}})});
}

}  // namespace

void write_semantic_manifest(const context::Invocation& invocation) {
  std::vector<Value> models;
  std::vector<Value> metrics;
  std::vector<Value> queries;
  std::vector<Value> spines;
  for (const Node& node : invocation.manifest.nodes) {
    if (node.type == ResourceType::SemanticModel) models.push_back(semantic_model(node));
    if (node.type == ResourceType::Metric) metrics.push_back(metric(node));
    if (node.type == ResourceType::SavedQuery) queries.push_back(saved_query(node));
    if (node.details.get("time_spine").truthy()) spines.push_back(time_spine(node));
  }
  const Value configuration = Value::dict({
      {"time_spine_table_configurations",
       models.empty() ? Value::list() : unconfigured_time_spines(invocation.manifest)},
      {"metadata", Value::none()},
      {"dsi_package_version",
       Value::dict({{"major_version", "0"}, {"minor_version", "9"}, {"patch_version", "0"}})},
      {"time_spines", Value::list(std::move(spines))},
  });

  std::string text;
  JsonWriter(text).value(Value::dict({{"semantic_models", Value::list(std::move(models))},
                                      {"metrics", Value::list(std::move(metrics))},
                                      {"project_configuration", configuration},
                                      {"saved_queries", Value::list(std::move(queries))}}));
  replace_file(target_file(invocation, "semantic_manifest.json"), text);
}

}  // namespace lauter::artifacts
