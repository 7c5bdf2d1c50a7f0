#include "parse/references.h"
#include "parse/semantic/entries.h"

namespace lauter::parse::semantic {
namespace {

using project::Node;

Value time_parameters(const Fields& dimension) {
  if (!dimension.has("type_params")) return Value::none();
  const Fields fields = dimension.section("type_params");
  fields.allow_only({"time_granularity", "validity_params"});
  const Fields validity = fields.section("validity_params");
  return Value::dict({
      {"time_granularity", required_word(fields, "time_granularity", granularities)},
      {"validity_params", fields.has("validity_params")
                              ? Value::dict({{"is_start", validity.flag("is_start").value_or(false)},
                                             {"is_end", validity.flag("is_end").value_or(false)}})
                              : Value::none()},
  });
}

Value aggregation_parameters(const Fields& measure) {
  if (!measure.has("agg_params")) return Value::none();
  const Fields fields = measure.section("agg_params");
  fields.allow_only({"percentile", "use_discrete_percentile", "use_approximate_percentile"});
  return Value::dict({
      {"percentile", percentile_field(fields)},
      {"use_discrete_percentile", fields.flag("use_discrete_percentile").value_or(false)},
      {"use_approximate_percentile", fields.flag("use_approximate_percentile").value_or(false)},
  });
}

Value non_additive_dimension(const Fields& measure) {
  if (!measure.has("non_additive_dimension")) return Value::none();
  const Fields fields = measure.section("non_additive_dimension");
  fields.allow_only({"name", "window_choice", "window_groupings"});
  return Value::dict({{"name", fields.required_text("name")},
                      {"window_choice", required_word(fields, "window_choice", aggregations)},
                      {"window_groupings", Value::list_of(fields.texts("window_groupings"))}});
}

/// Reads the entities, dimensions and measures of one semantic model.
class Elements {
 public:
  Elements(ParseState& state, const Node& model) : state_(state), model_(model) {}

  Value entity(const Fields& fields) const {
    fields.allow_only({"name", "type", "description", "label", "role", "expr", "config"});
    return Value::dict({{"name", fields.required_text("name")},
                        {"type", required_word(fields, "type", {"primary", "unique", "foreign", "natural"})},
                        {"description", description(fields)},
                        {"label", text_field(fields, "label")},
                        {"role", text_field(fields, "role")},
                        {"expr", expression_field(fields)},
                        {"config", config(fields)}});
  }

  Value dimension(const Fields& fields) const {
    fields.allow_only(
        {"name", "type", "description", "label", "is_partition", "type_params", "expr", "config"});
    return Value::dict({{"name", fields.required_text("name")},
                        {"type", required_word(fields, "type", {"categorical", "time"})},
                        {"description", description(fields)},
                        {"label", text_field(fields, "label")},
                        {"is_partition", fields.flag("is_partition").value_or(false)},
                        {"type_params", time_parameters(fields)},
                        {"expr", expression_field(fields)},
                        {"metadata", Value::none()},
                        {"config", config(fields)}});
  }

  /// dbt's manifest has `create_metric` false even where the measure created one.
  Value measure(const Fields& fields) const {
    fields.allow_only({"name", "agg", "description", "label", "expr", "agg_params", "non_additive_dimension",
                       "agg_time_dimension", "create_metric", "config"});
    return Value::dict({{"name", fields.required_text("name")},
                        {"agg", required_word(fields, "agg", aggregations)},
                        {"description", description(fields)},
                        {"label", text_field(fields, "label")},
                        {"create_metric", false},
                        {"expr", expression_field(fields)},
                        {"agg_params", aggregation_parameters(fields)},
                        {"non_additive_dimension", non_additive_dimension(fields)},
                        {"agg_time_dimension", text_field(fields, "agg_time_dimension")},
                        {"config", config(fields)}});
  }

  Value all(std::span<const Fields> entries, Value (Elements::*read)(const Fields&) const) const {
    std::vector<Value> elements;
    for (const Fields& fields : entries) elements.push_back((this->*read)(fields));
    return Value::list(std::move(elements));
  }

 private:
  Value description(const Fields& fields) const {
    return fields.has("description") ? Value(read_description(state_, model_, fields).text) : Value::none();
  }

  /// An element's `meta` adds to the semantic model's.
  Value config(const Fields& fields) const {
    const Value meta = model_.config.get("meta").as_dict().copy();
    for (const auto& [key, value] : fields.section("config").dict("meta").entries())
      meta.as_dict().set(key, value);
    return Value::dict({{"meta", meta}});
  }

  ParseState& state_;
  const Node& model_;
};

/// The entry of `metrics` that a measure with `create_metric` stands for.
Fields metric_of(const Fields& measure, const Node& model) {
  const Value& name = measure["name"];
  const auto field_or = [&](std::string_view key, Value fallback) {
    return measure[key].truthy() ? measure[key] : std::move(fallback);
  };
  const Value entry = Value::dict({
      {"name", name},
      {"label", field_or("label", name)},
      {"description", field_or("description", "Metric created from measure " + name.str())},
      {"type", "simple"},
      {"type_params", Value::dict({{"measure", name}, {"expr", field_or("expr", name)}})},
      {"config", Value::dict({{"enabled", model.is_enabled()}, {"meta", model.config.get("meta")}})},
  });
  return {measure.document(), entry, "metric"};
}

}  // namespace

void read_semantic_model(ParseState& state, const ProjectFile& file, const Fields& fields,
                         std::vector<Node>& out) {
  fields.allow_only({"name", "model", "config", "description", "label", "defaults", "entities", "measures",
                     "dimensions", "primary_entity"});
  Node node = begin_node(state, project::ResourceType::SemanticModel, file, fields);
  const std::string model = fields.required_text("model");
  read_reference(model, fields.span("model"), node);
  if (node.refs.empty())
    throw fields.invalid("model", "`model` must be a ref()").hint("write model: ref('name')");
  set_detail(node, "model", model);
  set_detail(node, "primary_entity", text_field(fields, "primary_entity"));
  if (fields.has("defaults")) {
    const Fields defaults = fields.section("defaults");
    defaults.allow_only({"agg_time_dimension"});
    set_detail(node, "defaults",
               Value::dict({{"agg_time_dimension", text_field(defaults, "agg_time_dimension")}}));
  }

  const Elements elements(state, node);
  const std::vector<Fields> measures = fields.entries("measures", "measure");
  set_detail(node, "entities", elements.all(fields.entries("entities", "entity"), &Elements::entity));
  set_detail(node, "dimensions",
             elements.all(fields.entries("dimensions", "dimension"), &Elements::dimension));
  set_detail(node, "measures", elements.all(measures, &Elements::measure));
  for (const Fields& measure : measures) {
    if (!measure.flag("create_metric").value_or(false)) continue;
    out.push_back(read_metric(state, file, metric_of(measure, node)));
    out.back().span = measure.span();
  }
  out.push_back(std::move(node));
}

}  // namespace lauter::parse::semantic
