// Expressions, and the lookup of a column's name.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "sql/tracer.h"
#include "sql/tree.h"
#include "warehouse/dialect.h"

namespace lauter::sql {
namespace {

/// Words that the parser takes for columns.
const warehouse::Words bare_words = {"current_catalog", "current_date",      "current_role", "current_schema",
                                     "current_time",    "current_timestamp", "current_user", "localtimestamp",
                                     "localtime",       "session_user",      "sysdate",      "user"};

/// Functions whose first argument may be a bare unit of time.
const warehouse::Words unit_takers = {"dateadd",  "datediff",     "datepart",
                                      "datename", "timestampadd", "timestampdiff"};

Field as_computed(Field field) {
  for (Origin& origin : field.origins) origin.is_copy = false;
  return field;
}

const Rowset* find_binding(const Frame& frame, std::string_view alias) {
  for (const auto& [name, rowset] : frame.bindings) {
    if (equals_ignoring_case(name, alias)) return &rowset;
  }
  return nullptr;
}

/// The rowsets that may hold a name, nearest first, and which of its parts names the column.
struct Reach {
  std::vector<const Rowset*> rowsets;
  std::size_t column_part = 0;
};

Reach reach_of(std::span<const Value> parts, const Frame& frame) {
  Reach reach;
  for (const Frame* level = &frame; level; level = level->outer) {
    for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
      const Rowset* table = find_binding(*level, parts[part].as_string());
      // Otherwise the first part is a struct, which only looks like a schema.
      if (table && (part == 0 || !level->joined.find(parts[0].as_string()))) return {{table}, part + 1};
    }
    reach.rowsets.push_back(&level->joined);
    reach.rowsets.push_back(&level->aliases);
  }
  return reach;
}

std::optional<Field> find_field(const Reach& reach, std::string_view name, const Frame& frame) {
  for (const Rowset* rowset : reach.rowsets) {
    if (const Field* field = rowset->find(name)) return *field;
  }
  if (reach.column_part == 0) {
    if (warehouse::is_one_of(name, bare_words)) return Field{std::string(name)};
    for (const Frame* level = &frame; level; level = level->outer) {
      const Rowset* whole_row = find_binding(*level, name);
      if (!whole_row || level->joined.is_open() != whole_row->is_open()) continue;
      if (whole_row->is_open() && whole_row->rest.front().table) break;
      Field field = all_of(*whole_row);
      field.name = name;
      return field;
    }
  }
  const auto open = std::ranges::find_if(reach.rowsets, &Rowset::is_open);
  return open == reach.rowsets.end() ? std::nullopt : std::optional((*open)->infer(name));
}

/// `(t).a` as the reference `t.a`, if `t` is a table; undefined for any other expression.
Value column_of_row(const Value& expression, const Frame& frame) {
  if (text_of(expression, "type") != "STRUCT_EXTRACT") return {};
  const auto operands = expression.get("children").items();
  const auto row = operands[0].get("column_names").items();
  const Value& member = operands[1].get("value").get("value");
  const bool is_table =
      row.size() == 1 && find_binding(frame, row[0].as_string()) && !frame.joined.find(row[0].as_string());
  return is_table && member.is_string() ? Value::dict({{"column_names", Value::list({row[0], member})}})
                                        : Value();
}

/// The reference to the column in `column.f()`, which is parsed as a function of a schema; undefined if there
/// is no such column.
Value receiver_of(const Value& call, const Frame& frame) {
  std::vector<Value> parts;
  for (const char* part : {"catalog", "schema"}) {
    if (call.get(part).truthy()) parts.push_back(call.get(part));
  }
  // The parser puts the functions behind its own syntax into "main".
  if (parts.empty() || text_of(call, "schema") == "main") return {};
  const Reach reach = reach_of(parts, frame);
  const bool is_column = std::ranges::any_of(reach.rowsets, [&](const Rowset* rowset) {
    return rowset->find(parts[reach.column_part].as_string()) != nullptr;
  });
  return is_column ? Value::dict({{"column_names", Value::list(std::move(parts))}}) : Value();
}

/// `x -> y` also reads JSON, so only the function around it tells.
bool takes_lambdas(std::string_view function) {
  return function.starts_with("list_") || function.starts_with("array_") ||
         warehouse::is_one_of(function, {"apply", "filter", "reduce", "transform"});
}

}  // namespace

Field all_of(const Rowset& rowset) {
  Field all;
  for (const Field& field : rowset.fields) all.absorb(field);
  for (const UnknownFields& rest : rowset.rest) {
    all.absorb(rest.table ? Field{.gap = "it reads a whole row whose columns are not known"} : rest.source);
  }
  return as_computed(std::move(all));
}

