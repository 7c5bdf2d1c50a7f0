#include "parse/model_properties.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/datetime.h"
#include "base/object.h"
#include "parse/columns.h"
#include "parse/references.h"

namespace lauter::parse {
namespace {

using project::Node;

bool has_type(const Value& constraint, std::string_view type) {
  return constraint.get("type").string_or("") == type;
}

const Value* find_primary_key(const Value& constraints) {
  const auto items = constraints.items();
  const auto found =
      std::ranges::find_if(items, [](const Value& item) { return has_type(item, "primary_key"); });
  return found == items.end() ? nullptr : &*found;
}

std::vector<Value> all_constraints(const Node& model) {
  std::vector<Value> all;
  std::ranges::copy(model.details.get("constraints").items(), std::back_inserter(all));
  for (const project::ColumnInfo& column : model.columns)
    std::ranges::copy(column.constraints.items(), std::back_inserter(all));
  return all;
}

void check_primary_keys(const Node& model, const Fields& entry) {
  std::vector<std::string> keys;
  for (const project::ColumnInfo& column : model.columns) {
    if (find_primary_key(column.constraints) != nullptr) keys.push_back(column.name);
  }
  if (keys.size() + (find_primary_key(model.details.get("constraints")) != nullptr ? 1 : 0) <= 1) return;
  throw Error("invalid-constraint", fmt::format("the model '{}' has more than one primary key", model.name))
      .at(entry.span())
      .hint(fmt::format("keep one constraint, on the model: {{type: primary_key, columns: [{}]}}",
                        join(keys, ", ")));
}

void check_contract(ParseState& state, const Node& model, const Fields& entry) {
  if (!model.config.get("contract").get("enforced").truthy()) return;
  if (model.language != "sql") {
    throw Error("invalid-contract", "only a SQL model can have an enforced contract").at(entry.span());
  }
  if (model.columns.empty()) {
    throw Error("invalid-contract", fmt::format("the contract of '{}' has no columns", model.name))
        .at(entry.span())
        .hint("list each column with its `data_type` under `columns:`");
  }
  const auto warns = [](const Value& constraint) {
    return constraint.get("warn_unsupported").value_or(true).truthy();
  };
  if (is_one_of(model.materialized(), {"table", "incremental"}) ||
      std::ranges::none_of(all_constraints(model), warns))
    return;
  state.warn("UnsupportedConstraintMaterialization",
             Error("unenforced-constraint",
                   fmt::format("'{}' is materialized as {}, so its constraints have no effect", model.name,
                               model.materialized()))
                 .at(entry.span())
                 .hint("make it a table, or set `warn_unsupported: false` on each constraint"));
}

/// The latest version of a model may get a view under the model's plain name.
void note_version_pointer(ParseState& state, Node& model) {
  if (model.version.is_missing() || model.version.str() != model.latest_version.str()) return;
  const Value& pointer = model.config.get("latest_version_pointer");
  const Value& enabled = pointer.is_dict() ? pointer.get("enabled") : pointer;
  if (!enabled.value_or(state.invocation.options.flag("latest_version_pointer_enabled_by_default")).truthy())
    return;
  set_detail(model, "version_pointer",
             Value::dict({{"alias", pointer.get("alias").value_or(Value::none())},
                          {"is_asked_for", enabled.truthy() || state.release < Release::Dbt2}}));
}

/// A time without a zone is this machine's.
Value read_deprecation_date(const Fields& fields) {
  const std::optional<ParsedTime> time = parse_iso_time(fields["deprecation_date"].str());
  if (!time) {
    throw fields.invalid("deprecation_date", "`deprecation_date` is no date")
        .hint("write it as 2030-01-31 or 2030-01-31 12:00:00+00:00");
  }
  const int offset_seconds = time->offset_seconds.value_or(local_offset_seconds(time->moment()));
  return call(make_datetime(time->civil, offset_zone(offset_seconds)).as_object().attr("isoformat"));
}

std::vector<std::string> tested_columns(const project::GenericTest& test) {
  if (const Value& column = test.kwargs.get("column_name"); column.is_string()) return {column.str()};
  std::vector<std::string> columns;
  for (const Value& column : test.kwargs.get("combination_of_columns").items()) {
    if (column.is_string()) columns.push_back(column.str());
  }
  return columns;
}

std::vector<std::string> key_from_tests(std::span<const Node> tests) {
  std::set<std::string> unique;
  std::set<std::string> unique_but_disabled;
  std::set<std::string> not_null;
  for (const Node& test : tests) {
    const std::string& name = test.generic_test->name;
    if (!is_one_of(name, {"not_null", "unique", "unique_combination_of_columns"})) continue;
    std::set<std::string>& columns = name == "not_null"  ? not_null
                                     : test.is_enabled() ? unique
                                                         : unique_but_disabled;
    for (std::string& column : tested_columns(*test.generic_test)) columns.insert(std::move(column));
  }
  std::erase_if(not_null, [&](const std::string& column) {
    return !unique.contains(column) && !unique_but_disabled.contains(column);
  });
  const std::set<std::string>& best = !not_null.empty() ? not_null
                                      : !unique.empty() ? unique
                                                        : unique_but_disabled;
  return {best.begin(), best.end()};
}

std::vector<std::string> primary_key(const Node& model, std::span<const Node> tests) {
  if (const Value* constraint = find_primary_key(model.details.get("constraints"))) {
    std::vector<std::string> columns;
    for (const Value& column : constraint->get("columns").items()) columns.push_back(column.str());
    std::ranges::sort(columns);
    return columns;
  }
  for (const project::ColumnInfo& column : model.columns) {
    if (find_primary_key(column.constraints) != nullptr) return {column.name};
  }
  return key_from_tests(tests);
}

}  // namespace

void read_model_properties(ParseState& state, Node& model, const Fields& entry, const Fields& version) {
  const Value constraints = read_constraints(version["constraints"].truthy() ? version : entry);
  if (constraints.truthy()) set_detail(model, "constraints", constraints);
  if (version.has("deprecation_date")) set_detail(model, "deprecation_date", read_deprecation_date(version));
  if (version.has("time_spine")) set_detail(model, "time_spine", version.dict("time_spine"));
  for (const Value& constraint : all_constraints(model)) {
    const Value& target = constraint.get("to");
    if (has_type(constraint, "foreign_key") && target.truthy()) {
      read_reference(target.as_string(), entry.document().span_of(constraint, "to"), model);
    }
  }
  note_version_pointer(state, model);
  check_primary_keys(model, entry);
  check_contract(state, model, entry);
}

void infer_primary_key(Node& model, std::span<const Node> tests) {
  const std::vector<std::string> columns = primary_key(model, tests);
  if (!columns.empty()) set_detail(model, "primary_key", Value::list_of(columns));
}

}  // namespace lauter::parse
