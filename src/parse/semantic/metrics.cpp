#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "parse/semantic/entries.h"

namespace lauter::parse::semantic {
namespace {

/// A span of time such as "28 days".
Value window_field(const Fields& fields, std::string_view key) {
  if (!fields.has(key)) return Value::none();
  const std::string text = to_lower(fields.required_text(key));
  const std::vector<std::string_view> words = split(text, ' ');
  std::uint32_t count = 0;
  const auto [end, failure] = std::from_chars(words[0].begin(), words[0].end(), count);
  if (words.size() != 2 || failure != std::errc() || end != words[0].end()) {
    throw fields.invalid(key, fmt::format("'{}' is no span of time", text))
        .hint("write a count and a unit: 28 days");
  }
  const std::string_view singular = words[1].substr(0, words[1].size() - 1);
  const bool is_plural = words[1].ends_with('s') && is_one_of(singular, granularities);
  return Value::dict({{"count", count}, {"granularity", is_plural ? singular : words[1]}});
}

/// An input may be given by its name alone.
Fields input_fields(const Fields& holder, const Value& input) {
  return {holder.document(), input.is_string() ? Value::dict({{"name", input}}) : input, "input"};
}

Value measure_input(const Fields& holder, std::string_view key) {
  if (!holder.has(key)) return Value::none();
  const Fields input = input_fields(holder, holder[key]);
  input.allow_only({"name", "filter", "alias", "join_to_timespine", "fill_nulls_with"});
  return Value::dict({{"name", input.required_text("name")},
                      {"filter", filter_field(input, "filter")},
                      {"alias", text_field(input, "alias")},
                      {"join_to_timespine", input.flag("join_to_timespine").value_or(false)},
                      {"fill_nulls_with", integer_field(input, "fill_nulls_with")}});
}

Value metric_input(const Fields& holder, const Value& given) {
  if (given.is_missing()) return Value::none();
  const Fields input = input_fields(holder, given);
  input.allow_only({"name", "filter", "alias", "offset_window", "offset_to_grain"});
  return Value::dict({{"name", input.required_text("name")},
                      {"filter", filter_field(input, "filter")},
                      {"alias", text_field(input, "alias")},
                      {"offset_window", window_field(input, "offset_window")},
                      {"offset_to_grain", text_field(input, "offset_to_grain")}});
}

/// Adds to `inputs` what both forms of a conversion metric have beside them.
Value with_conversion_settings(const Fields& fields, Value inputs) {
  std::vector<Value> constants;
  for (const Fields& constant : fields.entries("constant_properties", "constant property")) {
    constants.push_back(
        Value::dict({{"base_property", constant.required_text("base_property")},
                     {"conversion_property", constant.required_text("conversion_property")}}));
  }
  Dict& all = inputs.as_dict();
  all.set("entity", fields.required_text("entity"));
  all.set("calculation",
          word_field(fields, "calculation", {"conversions", "conversion_rate"}).value_or("conversion_rate"));
  all.set("window", window_field(fields, "window"));
  all.set("constant_properties",
          fields.has("constant_properties") ? Value::list(std::move(constants)) : Value::none());
  return inputs;
}

Value metric_inputs(const Fields& holder, std::string_view key) {
  std::vector<Value> inputs;
  for (const Value& input : holder.list(key)) {
    if (!input.is_missing()) inputs.push_back(metric_input(holder, input));
  }
  return Value::list(std::move(inputs));
}

Value period_aggregation(const Fields& fields) {
  return word_field(fields, "period_agg", {"first", "last", "average"}).value_or("first");
}

Value conversion_parameters(const Fields& parameters) {
  if (!parameters.has("conversion_type_params")) return Value::none();
  const Fields fields = parameters.section("conversion_type_params");
  fields.allow_only(
      {"base_measure", "conversion_measure", "entity", "calculation", "window", "constant_properties"});
  fields.require("base_measure");
  fields.require("conversion_measure");
  return with_conversion_settings(
      fields, Value::dict({{"base_measure", measure_input(fields, "base_measure")},
                           {"conversion_measure", measure_input(fields, "conversion_measure")}}));
}

/// The window and the grain may also stand directly in `type_params`.
Value cumulative_parameters(const Fields& parameters) {
  const Fields fields = parameters.section("cumulative_type_params");
  fields.allow_only({"window", "grain_to_date", "period_agg"});
  return Value::dict({
      {"window", window_field(fields.has("window") ? fields : parameters, "window")},
      {"grain_to_date", text_field(fields.has("grain_to_date") ? fields : parameters, "grain_to_date")},
      {"period_agg", period_aggregation(fields)},
      {"metric", Value::none()},
  });
}

void require_inputs(const Fields& parameters, std::string_view type) {
  if (type == "simple" || type == "cumulative") parameters.require("measure");
  if (type == "conversion") parameters.require("conversion_type_params");
  if (type == "ratio") {
    parameters.require("numerator");
    parameters.require("denominator");
  }
}

/// `input_measures` is filled when the metrics are linked.
Value type_parameters(const Fields& parameters, std::string_view type) {
  parameters.allow_only({"measure", "numerator", "denominator", "expr", "window", "grain_to_date", "metrics",
                         "conversion_type_params", "cumulative_type_params"});
  require_inputs(parameters, type);
  return Value::dict({
      {"measure", measure_input(parameters, "measure")},
      {"input_measures", Value::list()},
      {"numerator", metric_input(parameters, parameters["numerator"])},
      {"denominator", metric_input(parameters, parameters["denominator"])},
      {"expr", expression_field(parameters)},
      {"window", window_field(parameters, "window")},
      {"grain_to_date", granularity_field(parameters, "grain_to_date")},
      {"metrics", metric_inputs(parameters, "metrics")},
      {"conversion_type_params", conversion_parameters(parameters)},
      {"cumulative_type_params", type == "cumulative" ? cumulative_parameters(parameters) : Value::none()},
      {"metric_aggregation_params", Value::none()},
  });
}

Value required_metric(const Fields& fields, std::string_view key) {
  fields.require(key);
  return metric_input(fields, fields[key]);
}

/// How a simple metric of the flat form adds up the rows of its semantic model.
Value aggregation_of(const Fields& metric, const project::Node* owner) {
  if (owner == nullptr) {
    throw metric.invalid("name", "a simple metric must belong to a model")
        .hint("move it under the `metrics` of a model that has `semantic_model`");
  }
  const Value precision = word_field(metric, "percentile_type", {"discrete", "continuous"});
  Value non_additive = Value::none();
  if (metric.has("non_additive_dimension")) {
    const Fields fields = metric.section("non_additive_dimension");
    fields.allow_only({"name", "window_agg", "group_by"});
    non_additive = Value::dict({{"name", fields.required_text("name")},
                                {"window_choice", required_word(fields, "window_agg", aggregations)},
                                {"window_groupings", Value::list_of(fields.texts("group_by"))}});
  }
  return Value::dict({
      {"semantic_model", owner->name},
      {"agg", required_word(metric, "agg", aggregations)},
      {"agg_params", Value::dict({{"percentile", percentile_field(metric)},
                                  {"use_discrete_percentile", precision == Value("discrete")},
                                  {"use_approximate_percentile", precision == Value("continuous")}})},
      {"agg_time_dimension", text_field(metric, "agg_time_dimension")
                                 .value_or(owner->details.get("defaults").get("agg_time_dimension"))},
      {"non_additive_dimension", non_additive},
  });
}

/// The `type_params` that the manifest has for a metric of the flat form.
Value flat_type_parameters(const Fields& metric, std::string_view type, const project::Node* owner) {
  const Value none = Value::none();
  if (type == "derived") metric.require("input_metrics");
  const auto conversion = [&] {
    return with_conversion_settings(
        metric, Value::dict({{"base_measure", none},
                             {"conversion_measure", none},
                             {"base_metric", required_metric(metric, "base_metric")},
                             {"conversion_metric", required_metric(metric, "conversion_metric")}}));
  };
  const auto cumulation = [&] {
    return Value::dict({{"window", window_field(metric, "window")},
                        {"grain_to_date", text_field(metric, "grain_to_date")},
                        {"period_agg", period_aggregation(metric)},
                        {"metric", required_metric(metric, "input_metric")}});
  };
  return Value::dict({
      {"measure", none},
      {"input_measures", Value::list()},
      {"numerator", type == "ratio" ? required_metric(metric, "numerator") : none},
      {"denominator", type == "ratio" ? required_metric(metric, "denominator") : none},
      {"expr", expression_field(metric)},
      {"window", window_field(metric, "window")},
      {"grain_to_date", none},
      {"metrics", metric_inputs(metric, "input_metrics")},
      {"conversion_type_params", type == "conversion" ? conversion() : none},
      {"cumulative_type_params", type == "cumulative" ? cumulation() : none},
      {"metric_aggregation_params", type == "simple" ? aggregation_of(metric, owner) : none},
      {"fill_nulls_with", integer_field(metric, "fill_nulls_with")},
      {"join_to_timespine", metric.flag("join_to_timespine").value_or(false)},
      {"is_private", metric.flag("hidden").value_or(false)},
  });
}

bool is_flat(const Fields& metric) {
  const Words flat_keys = {"agg", "input_metric", "input_metrics", "numerator", "base_metric"};
  return !metric.has("type_params") &&
         std::ranges::any_of(flat_keys, [&](std::string_view key) { return metric.has(key); });
}

void check_nesting(ParseState& state, const Fields& parameters) {
  for (const std::string_view key : {"window", "grain_to_date"}) {
    if (!parameters.has(key)) continue;
    Error error =
        parameters.invalid(key, fmt::format("`{}` no longer belongs directly in `type_params`", key));
    error.hint("move it under `cumulative_type_params`");
    if (state.invocation.options.flag("require_nested_cumulative_type_params")) throw error;
    state.deprecate("MFCumulativeTypeParamsDeprecation", error);
  }
}

void check_name(const Fields& fields) {
  constexpr std::size_t longest = 250;
  const std::string name = fields.required_text("name");
  if (name.size() <= longest && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
      std::ranges::all_of(name, is_word_letter)) {
    return;
  }
  throw fields.invalid("name", fmt::format("'{}' cannot be the name of a metric", name))
      .hint(fmt::format("start with a letter, and use up to {} letters, digits and underscores", longest));
}

/// The node with what both forms have in common.
project::Node begin_metric(ParseState& state, const ProjectFile& file, const Fields& fields) {
  check_name(fields);
  project::Node node = begin_node(state, project::ResourceType::Metric, file, fields);
  set_detail(node, "type",
             word_field(fields, "type", {"simple", "ratio", "cumulative", "derived", "conversion"})
                 .value_or("simple"));
  set_detail(node, "filter", filter_field(fields, "filter"));
  set_detail(node, "time_granularity", text_field(fields, "time_granularity"));
  return node;
}

}  // namespace

project::Node read_metric(ParseState& state, const ProjectFile& file, const Fields& fields) {
  if (is_flat(fields)) return read_flat_metric(state, file, fields, nullptr);
  fields.allow_only({"name", "label", "type", "type_params", "description", "filter", "time_granularity",
                     "meta", "tags", "config"});
  for (const std::string_view key : {"label", "type", "type_params"}) fields.require(key);
  project::Node node = begin_metric(state, file, fields);
  if (node.is_enabled()) check_nesting(state, fields.section("type_params"));
  node.meta = node.config.get("meta").truthy() ? node.config.get("meta") : fields.dict("meta");
  node.tags = fields.texts("tags");
  set_detail(node, "type_params",
             type_parameters(fields.section("type_params"), node.details.get("type").as_string()));
  return node;
}

project::Node read_flat_metric(ParseState& state, const ProjectFile& file, const Fields& fields,
                               const project::Node* owner) {
  fields.allow_only({"name",
                     "type",
                     "label",
                     "description",
                     "filter",
                     "time_granularity",
                     "config",
                     "hidden",
                     "agg",
                     "percentile",
                     "percentile_type",
                     "join_to_timespine",
                     "fill_nulls_with",
                     "expr",
                     "non_additive_dimension",
                     "agg_time_dimension",
                     "window",
                     "grain_to_date",
                     "period_agg",
                     "input_metric",
                     "numerator",
                     "denominator",
                     "input_metrics",
                     "entity",
                     "calculation",
                     "base_metric",
                     "conversion_metric",
                     "constant_properties"});
  project::Node node = begin_metric(state, file, fields);
  if (!fields["label"].truthy()) set_detail(node, "label", node.name);
  set_detail(node, "type_params", flat_type_parameters(fields, node.details.get("type").as_string(), owner));
  return node;
}

}  // namespace lauter::parse::semantic
