#include "run/compare/matching.h"

#include <algorithm>

#include "run/compare/table_pair.h"
#include "warehouse/bulk.h"

namespace lauter::run {
namespace {

enum class Sort : std::uint8_t { Number, Moment, Text };

Sort sort_of(const warehouse::DataType& type) {
  if (type.is_number() || type.kind == warehouse::DataType::Kind::Boolean) return Sort::Number;
  return type.is_moment() ? Sort::Moment : Sort::Text;
}

struct TableColumns {
  std::vector<warehouse::ResultColumn> native;
  std::vector<warehouse::TypedColumn> shared;

  MatchedSide side(std::size_t position) const {
    const std::string_view type = native[position].type;
    return {shared[position],
            warehouse::is_one_of(type.substr(0, type.find('(')), {"character", "char", "nchar", "bpchar"}) &&
                !type.ends_with(']')};
  }
};

TableColumns read_columns(const ComparedTable& table) {
  const std::unique_ptr<warehouse::BulkPath> bulk = table.session->connection().bulk();
  const std::string select = "select * from " + table.relation + " where 1 = 0";
  return {bulk->native_columns(select), bulk->describe(select)};
}

bool is_listed(std::span<const std::string> names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](const std::string& listed) { return equals_ignoring_case(listed, name); });
}

}  // namespace

std::optional<std::size_t> find_name(std::span<const std::string_view> names, std::string_view name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    found = std::ranges::find_if(names,
                                 [&](std::string_view other) { return equals_ignoring_case(other, name); });
  }
  return found == names.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - names.begin()));
}

std::vector<MatchedColumn> match_columns(const std::array<ComparedTable, 2>& tables,
                                         const ComparisonRules& rules, std::vector<ColumnChange>& changes) {
  const TableColumns before = read_columns(tables[Before]);
  const TableColumns after = read_columns(tables[After]);
  const bool is_one_engine = &tables[Before].session->shared().credentials.engine() ==
                             &tables[After].session->shared().credentials.engine();
  const bool wants_all = rules.by.empty() && rules.sums.empty();
  // A name is struck out once it is matched. Those that are spelt alike are matched first.
  std::vector<std::string_view> unmatched;
  for (const auto& column : before.native) unmatched.push_back(column.name);
  std::vector<std::optional<std::size_t>> partners(after.native.size());
  for (const bool exactly : {true, false}) {
    for (std::size_t position = 0; position < partners.size(); ++position) {
      const std::string& name = after.native[position].name;
      const std::optional<std::size_t> old = partners[position] ? std::nullopt : find_name(unmatched, name);
      if (!old || (exactly && unmatched[*old] != name)) continue;
      partners[position] = old;
      unmatched[*old] = {};
    }
  }

  std::vector<MatchedColumn> matched;
  for (std::size_t position = 0; position < after.native.size(); ++position) {
    const auto& [name, type] = after.native[position];
    const std::optional<std::size_t> old = partners[position];
    if (is_listed(rules.ignored, name)) continue;
    if (!old) {
      changes.push_back({name, "", type});
      continue;
    }
    const MatchedColumn column = {before.side(*old), after.side(position)};
    const bool is_retyped = is_one_engine ? before.native[*old].type != type
                                          : sort_of(column[Before].type) != sort_of(column[After].type);
    if (is_retyped) changes.push_back({name, before.native[*old].type, type});
    if (wants_all || is_listed(rules.by, name) || is_listed(rules.sums, name)) matched.push_back(column);
  }
  for (std::size_t position = 0; position < unmatched.size(); ++position) {
    const auto& [name, type] = before.native[position];
    if (!unmatched[position].empty() && !is_listed(rules.ignored, name)) changes.push_back({name, type, ""});
  }
  return matched;
}

}  // namespace lauter::run
