#include "warehouse/duckdb/adapter_methods.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "warehouse/duckdb/profile.h"
#include "warehouse/index_config.h"

namespace lauter::warehouse::duckdb {
namespace {

const Profile& profile_of(const MethodCall& call) { return static_cast<const Profile&>(call.credentials); }

/// A field of a dict, or an attribute of an object.
Value member(const Value& owner, std::string_view name) {
  if (!owner.is_object()) return owner.get(name);
  const Value attribute = owner.as_object().attr(name);
  return attribute.is_undefined() ? owner.as_object().item(name) : attribute;
}

Value parse_index(const MethodCall& call) {
  return index_config(call.args, "DuckDBIndexConfig", IndexTypes::One);
}

Value is_ducklake(const MethodCall& call) {
  const auto [relation] = call.args.bind("is_ducklake", {"relation"});
  return std::ranges::contains(profile_of(call).lakes, member(relation, "database").str());
}

Value get_seed_file_path(const MethodCall& call) {
  const auto [model] = call.args.bind("get_seed_file_path", {"model"});
  return join_path(member(model, "root_path").str(), member(model, "original_file_path").str());
}

Value location_exists(const MethodCall& call) {
  const auto [location] = call.args.bind("location_exists", {"location"});
  try {
    call.query(fmt::format("select 1 from {} where false", string_literal(location.str())));
    return true;
  } catch (const SqlError&) {
    return false;
  }
}

Value store_relation(const MethodCall& call) {
  const std::string plugin = call.args.get(0, "plugin_name").str();
  throw Error("unsupported", fmt::format("the plugin '{}' is Python code, which lauter does not run", plugin))
      .hint("remove `plugin` and `glue_register` from the model's config");
}

std::string default_format(const std::string& location, Dict& options) {
  const std::string_view name = file_name(location);
  const std::size_t dot = name.rfind('.');
  if (dot != std::string_view::npos && dot > 0) return to_lower(name.substr(dot + 1));
  return options.contains("delimiter") ? "csv" : "parquet";
}

/// Also writes the defaults into the dict, where the caller reads them.
Value external_write_options(const MethodCall& call) {
  const auto [location, given] =
      call.args.bind("external_write_options", {"write_location", "rendered_options"});
  Dict& options = given.as_dict();
  if (!options.contains("format")) options.set("format", default_format(location.str(), options));
  if (given.get("format") == Value("csv") && !options.contains("header")) options.set("header", 1);
  if (const std::string keys = given.get("partition_by").str();
      keys.contains(',') && !keys.starts_with('(')) {
    options.set("partition_by", "(" + keys + ")");
  }

  std::vector<std::string> clauses;
  for (const auto& [key, value] : options) {
    const std::string text = value.str();
    const bool is_text = is_one_of(key.str(), {"delimiter", "quote", "escape", "null"});
    const bool is_quoted = text.size() > 1 && text.starts_with('\'');
    clauses.push_back(key.str() + " " + (is_text && !is_quoted ? string_literal(text) : text));
  }
  return join(clauses, ", ");
}

Value external_read_location(const MethodCall& call) {
  const auto [location, options] =
      call.args.bind("external_read_location", {"write_location", "rendered_options"});
  const Value& keys = options.get("partition_by");
  if (!keys.truthy() && !options.get("per_thread_output").truthy()) return location;
  std::string pattern = location.str() + "/*";
  for (auto depth = keys.truthy() ? std::ranges::count(keys.str(), ',') + 1 : 0; depth > 0; --depth)
    pattern += "/*";
  return pattern + "." + options.get("format").value_or("parquet").str();
}

Value get_temp_relation_path(const MethodCall& call) {
  static const std::string run_tag = random_uuid().substr(24);
  const auto [model, batch] = call.args.bind("get_temp_relation_path", {"model", "batch_id"}, 1);
  std::string identifier = fmt::format("{}__{}", member(model, "identifier").str(), run_tag);
  if (batch.truthy()) identifier += "__" + batch.str();
  return Value::dict(
      {{"database", member(model, "database")}, {"schema", "dbt_temp"}, {"identifier", identifier}});
}

}  // namespace

std::span<const AdapterMethod> adapter_methods() {
  static constexpr AdapterMethod methods[] = {
      {"disable_transactions",
       [](const MethodCall& call) { return Value(profile_of(call).disable_transactions); }},
      {"external_read_location", external_read_location},
      {"external_root", [](const MethodCall& call) { return Value(profile_of(call).external_root); }},
      {"external_write_options", external_write_options},
      {"get_binding_char", [](const MethodCall&) { return Value("?"); }},
      {"get_seed_file_path", get_seed_file_path},
      {"get_temp_relation_path", get_temp_relation_path},
      {"is_ducklake", is_ducklake},
      {"is_motherduck", [](const MethodCall&) { return Value(false); }},
      {"location_exists", location_exists},
      {"parse_index", parse_index},
      {"store_relation", store_relation},
  };
  return methods;
}

}  // namespace lauter::warehouse::duckdb
