#include "run/mark.h"

#include <fmt/format.h>

#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "context/adapter/table.h"

namespace lauter::run {
namespace {

constexpr std::string_view format_version = "1";

}  // namespace

bool Mark::exists() { return context::get_relation(scope_, view_).has_value(); }

std::string Mark::read() {
  const Value rows = scope_.call_macro("run_query", {"select * from " + view_.render()});
  const std::vector<Value>& row = context::expect_table(rows, "run_query").rows().at(0);
  return row.size() == 2 && row[0].str() == format_version ? row[1].str() : "";
}

void Mark::write(std::string_view text) {
  if (const auto found = context::get_relation(scope_, view_)) {
    scope_.spec().session->begin();
    scope_.call_macro("lauter_discard", {Value::list({context::relation_value(*found)})});
  }
  scope_.call_macro("lauter_create_side_relation",
                    {context::relation_value(view_), "view",
                     fmt::format("select {} as format_version, {} as mark", format_version,
                                 warehouse::string_literal(text))});
  scope_.spec().session->commit();
}

void Mark::remove() {
  if (const auto found = context::get_relation(scope_, view_)) discard(scope_, {&*found, 1});
}

Value query_value(context::Scope& scope, const std::string& sql) {
  const Value rows = scope.call_macro("run_query", {sql});
  return context::expect_table(rows, "run_query").rows().at(0).at(0);
}

}  // namespace lauter::run