Field Tracer::trace_all(const Value& tree, const Frame& frame) {
  Field all;
  walk(tree, [&](const Value& node) {
    if (!node.get("class").is_string()) return true;
    all.absorb(trace_expression(node, frame));
    return false;
  });
  return as_computed(std::move(all));
}

Field Tracer::trace_expression(const Value& expression, const Frame& frame) {
  const std::string_view kind = text_of(expression, "class");
  if (kind == "COLUMN_REF") return trace_column(expression, frame);
  if (kind == "CONSTANT") return {};
  if (kind == "FUNCTION") return trace_function(expression, frame);
  if (kind == "POSITIONAL_REFERENCE") {
    const auto position = static_cast<std::size_t>(expression.get("index").as_int() - 1);
    const bool is_known = !frame.joined.is_open() && position < frame.joined.fields.size();
    return is_known ? frame.joined.fields[position] : Field{.gap = "it names a column by its position"};
  }
  if (kind == "STAR") {
    Rowset columns;
    expand_star(expression, frame, columns);
    Field all = all_of(columns);
    note_read(all);
    return all;
  }
  if (const Value column = column_of_row(expression, frame); column.is_dict())
    return trace_column(column, frame);
  if (kind == "CAST") return as_computed(trace_expression(expression.get("child"), frame));
  Field field{.name = std::string(text_of(expression, "function_name"))};
  if (kind == "SUBQUERY") {
    const Rowset result = trace_node(expression.get("subquery").get("node"), &frame);
    if (text_of(expression, "subquery_type") == "EXISTS") {
      for (const std::size_t table : result.tables) field.origins.push_back({table});
    } else {
      field.absorb(all_of(result));
    }
    field.absorb(trace_all(expression.get("child"), frame));
    return field;
  }
  for (const DictEntry& part : expression.entries()) field.absorb(trace_all(part.value, frame));
  if (kind == "WINDOW" && field.origins.empty()) {
    for (const std::size_t table : frame.joined.tables) field.origins.push_back({table});
  }
  return field;
}

Field Tracer::trace_function(const Value& call, const Frame& frame) {
  Field field{.name = std::string(text_of(call, "function_name"))};
  std::span<const Value> arguments = call.get("children").items();
  if (warehouse::is_one_of(field.name, unit_takers) && !arguments.empty()) arguments = arguments.subspan(1);
  const Value receiver = receiver_of(call, frame);
  if (receiver.is_dict()) field.absorb(as_computed(trace_column(receiver, frame)));
  for (const Value& argument : arguments) {
    const bool is_first = &argument == arguments.data() && !receiver.is_dict();
    if (text_of(argument, "class") != "LAMBDA" || !takes_lambdas(field.name) || is_first) {
      field.absorb(trace_all(argument, frame));
      continue;
    }
    Frame body{.outer = &frame};
    walk(argument.get("lhs"), [&](const Value& node) {
      for (const Value& name : node.get("column_names").items()) body.joined.fields.push_back({name.str()});
      return true;
    });
    field.absorb(trace_all(argument.get("expr"), body));
  }
  if (field.name == "count_star" || (field.name == "count" && field.origins.empty())) {
    field.name = "count";
    for (const std::size_t table : frame.joined.tables) field.origins.push_back({table});
  }
  field.absorb(trace_all(call.get("filter"), frame));
  field.absorb(trace_all(call.get("order_bys"), frame));
  return field;
}

Field Tracer::trace_column(const Value& reference, const Frame& frame) {
  const std::span<const Value> parts = reference.get("column_names").items();
  const Reach reach = reach_of(parts, frame);
  const std::string_view name = parts[reach.column_part].as_string();
  if (std::optional<Field> field = find_field(reach, name, frame)) {
    note_read(*field);
    const bool is_member = reach.column_part + 1 < parts.size();
    if (is_member) field->name = parts.back().str();
    return is_member ? as_computed(std::move(*field)) : std::move(*field);
  }
  std::vector<std::string_view> candidates;
  for (const Rowset* rowset : reach.rowsets) {
    for (const Field& field : rowset->fields) candidates.push_back(field.name);
  }
  std::vector<std::string> written;
  for (const Value& part : parts) written.push_back(part.str());
  UnknownColumn unknown{join(written, "."), offset_of(reference), did_you_mean(name, candidates)};
  Field field{.name = written.back(), .gap = fmt::format("no table has a column '{}'", unknown.name)};
  const bool is_new = std::ranges::none_of(lineage_.unknown_columns, [&](const UnknownColumn& known) {
    return known.offset == unknown.offset && known.name == unknown.name;
  });
  if (is_new) lineage_.unknown_columns.push_back(std::move(unknown));
  return field;
}

}  // namespace lauter::sql
