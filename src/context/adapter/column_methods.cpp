#include <fmt/format.h>

#include <algorithm>

#include "context/adapter/column_value.h"
#include "context/adapter/methods.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_fields.h"
#include "context/adapter/relation_value.h"
#include "context/adapter/seed_table.h"
#include "context/adapter/table.h"
#include "warehouse/narrowing.h"

namespace lauter::context {
namespace {

using warehouse::Column;

Value columns_in_relation(Scope& scope, const Args& args) {
  const auto [relation] = args.bind("get_columns_in_relation", {"relation"});
  return scope.call_macro("get_columns_in_relation", {}, {{"relation", relation}});
}

Value get_columns_in_table(Scope& scope, const Args& args) {
  const auto [schema, identifier] = args.bind("get_columns_in_table", {"schema", "identifier"});
  const auto relation =
      warehouse::Relation::named(dialect_of(scope), session_of(scope).shared().credentials.database(),
                                 to_part(schema), to_part(identifier), quoting_of(scope));
  return columns_value(get_columns_in_relation(scope, relation));
}

Value describe_relation(Scope& scope, const Args& args) {
  const auto [relation] = args.bind("describe_relation", {"relation"});
  return columns_value(session_of(scope).columns_of(expect_relation(relation, "describe_relation")));
}

Value get_column_schema_from_query(Scope& scope, const Args& args) {
  const auto [sql] = args.bind("get_column_schema_from_query", {"sql"});
  std::vector<Column> columns;
  for (const auto& [name, type] : session_of(scope).describe(sql.as_string())) {
    std::ranges::move(Column{&dialect_of(scope), name, type}.flatten(), std::back_inserter(columns));
  }
  return columns_value(std::move(columns));
}

Value get_missing_columns(Scope& scope, const Args& args) {
  const auto [from, to] = args.bind("get_missing_columns", {"from_relation", "to_relation"});
  std::vector<Column> missing = get_columns_in_relation(scope, expect_relation(from, "get_missing_columns"));
  const std::vector<Column> present =
      get_columns_in_relation(scope, expect_relation(to, "get_missing_columns"));
  const bool ignores_case = dialect_of(scope).name_case == warehouse::NameCase::Ignored;
  std::erase_if(missing, [&](const Column& column) {
    return std::ranges::any_of(present, [&](const Column& other) {
      return ignores_case ? equals_ignoring_case(column.name, other.name) : column.name == other.name;
    });
  });
  return columns_value(std::move(missing));
}

Value expand_target_column_types(Scope& scope, const Args& args) {
  constexpr std::string_view function = "expand_target_column_types";
  const auto [from, to] = args.bind(function, {"from_relation", "to_relation"});
  const warehouse::Relation& source = expect_relation(from, function);
  const warehouse::Relation& target = expect_relation(to, function);
  if (!dialect_of(scope).limits_string_sizes) return Value::none();

  const std::vector<Column> wanted = get_columns_in_relation(scope, source);
  for (const Column& column : get_columns_in_relation(scope, target)) {
    const auto goal = std::ranges::find(wanted, column.name, &Column::name);
    if (goal == wanted.end() || !column.can_expand_to(*goal)) continue;
    Column widened = column;
    widened.char_size = goal->string_size();
    const std::string type = dialect_of(scope).keeps_string_types
                                 ? widened.data_type()
                                 : warehouse::string_type(dialect_of(scope), goal->string_size());
    scope.call_macro("alter_column_type", {},
                     {{"relation", to}, {"column_name", column.name}, {"new_column_type", type}});
  }
  return Value::none();
}

Value narrowing(Scope& /*scope*/, const Args& args) {
  const auto [given, held] = args.bind("lauter_narrowing", {"given", "held"});
  const std::optional<warehouse::Narrowing> found = warehouse::narrowing(given.as_string(), held.as_string());
  if (!found) return Value::none();
  return Value::dict({{"compared_as", found->compared_as},
                      {"lowest", found->lowest},
                      {"highest", found->highest},
                      {"drops_zeros", found->drops_zeros},
                      {"wider", found->wider}});
}

Value type_for_literal(Scope& /*scope*/, const Args& args) {
  const auto [value, type] = args.bind("lauter_type_for_literal", {"value", "type"});
  return warehouse::type_for_literal(value.str(), type.as_string());
}

Value convert_type(Scope& scope, const Args& args) {
  const auto [given, index] = args.bind("convert_type", {"agate_table", "col_idx"});
  const Table& table = expect_table(given, "convert_type");
  const std::size_t column = table.column_at(index);
  const warehouse::SeedTypes& types = dialect_of(scope).seed_types;
  switch (table.types()[column]) {
    case CellType::Text:
      return types.text;
    case CellType::Boolean:
      return types.boolean;
    case CellType::Date:
      return types.date;
    case CellType::DateTime:
      return types.timestamp;
    default:
      if (const auto places = exact_seed_places(given, column))
        return fmt::format("decimal(38, {})", *places);
      const std::string_view by_width[] = {types.integer, types.big_integer, types.huge_integer,
                                           types.fraction};
      return by_width[static_cast<std::size_t>(table.number_width(column))];
  }
}

Value quote(Scope& scope, const Args& args) {
  const auto [identifier] = args.bind("quote", {"identifier"});
  return dialect_of(scope).quote(identifier.str());
}

Value quote_as_configured(Scope& scope, const Args& args) {
  const auto [identifier, key] = args.bind("quote_as_configured", {"identifier", "quote_key"});
  const bool is_quoted = policy_value(quoting_of(scope)).get(key.str()).truthy();
  return is_quoted ? Value(dialect_of(scope).quote(identifier.str())) : identifier;
}

Value quote_seed_column(Scope& scope, const Args& args) {
  const auto [column, setting] = args.bind("quote_seed_column", {"column", "quote_config"});
  if (!setting.is_missing() && !setting.is_bool()) {
    throw Error("invalid-config",
                fmt::format("`quote_columns` must be true or false, not {}", setting.repr()));
  }
  const bool is_quoted = setting.value_or(dialect_of(scope).quotes_seed_columns).as_bool();
  return is_quoted ? Value(dialect_of(scope).quote(column.str())) : column;
}

}  // namespace

std::span<const AdapterMethod> column_methods() {
  static constexpr AdapterMethod methods[] = {
      {"convert_type", convert_type},
      {"describe_relation", describe_relation, WhileParsing::GivesList},
      {"expand_target_column_types", expand_target_column_types, WhileParsing::GivesNone},
      {"get_column_schema_from_query", get_column_schema_from_query, WhileParsing::GivesList},
      {"get_columns_in_relation", columns_in_relation, WhileParsing::GivesList},
      {"get_columns_in_table", get_columns_in_table, WhileParsing::GivesList},
      {"get_missing_columns", get_missing_columns, WhileParsing::GivesList},
      {"get_pseudocolumns_for_relation", [](Scope&, const Args&) { return Value::list(); }},
      {"lauter_narrowing", narrowing},
      {"lauter_type_for_literal", type_for_literal},
      {"quote", quote},
      {"quote_as_configured", quote_as_configured},
      {"quote_seed_column", quote_seed_column},
  };
  return methods;
}

}  // namespace lauter::context
