#include <fmt/format.h>

#include <algorithm>

#include "graph/graph.h"
#include "parse/semantic/entries.h"

namespace lauter::parse {
namespace {

using project::Manifest;
using project::Node;
using project::ResourceType;

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (!std::ranges::contains(items, item)) items.push_back(item);
}

std::vector<Value>& input_measures(const Node& metric) {
  return metric.details.get("type_params").get("input_measures").as_list().items;
}

void attach_relation(const Manifest& manifest, Node& model) {
  const Node* table =
      model.depends_on_nodes.empty() ? nullptr : manifest.find(model.depends_on_nodes.front());
  if (table == nullptr) return;
  set_detail(model, "node_relation",
             Value::dict({{"alias", table->alias},
                          {"schema_name", table->schema},
                          {"database", Value::or_none(table->database)},
                          {"relation_name", Value::or_none(table->relation_name)}}));
}

/// Finds what each metric is computed from.
class MetricLinker {
 public:
  explicit MetricLinker(const Manifest& manifest) : manifest_(manifest) {
    for (const Node& node : manifest.nodes) {
      if (node.type == ResourceType::Metric) metric_names_.emplace_back(node.name);
      for (const Value& measure : node.details.get("measures").items()) {
        const auto [entry, is_new] = models_by_measure_.emplace(measure.get("name").str(), &node);
        if (is_new) measure_names_.emplace_back(entry->first);
        if (node.package_name == manifest.project_name) entry->second = &node;
      }
    }
  }

  void link(Node& metric) const {
    const std::string_view type = metric.details.get("type").as_string();
    const Value& parameters = metric.details.get("type_params");
    if (type == "derived") {
      for (const Value& input : parameters.get("metrics").items()) add_metric(metric, input);
    } else if (type == "ratio") {
      add_metric(metric, parameters.get("numerator"));
      add_metric(metric, parameters.get("denominator"));
    } else if (type == "conversion") {
      const Value& inputs = parameters.get("conversion_type_params");
      add_either(metric, inputs.get("base_measure"), inputs.get("base_metric"));
      add_either(metric, inputs.get("conversion_measure"), inputs.get("conversion_metric"));
    } else if (const Value& owner = parameters.get("metric_aggregation_params").get("semantic_model");
               owner.is_string()) {
      add_semantic_model(metric, owner.as_string());
    } else {
      add_either(metric, parameters.get("measure"), parameters.get("cumulative_type_params").get("metric"));
    }
  }

 private:
  /// Where the older form of a metric names a measure, the flat form names a metric.
  void add_either(Node& metric, const Value& measure, const Value& other_metric) const {
    measure.is_missing() ? add_metric(metric, other_metric) : add_measure(metric, measure);
  }

  void add_semantic_model(Node& metric, std::string_view name) const {
    const Node* model =
        manifest_.find_named(ResourceType::SemanticModel, name, metric.package_name, metric.package_name);
    if (model == nullptr) throw unknown("semantic-model", metric, name, {});
    add_once(metric.depends_on_nodes, model->unique_id);
  }

  void add_measure(Node& metric, const Value& input) const {
    const std::string_view name = input.get("name").as_string();
    const auto model = models_by_measure_.find(name);
    if (model == models_by_measure_.end()) throw unknown("measure", metric, name, measure_names_);
    add_once(metric.depends_on_nodes, model->second->unique_id);
    add_once(input_measures(metric), input);
  }

  void add_metric(Node& metric, const Value& input) const {
    const std::string_view name = input.get("name").as_string();
    const Node* other = manifest_.find_named(ResourceType::Metric, name, "", metric.package_name);
    if (other == nullptr) throw unknown("metric", metric, name, metric_names_);
    add_once(metric.depends_on_nodes, other->unique_id);
  }

  static Error unknown(std::string_view kind, const Node& metric, std::string_view name,
                       std::span<const std::string_view> known) {
    const std::string nearest = did_you_mean(name, known);
    return Error(fmt::format("unknown-{}", kind),
                 fmt::format("the metric '{}' uses the {} '{}', which is missing or disabled", metric.name,
                             kind, name))
        .hint(nearest.empty() ? "define or enable it, or disable this metric" : nearest);
  }

