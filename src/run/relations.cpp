#include "run/relations.h"

#include <algorithm>

#include "base/datetime.h"
#include "context/adapter/operations.h"
#include "run/audit/audit.h"

namespace lauter::run {
namespace {

using project::ResourceType;

bool reads_by_time(const Node* reader) {
  return reader && (reader->type == ResourceType::Model || reader->type == ResourceType::Snapshot);
}

}  // namespace

std::string event_time_field(const Node& target, const warehouse::Dialect& dialect) {
  std::string_view name = target.config.get("event_time").string_or("");
  if (name.empty()) return {};
  bool quoted = target.details.get("quoting").get("column").truthy();
  auto column = std::ranges::find(target.columns, name, &project::ColumnInfo::name);
  if (column != target.columns.end()) quoted = column->quote.value_or(quoted);
  return quoted ? dialect.quote(name) : std::string(name);
}

warehouse::Relation RunRelations::resolve(const Node& target, const Node* reader) const {
  // A function is published at once, so it must not name a candidate.
  const bool sees_candidates = run_.audit() && reader && reader->type != ResourceType::Function;
  const std::optional<warehouse::Relation> candidate =
      sees_candidates ? run_.audit()->standing(target) : std::nullopt;
  warehouse::Relation relation = candidate ? *candidate : locate(target);
  if (target.type == ResourceType::Function) return relation;
  if (run_.options().flag("empty")) relation.limit = 0;
  if (auto span = window(); span && reads_by_time(reader)) cut_to_span(relation, target, *span);
  return relation;
}

warehouse::Relation RunRelations::locate(const Node& target) const {
  const project::Settings& settings = run_.invocation().settings;
  if (target.is_ephemeral())
    return warehouse::Relation::ephemeral(settings.profile.engine->dialect(), target.alias);
  warehouse::Relation own = context::relation_of(target, settings);
  Value deferred = run_.deferred(target);
  if (deferred.is_missing() || !run_.options().flag("defer")) return own;
  bool state_is_favoured = run_.options().flag("favor_state") && !run_.is_selected(target);
  if (!state_is_favoured && context::get_relation(context::Scope::current(), own)) return own;
  return deferred_relation(run_, target, deferred);
}

std::optional<project::Batch> RunRelations::window() const {
  const std::optional<project::Batch>& sample = run_.sample();
  if (!batch_ || !sample) return batch_ ? batch_ : sample;
  return project::Batch{std::max(batch_->start, sample->start), std::min(batch_->end, sample->end)};
}

void cut_to_span(warehouse::Relation& relation, const Node& target, project::Batch span) {
  std::string field = event_time_field(target, *relation.dialect);
  if (field.empty()) return;
  relation.event_time_filter = {std::move(field), make_utc_datetime(span.start).str(),
                                make_utc_datetime(span.end).str()};
}

warehouse::Relation deferred_relation(const Run& run, const Node& node, const Value& deferred) {
  warehouse::Relation relation = context::relation_of(node, run.invocation().settings);
  auto part = [&](std::string_view key) -> warehouse::Relation::Part {
    const Value& name = deferred.get(key);
    return name.is_string() ? std::optional(name.str()) : std::nullopt;
  };
  relation.database = part("database");
  relation.schema = part("schema");
  relation.identifier = part("alias");
  return relation;
}

}  // namespace lauter::run
