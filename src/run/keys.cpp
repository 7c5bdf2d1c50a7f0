#include "run/keys.h"

#include "base/text.h"
#include "sql/splice.h"

namespace lauter::run {
namespace {

void add_constrained_keys(const project::Node& node, std::string_view type, std::string_view origin,
                          std::vector<Key>& keys) {
  const auto has_type = [&](const Value& constraint) { return constraint.get("type").string_or("") == type; };
  for (const Value& constraint : node.details.get("constraints").items()) {
    if (has_type(constraint))
      keys.push_back({listed_columns(constraint.get("columns")), std::string(origin)});
  }
  for (const project::ColumnInfo& column : node.columns) {
    for (const Value& constraint : column.constraints.items()) {
      if (has_type(constraint)) keys.push_back({{column.name}, std::string(origin)});
    }
  }
}

}  // namespace

std::vector<std::string> listed_columns(const Value& setting) {
  std::vector<std::string> columns;
  for (const Value& item : setting.items()) columns.append_range(listed_columns(item));
  const std::string_view text = setting.string_or("");
  std::size_t begin = 0;
  const auto add_until = [&](std::size_t end) {
    const std::string_view part = trim(text.substr(begin, end - begin));
    if (!part.empty()) columns.push_back(sql::unquoted(part));
    begin = end + 1;
  };
  // A comma may also stand in a quoted name, or among the arguments of a call.
  int depth = 0;
  for (const std::string_view token : sql::tokens_of(text)) {
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (token == "," && depth == 0) add_until(static_cast<std::size_t>(token.data() - text.data()));
  }
  add_until(text.size());
  return columns;
}

std::vector<Key> enforced_keys(const graph::Graph& graph, const project::Node& node) {
  std::vector<Key> keys;
  add_constrained_keys(node, "primary_key", "primary key", keys);
  for (const project::NodeId child : graph.children(node.id)) {
    const std::optional<project::GenericTest>& test = graph.manifest()[child].generic_test;
    if (!test) continue;
    const bool is_compound =
        test->name == "unique_combination_of_columns" || test->name == "expect_compound_columns_to_be_unique";
    if (!is_compound && test->name != "unique" && test->name != "expect_column_values_to_be_unique") continue;
    const Value& columns =
        is_compound ? test->kwargs.get("combination_of_columns") : test->kwargs.get("column_name");
    keys.push_back({listed_columns(columns.value_or(test->kwargs.get("column_list"))), "unique test"});
  }
  add_constrained_keys(node, "unique", "unique constraint", keys);
  return keys;
}

std::vector<Key> candidate_keys(const graph::Graph& graph, const project::Node& node) {
  std::vector<Key> keys;
  if (Key own{listed_columns(node.config.get("unique_key")), "unique_key"}; !own.columns.empty()) {
    // A snapshot has a row for each version of a record.
    if (node.type == project::ResourceType::Snapshot) {
      const Value& name = node.config.get("snapshot_meta_column_names").get("dbt_valid_from");
      own.columns.emplace_back(name.string_or("dbt_valid_from"));
    }
    keys.push_back(std::move(own));
  }
  keys.append_range(enforced_keys(graph, node));
  return keys;
}

}  // namespace lauter::run