  const Manifest& manifest_;
  StringMap<const Node*> models_by_measure_;
  std::vector<std::string_view> measure_names_;
  std::vector<std::string_view> metric_names_;
};

void link_metrics(Manifest& manifest, ErrorList& errors) {
  const MetricLinker linker(manifest);
  for (Node& node : manifest.nodes) {
    if (node.type == ResourceType::Metric) errors.attempt(node.span, [&] { linker.link(node); });
  }
  // A derived metric or a ratio has the measures of all its inputs.
  manifest.link();
  for (const project::NodeId id : graph::Graph(manifest).parents_first()) {
    const Node& node = manifest[id];
    if (node.type != ResourceType::Metric ||
        !is_one_of(node.details.get("type").as_string(), {"derived", "ratio"}))
      continue;
    for (const project::NodeId parent : manifest[id].parents) {
      if (manifest[parent].type != ResourceType::Metric) continue;
      for (const Value& measure : input_measures(manifest[parent]))
        add_once(input_measures(manifest[id]), measure);
    }
  }
}

const project::ColumnInfo& spine_column(const Node& model, const Value& name) {
  const auto column = std::ranges::find(model.columns, name.str(), &project::ColumnInfo::name);
  if (column != model.columns.end()) return *column;
  throw Error("invalid-time-spine",
              fmt::format("the time spine '{}' has no column '{}' in its properties", model.name, name.str()))
      .hint("list that column under the model's `columns`");
}

/// Puts the model's `time_spine` in manifest form, and tells whether it has a row for each day at least.
bool settle_time_spine(Node& model) {
  const Value spine = model.details.get("time_spine");
  const Value& standard = spine.get("standard_granularity_column");
  const std::string unit = to_lower(spine_column(model, standard).details.get("granularity").string_or(""));
  if (!is_one_of(unit, semantic::granularities)) {
    throw Error("invalid-time-spine",
                fmt::format("the column '{}' of the time spine '{}' has no valid `granularity`",
                            standard.str(), model.name))
        .hint("use " + list_choices(semantic::granularities));
  }
  std::vector<Value> custom;
  for (const Value& entry : spine.get("custom_granularities").items()) {
    spine_column(model, entry.get("column_name").value_or(entry.get("name")));
    custom.push_back(Value::dict({{"name", entry.get("name").str()},
                                  {"column_name", entry.get("column_name").value_or(Value::none())}}));
  }
  set_detail(model, "time_spine",
             Value::dict({{"standard_granularity_column", standard},
                          {"custom_granularities", Value::list(std::move(custom))}}));
  return !is_one_of(unit, {"week", "month", "quarter", "year"});
}

/// A model named `metricflow_time_spine` still serves as one.
void report_no_time_spine(ParseState& state, const Node& semantic_model) {
  const Manifest& manifest = state.invocation.manifest;
  const Node* by_name = manifest.find_ref({.name = "metricflow_time_spine"}, manifest.project_name);
  if (by_name == nullptr) {
    const Error error =
        Error("missing-time-spine", "semantic models need a time spine with a row for each day or less")
            .at(semantic_model.span)
            .hint("add a model of dates, and give it `time_spine: {standard_granularity_column: <column>}`");
    // dbt 1.11 does not read a semantic model that a model declares, and builds such a project.
    const bool is_read_by_dbt =
        state.release > Release::Dbt111 || !semantic_model.details.get("is_declared_by_model").truthy();
    is_read_by_dbt ? state.errors.add(error) : state.warn("LauterMissingTimeSpine", error);
  } else if (!state.invocation.options.flag("require_yaml_configuration_for_mf_time_spines")) {
    state.deprecate(
        "MFTimespineWithoutYamlConfigurationDeprecation",
        Error("implied-time-spine", "this model is a time spine only because of its name")
            .at(by_name->span)
            .hint("give it `time_spine: {standard_granularity_column: date_day}` in a property file"));
  }
}

}  // namespace

void link_semantic_nodes(ParseState& state) {
  Manifest& manifest = state.invocation.manifest;
  const Node* semantic_model = nullptr;
  bool has_metrics = false;
  bool has_time_spine = false;
  for (Node& node : manifest.nodes) {
    has_metrics |= node.type == ResourceType::Metric;
    if (node.type == ResourceType::SemanticModel) {
      attach_relation(manifest, node);
      if (semantic_model == nullptr) semantic_model = &node;
    } else if (node.details.get("time_spine").truthy()) {
      // A faulty time spine is reported once, and not as a missing one too.
      bool is_daily = true;
      state.errors.attempt(node.span, [&] { is_daily = settle_time_spine(node); });
      has_time_spine |= is_daily;
    }
  }
  if (has_metrics) link_metrics(manifest, state.errors);
  if (semantic_model != nullptr && !has_time_spine) report_no_time_spine(state, *semantic_model);
}

}  // namespace lauter::parse
