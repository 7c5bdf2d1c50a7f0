#include "run/audit/stand_in.h"

#include <fmt/format.h>

#include "base/datetime.h"
#include "base/text.h"
#include "context/adapter/relation_value.h"
#include "run/materialize.h"
#include "warehouse/renaming.h"

namespace lauter::run {

StandIn::StandIn(Task& task) : task_(task), node_(task.node) {
  node_.config = node_.config.as_dict().copy();
  node_.config.as_dict().set("pre-hook", Value::list());
  if (const auto& own = task.run.slot(task.node).compiled) compiled_ = *own;
  if (node_.language == "sql")
    compiled_.code = task.run.warehouse().substitutes.with_original_labels(compiled_.code);
}

StandIn& StandIn::into(const warehouse::Relation& side) {
  node_.alias = side.identifier.value_or("");
  node_.relation_name = side.render();
  Dict& config = node_.config.as_dict();
  config.set("post-hook", Value::list());
  config.set("grants", Value::dict());
  config.set("persist_docs", Value::dict());
  config.erase("indexes");
  // A predicate may call the table by its name.
  for (const std::string_view key : {"predicates", "incremental_predicates"}) {
    const Value given = node_.config.get(key);
    const auto renamed = [&](const Value& predicate) {
      if (!predicate.is_string()) return predicate;
      return Value(warehouse::rename_qualifier(predicate.as_string(), task_.node.alias, side));
    };
    if (!given.truthy()) continue;
    std::vector<Value> predicates;
    for (const Value& predicate : given.items()) predicates.push_back(renamed(predicate));
    config.set(key, given.is_sequence() ? Value::list(std::move(predicates)) : renamed(given));
  }
  return *this;
}

StandIn& StandIn::without_contract() {
  node_.config.as_dict().set("contract", Value::dict({{"enforced", false}}));
  return *this;
}

StandIn& StandIn::without_header() {
  node_.config.as_dict().erase("sql_header");
  return *this;
}

StandIn& StandIn::reading(const warehouse::Relation& staged) {
  node_.language = "sql";
  compiled_ = {};
  compiled_.code = "select * from " + staged.render();
  return *this;
}

StandIn& StandIn::reading_own_rows_from(const warehouse::Relation& copy) {
  if (node_.language != "sql") return *this;
  const warehouse::Relation own = context::relation_of(task_.node, task_.run.invocation().settings);
  compiled_.code = warehouse::rename_relation_in(compiled_.code, own, copy);
  return *this;
}

StandIn& StandIn::spanning(std::optional<project::Batch> span) {
  span_ = span;
  if (!span) return *this;
  node_.config.as_dict().set("__dbt_internal_microbatch_event_time_start", make_utc_datetime(span->start));
  node_.config.as_dict().set("__dbt_internal_microbatch_event_time_end", make_utc_datetime(span->end));
  return *this;
}

void StandIn::materialize(std::string_view name) {
  std::unique_ptr<CompiledNode>& kept = task_.run.slot(task_.node).compiled;
  if (!kept) kept = std::make_unique<CompiledNode>();
  context::ScopeSpec spec = task_.scope_spec(kept.get());
  spec.node = &node_;
  spec.compiled = node_.type == project::ResourceType::Seed ? nullptr : &compiled_;
  context::Scope scope(task_.run.invocation(), std::move(spec));
  scope.set("lauter_audited",
            context::relation_value(context::relation_of(task_.node, task_.run.invocation().settings)));
  scope.set("lauter_is_publishing", node_.alias == task_.node.alias);
  if (span_) scope.model().as_dict().set("batch", batch_value(*span_));
  materialize_in(scope, task_, name.empty() ? node_.materialized() : name);
  task_.session.commit();
}

Value batch_value(project::Batch span) {
  return Value::dict({{"id", "all"},
                      {"event_time_start", make_utc_datetime(span.start)},
                      {"event_time_end", make_utc_datetime(span.end)}});
}

}  // namespace lauter::run
