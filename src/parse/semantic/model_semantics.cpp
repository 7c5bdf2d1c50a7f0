// Since dbt 1.12, a model's own entry can declare its semantic model: the columns are its entities and
// dimensions. This file restates such an entry as one of `semantic_models`, so that one reader serves both.

#include <fmt/format.h>

#include "parse/config_merge.h"
#include "parse/semantic/entries.h"

namespace lauter::parse {
namespace {

using project::Node;

/// A column's `entity` or `dimension`, which may be given by its type alone.
Fields element_on(const Fields& column, std::string_view key) {
  return column[key].is_string() ? column.nested(Value::dict({{"type", column[key]}}), key)
                                 : column.section(key);
}

/// The element with the name, description and meta of its column, where it has none of its own.
Value with_defaults_of(const Fields& column, const Fields& element) {
  Value entry = overlay(element.value(), {});
  const Value name = element["name"].value_or(column["name"]);
  entry.as_dict().set("name", name);
  if (name != column["name"]) entry.as_dict().set("expr", column["name"]);
  if (!element["description"].truthy())
    entry.as_dict().set("description", column["description"].value_or(""));
  const Value column_meta = overlay(column.dict("meta"), column.section("config").dict("meta"));
  entry.as_dict().set("config",
                      Value::dict({{"meta", overlay(column_meta, element.section("config").dict("meta"))}}));
  return entry;
}

/// Moves what only a time dimension has under `type_params`. `holder` is the mapping with the `granularity`.
Value with_time_parameters(Value dimension, const Fields& holder) {
  Dict& fields = dimension.as_dict();
  const Value validity = fields.erase("validity_params").value_or(Value::none());
  fields.erase("granularity");
  if (holder.has("granularity")) {
    fields.set("type_params",
               Value::dict({{"time_granularity", semantic::granularity_field(holder, "granularity")},
                            {"validity_params", validity}}));
  } else if (to_lower(dimension.get("type").string_or("")) == "time" || !validity.is_missing()) {
    throw holder
        .invalid("name",
                 fmt::format("the time dimension '{}' has no `granularity`", dimension.get("name").str()))
        .hint("add one beside this name, such as `granularity: day`");
  }
  return dimension;
}

Value entities_of(std::span<const Fields> columns, const Fields& derived) {
  std::vector<Value> entities;
  for (const Fields& column : columns) {
    if (!column.has("entity")) continue;
    const Fields entity = element_on(column, "entity");
    entity.allow_only({"name", "type", "description", "label", "config"});
    entity.require("type");
    entities.push_back(with_defaults_of(column, entity));
  }
  for (const Fields& entity : derived.entries("entities", "entity")) {
    entity.require("expr");
    entities.push_back(entity.value());
  }
  return Value::list(std::move(entities));
}

Value dimensions_of(std::span<const Fields> columns, const Fields& derived) {
  std::vector<Value> dimensions;
  for (const Fields& column : columns) {
    if (!column.has("dimension")) continue;
    const Fields dimension = element_on(column, "dimension");
    dimension.allow_only(
        {"name", "type", "description", "label", "is_partition", "validity_params", "config"});
    dimension.require("type");
    dimensions.push_back(with_time_parameters(with_defaults_of(column, dimension), column));
  }
  for (const Fields& dimension : derived.entries("dimensions", "dimension")) {
    for (const char* key : {"name", "type", "expr"}) dimension.require(key);
    dimensions.push_back(with_time_parameters(overlay(dimension.value(), {}), dimension));
  }
  return Value::list(std::move(dimensions));
}

Value config_of_semantic_model(const Fields& settings) {
  settings.allow_only({"name", "enabled", "group", "config"});
  Value config = overlay(settings.dict("config"), {});
  if (settings.has("config")) config.as_dict().set("enabled", config.get("enabled").value_or(true));
  if (settings.has("group")) config.as_dict().set("group", settings["group"]);
  return config;
}

/// dbt cannot load a manifest in which a column's element has no name.
void name_column_elements(ParseState& state, const Fields& entry, Node& model) {
  for (project::ColumnInfo& column : model.columns) {
    for (const std::string_view key : {"entity", "dimension"}) {
      const Value& given = column.details.get(key);
      if (!given.is_dict()) continue;
      Value element =
          Value::dict({{"name", column.name}, {"label", Value::none()}, {"config", Value::dict()}});
      if (key == "dimension") {
        element.as_dict().set("is_partition", false);
        element.as_dict().set("validity_params", Value::none());
      }
      element = overlay(element, given);
      const Fields fields = entry.nested(given, key);
      element.as_dict().set("description", given.get("description").truthy()
                                               ? read_description(state, model, fields).text
                                               : column.description);
      column.details.as_dict().set(key, std::move(element));
    }
  }
}

}  // namespace

void read_model_semantics(ParseState& state, const ProjectFile& file, const Fields& entry,
                          std::span<const Fields> columns, Node& model, std::vector<Node>& out) {
  const Value& declared = entry["semantic_model"];
  if (declared.is_missing() && state.release == Release::Dbt111) return;
  const Fields settings = entry.nested(declared.is_bool() ? Value() : declared, "semantic model");
  const bool is_on =
      !declared.is_missing() && declared != Value(false) && settings.flag("enabled").value_or(true);
  // `ref` gives the latest version of a model, so that version's columns count.
  if (is_on && model.is_enabled() && model.version.str() == model.latest_version.str()) {
    const Fields derived = entry.section("derived_semantics");
    derived.allow_only({"entities", "dimensions"});
    const Value restated = Value::dict({
        {"name", settings["name"].value_or(entry["name"])},
        {"model", fmt::format("ref('{}')", model.name)},
        {"description", entry["description"].value_or("")},
        {"config", config_of_semantic_model(settings)},
        {"defaults",
         Value::dict({{"agg_time_dimension", semantic::text_field(entry, "agg_time_dimension")}})},
        {"primary_entity", semantic::text_field(entry, "primary_entity")},
        {"entities", entities_of(columns, derived)},
        {"dimensions", dimensions_of(columns, derived)},
    });
    semantic::read_semantic_model(state, file, entry.nested(restated, "semantic model"), out);
    out.back().span = entry.span("semantic_model");
    set_detail(out.back(), "is_declared_by_model", true);
    const Node owner = out.back();
    for (const Fields& metric : entry.entries("metrics", "metric")) {
      state.errors.attempt(metric.span(),
                           [&] { out.push_back(semantic::read_flat_metric(state, file, metric, &owner)); });
    }
  }
  name_column_elements(state, entry, model);
}

}  // namespace lauter::parse
