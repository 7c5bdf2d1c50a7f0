#include "sql/patterns.h"

#include "base/text.h"
#include "sql/tree.h"
#include "warehouse/dialect.h"

namespace lauter::sql {
namespace {

bool holds(const Value& tree, const std::function<bool(const Value&)>& matches) {
  bool found = false;
  walk(tree, [&](const Value& node) { return !(found = found || matches(node)); });
  return found;
}

/// Like holds(), but for what makes a value: the filters of its subqueries do not count.
bool is_made_with(const Value& tree, const std::function<bool(const Value&)>& matches) {
  bool found = false;
  walk(tree, [&](const Value& node) {
    if (!node.get("where_clause").is_dict()) return !(found = found || matches(node));
    for (const char* part : {"select_list", "from_table", "cte_map"})
      found = found || is_made_with(node.get(part), matches);
    return false;
  });
  return found;
}

bool subtracts(const Value& node) {
  if (warehouse::is_one_of(text_of(node, "function_name"), {"-", "date_sub", "timestamp_sub", "subtract"}))
    return true;
  if (text_of(node, "class") != "CONSTANT") return false;
  const Value& constant = node.get("value").get("value");
  const std::string_view text = trim(constant.string_or(""));
  return (constant.is_number() && constant.as_float() < 0) || text.starts_with('-') || text.ends_with(" ago");
}

bool adds(const Value& node) {
  return warehouse::is_one_of(text_of(node, "function_name"),
                              {"+", "dateadd", "date_add", "timestampadd", "add"});
}

/// With `max`, or with `order by … desc limit 1`.
bool takes_latest(const Value& node) {
  const auto modifiers = node.get("modifiers").items();
  const auto orders = modifiers.size() == 2 ? modifiers[0].get("orders").items() : std::span<const Value>();
  return text_of(node, "function_name") == "max" ||
         (!orders.empty() && text_of(orders[0], "type") == "DESCENDING" &&
          modifiers[1].get("limit").get("value").get("value") == Value(1));
}

/// The two sides of `filtered > bound`, however that is written; nulls for any other node.
std::pair<const Value*, const Value*> sides_of_filter(const Value& node) {
  const std::string_view type = text_of(node, "type");
  if (type.starts_with("COMPARE_GREATERTHAN")) return {&node.get("left"), &node.get("right")};
  if (type.starts_with("COMPARE_LESSTHAN")) return {&node.get("right"), &node.get("left")};
  if (type == "COMPARE_BETWEEN") return {&node.get("input"), &node.get("lower")};
  return {};
}

bool reads_table(const Value& tree, std::string_view table) {
  return holds(tree,
               [&](const Value& node) { return equals_ignoring_case(text_of(node, "table_name"), table); });
}

std::string_view column_in(const Value& tree) {
  std::string_view name;
  holds(tree, [&](const Value& node) {
    if (node.get("column_names").truthy()) name = node.get("column_names").items().back().as_string();
    return !name.empty();
  });
  return name;
}

}  // namespace

std::vector<Sighting> find_windows(const Value& query) {
  std::vector<Sighting> windows;
  walk(query, [&](const Value& node) {
    if (text_of(node, "class") == "WINDOW") {
      windows.push_back({std::string(text_of(node, "function_name")), offset_of(node)});
    }
    return true;
  });
  return windows;
}

std::vector<Sighting> find_filters_without_lookback(const Value& query, std::string_view table) {
  const auto is_bare_latest = [&](const Value& tree) {
    return reads_table(tree, table) && holds(tree, takes_latest) && !is_made_with(tree, subtracts);
  };
  // The latest value may stand in a CTE, which the filter reads by the name of the CTE or of its column.
  StringSet marks;
  std::vector<Sighting> filters;
  walk(query, [&](const Value& node) {
    for (const Value& cte : node.get("cte_map").get("map").items()) {
      const Value& select = cte.get("value").get("query").get("node");
      if (!equals_ignoring_case(text_of(select.get("from_table"), "table_name"), table)) continue;
      if (!is_bare_latest(select)) continue;
      marks.insert(to_lower(text_of(cte, "key")));
      for (const Value& item : select.get("select_list").items()) {
        if (item.get("alias").truthy()) marks.insert(to_lower(text_of(item, "alias")));
      }
    }
    const auto sides = sides_of_filter(node);
    if (!sides.first) return true;
    const Value& filtered = *sides.first;
    const Value& bound = *sides.second;
    const bool reads_mark =
        marks.contains(to_lower(column_in(bound))) || holds(bound, [&](const Value& part) {
          return marks.contains(to_lower(text_of(part, "table_name")));
        });
    if ((reads_mark || is_bare_latest(bound)) && !is_made_with(bound, subtracts) && !holds(filtered, adds)) {
      filters.push_back({std::string(column_in(filtered)), offset_of(filtered)});
    }
    return true;
  });
  return filters;
}

}  // namespace lauter::sql
