#include "parse/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "context/adapter/relation_value.h"
#include "parse/columns.h"
#include "parse/config_merge.h"
#include "parse/draft.h"
#include "parse/freshness.h"
#include "parse/generic_tests.h"
#include "parse/own_settings.h"
#include "warehouse/engine.h"

namespace lauter::parse {
namespace {

using project::Node;

/// A setting that may stand in a mapping or in its `config`.
std::optional<std::string> setting(const Fields& owner, std::string_view key) {
  const std::optional<std::string> beside = owner.text(key);
  return beside ? beside : owner.section("config").text(key);
}

/// A table that says how to find its load time, or says that it has no such field, does not inherit that.
void add_load_time(Dict& config, const Fields& source, const Fields& table) {
  for (const Fields* owner : {&source, &table}) {
    if (setting(*owner, "loaded_at_field") == "")
      throw owner->invalid("loaded_at_field", "`loaded_at_field` is empty");
    if (setting(*owner, "loaded_at_field") && setting(*owner, "loaded_at_query")) {
      throw owner->invalid("loaded_at_query", "`loaded_at_field` and `loaded_at_query` exclude each other")
          .hint("keep one");
    }
  }
  const bool has_own_field = !table["loaded_at_field"].is_undefined() || setting(table, "loaded_at_field");
  const bool has_own_query = setting(table, "loaded_at_query").has_value();
  config.set("loaded_at_field", Value::or_none(setting(has_own_field ? table : source, "loaded_at_field")));
  config.set("loaded_at_query",
             Value::or_none(setting(has_own_field || has_own_query ? table : source, "loaded_at_query")));
}

/// Mappings merge at every depth.
Value overlay_deeply(const Value& base, const Value& over) {
  if (!base.is_dict() || !over.is_dict()) return over.is_undefined() ? base : over;
  const Value merged = overlay(base, {});
  for (const auto& [key, value] : over.entries())
    merged.as_dict().set(key, overlay_deeply(base.get(key.str()), value));
  return merged;
}

Value source_config(const Fields& source, const Fields& table) {
  const std::array owners{source, source.section("config"), table, table.section("config")};
  const Value config = overlay(source["config"], table["config"]);
  if (const Value freshness = merge_freshness(source, table); freshness.is_undefined()) {
    config.as_dict().erase("freshness");
  } else {
    config.as_dict().set("freshness", freshness);
  }
  add_load_time(config.as_dict(), source, table);
  Value meta;
  std::vector<std::string> tags;
  for (const Fields& owner : owners) {
    check_own_settings(owner["meta"], [&] { return owner.span(); });
    const Value own_settings = overlay_deeply(meta.get("lauter"), owner.dict("meta").get("lauter"));
    meta = overlay(meta, owner.dict("meta"));
    if (!own_settings.is_undefined()) meta.as_dict().set("lauter", own_settings);
    for (const std::string& tag : owner.texts("tags")) add_missing(tags, tag);
  }
  std::ranges::sort(tags);
  config.as_dict().set("meta", meta);
  config.as_dict().set("tags", Value::list_of(tags));
  return config;
}

Value quoting_of(const Fields& source, const Fields& table, const warehouse::NameAliases& aliases) {
  Value quoting = Value::dict();
  for (const Fields& given : {source.section("quoting"), table.section("quoting")}) {
    given.allow_only({given.has(aliases.database) ? aliases.database : "database",
                      given.has(aliases.schema) ? aliases.schema : "schema", "identifier", "column"});
    for (const auto& [key, value] : given.value().entries()) {
      const std::string_view word = key.as_string();
      if (given.flag(word))
        quoting.as_dict().set(word == aliases.database ? "database"
                              : word == aliases.schema ? "schema"
                                                       : word,
                              value);
    }
  }
  return quoting;
}

std::string text_or(const Fields& fields, std::string_view key, const std::string& fallback) {
  const std::string text = fields.text(key).value_or("");
  return text.empty() ? fallback : text;
}

Node identify(const project::Settings& settings, const SourceTable& given) {
  Node node = make_node(project::ResourceType::Source, given.file->file, given.table.required_text("name"));
  node.source_name = given.source.required_text("name");
  node.unique_id = fmt::format("source.{}.{}.{}", node.package_name, node.source_name, node.name);
  node.fqn.insert(node.fqn.end() - 1, node.source_name);
  node.path = node.original_file_path;

  node.span = given.table.span();
  const warehouse::NameAliases aliases = settings.profile.engine->name_aliases();
  node.database = text_or(given.source, aliases.database,
                          text_or(given.source, "database", settings.profile.target.get("database").str()));
  node.schema = text_or(given.source, aliases.schema, text_or(given.source, "schema", node.source_name));
  node.alias = text_or(given.table, "identifier", node.name);
  node.config = project::default_config(node.type);
  return node;
}

void describe(ParseState& state, const SourceTable& given, std::span<const Fields> columns, Node& node) {
  const Fields& source = given.source;
  state.configs.apply(node, {.patch = source_config(source, given.table), .entry = &given.table});
  node.meta = node.config.get("meta");
  add_missing(node.tags, node.config.get("tags").items());
  describe_node(state, node, given.table, columns);
  node.details = Value::dict(
      {{"source_description", read_description(state, node, source).text},
       {"loader", source.text("loader").value_or("")},
       {"quoting", quoting_of(source, given.table, state.settings.profile.engine->name_aliases())},
       {"external", given.table.dict("external")},
       {"source_meta", overlay(source["meta"], source["config"].get("meta"))},
       {"unrendered_database", given.entry->unrendered.get("database")},
       {"unrendered_schema", given.entry->unrendered.get("schema")}});
  for (const char* key : {"freshness", "loaded_at_field", "loaded_at_query"})
    set_detail(node, key, node.config.get(key));
  // In dbt the project's `quoting` reaches this field, though not what `source()` gives.
  warehouse::Relation relation = context::relation_of(node, state.settings);
  relation.quoting = context::updated_policy(
      context::updated_policy(relation.quoting, state.settings.quoting), node.details.get("quoting"));
  node.relation_name = relation.str();
}

}  // namespace

void read_source_table(ParseState& state, const SourceTable& given, std::vector<Node>& out) {
  out.push_back(identify(state.settings, given));
  Node& node = out.back();
  const std::vector<Fields> columns = given.table.entries("columns", "column");
  describe(state, given, columns, node);

  TestSubject subject{.file = *given.file,
                      .name = node.name,
                      .file_key_name = "sources." + node.source_name,
                      .source_name = node.source_name,
                      .quotes_columns = node.details.get("quoting").get("column").truthy()};
  for (const Fields* owner : {&given.source, &given.table}) {
    for (const std::string& tag : owner->texts("tags")) add_missing(subject.tags, tag);
  }
  read_table_tests(state, subject, given.table, out);
  read_column_tests(state, subject, columns, out);
}

}  // namespace lauter::parse
