#include "parse/semantic/entries.h"

#include <fmt/format.h>

namespace lauter::parse {

void read_semantic_entry(ParseState& state, const PropertyFile& file, const PropertyEntry& entry,
                         std::vector<project::Node>& out) {
  if (entry.section == "semantic_models") {
    semantic::read_semantic_model(state, file.file, entry.fields, out);
  } else if (entry.section == "metrics") {
    out.push_back(semantic::read_metric(state, file.file, entry.fields));
  } else {
    out.push_back(semantic::read_saved_query(state, file.file, entry.fields));
  }
}

namespace semantic {

project::Node begin_node(ParseState& state, project::ResourceType type, const ProjectFile& file,
                         const Fields& fields) {
  project::Node node = make_node(type, file, fields.required_text("name"));
  node.span = fields.span();
  state.configs.apply(node, {.patch = fields.dict("config"), .entry = &fields});
  if (const Value& group = node.config.get("group"); group.truthy()) node.group = group.str();
  node.description = read_description(state, node, fields).text;
  if (fields.has("description")) set_detail(node, "description", node.description);
  set_detail(node, "label", text_field(fields, "label"));
  return node;
}

Value text_field(const Fields& fields, std::string_view key) { return Value::or_none(fields.text(key)); }

Value integer_field(const Fields& fields, std::string_view key) {
  if (!fields.has(key)) return Value::none();
  if (fields[key].is_int()) return fields[key];
  throw fields.invalid(
      key, fmt::format("`{}` must be a whole number, but is {}", key, describe_kind(fields[key])));
}

Value word_field(const Fields& fields, std::string_view key, Words choices) {
  const std::string lower = to_lower(fields.text(key).value_or(""));
  return is_one_of(lower, choices) ? Value(lower) : Value::or_none(fields.choice(key, choices));
}

Value required_word(const Fields& fields, std::string_view key, Words choices) {
  fields.require(key);
  return word_field(fields, key, choices);
}

Value percentile_field(const Fields& fields) {
  if (!fields.has("percentile")) return Value::none();
  if (fields["percentile"].is_number()) return fields["percentile"].as_float();
  throw fields.invalid("percentile", "`percentile` must be a number between 0 and 1");
}

Value granularity_field(const Fields& fields, std::string_view key) {
  return word_field(fields, key, granularities);
}

Value filter_field(const Fields& fields, std::string_view key) {
  if (!fields.has(key)) return Value::none();
  std::vector<Value> filters;
  for (const std::string& condition : fields.texts(key)) {
    filters.push_back(Value::dict({{"where_sql_template", condition}}));
  }
  return Value::dict({{"where_filters", Value::list(std::move(filters))}});
}

Value expression_field(const Fields& fields) {
  return fields["expr"].is_number() ? Value(fields["expr"].str()) : text_field(fields, "expr");
}

}  // namespace semantic
}  // namespace lauter::parse
