#include "run/batch_progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "run/sample_window.h"

namespace lauter::run {
namespace {

/// A run builds up to this many empty batches again rather than leave a mark in the user's schema.
constexpr std::int64_t tolerated_empty_batches = 7;

}  // namespace

BatchProgress::BatchProgress(Task& task, const BatchRules& rules)
    : task_(task),
      model_(task.run.invocation().manifest[task.node.id]),
      rules_{.size = rules.size, .lookback = rules.lookback, .end = rules.end},
      begin_(truncate_time(read_moment(model_.config.get("begin")).value_or(rules.end), rules.size)),
      lookback_start_(plan_batches(rules_).front().start),
      scope_(task.run.invocation(), task.scope_spec()),
      mark_(scope_, task.run, model_, Side::Begun) {}

Micros BatchProgress::start_of_increment() {
  const Micros open = first_open_batch();
  return open < lookback_start_ ? spare_expired_rows(open) : lookback_start_;
}

void BatchProgress::note_restart() {
  if (mark_.exists()) mark_batch(begin_);
}

void BatchProgress::note_jump(Micros start) {
  if (mark_.exists()) return;
  const Micros open = first_open_batch();
  if (add_time(open, rules_.size, std::max<std::int64_t>(rules_.lookback, 1)) < start) mark_batch(open);
}

void BatchProgress::note_failure(Micros start) { mark_batch(start); }

void BatchProgress::note_completion(Micros first) {
  const Micros tolerated = add_time(lookback_start_, rules_.size, -tolerated_empty_batches);
  if (first >= tolerated && !mark_.exists()) return;
  const std::optional<Micros> latest = latest_event(rules_.end);
  latest && *latest >= tolerated ? mark_.remove()
                                 : mark_batch(resumed_after(plan_batches(rules_).back().start));
}

Micros BatchProgress::first_open_batch() {
  if (mark_.exists()) return std::max(read_moment(mark_.read()).value_or(begin_), begin_);
  const std::optional<Micros> latest = latest_event(rules_.end);
  if (!latest) return begin_;
  return std::max(resumed_after(truncate_time(*latest, rules_.size)), begin_);
}

Micros BatchProgress::resumed_after(Micros last) const {
  // Even without a lookback, the last batch was built before its time was over.
  return add_time(last, rules_.size, std::min<std::int64_t>(1 - rules_.lookback, 0));
}

Micros BatchProgress::spare_expired_rows(Micros start) {
  std::optional<Micros> inputs_begin;
  for (const NodeId id : model_.parents) {
    const Node& input = task_.run.invocation().manifest[id];
    if (!input.config.get("event_time").truthy() || input.is_ephemeral()) continue;
    const warehouse::Relation rows = task_.relations.resolve(input, &model_);
    const std::string first =
        fmt::format("select min({}) from {}", event_time_field(input, *rows.dialect), rows.render());
    const Micros earliest = read_moment(query_value(scope_, first)).value_or(lookback_start_);
    inputs_begin = std::min(inputs_begin.value_or(earliest), earliest);
  }
  if (!inputs_begin || *inputs_begin <= start) return start;
  const std::optional<Micros> expired = latest_event(std::min(*inputs_begin, lookback_start_));
  return expired ? std::max(start, add_time(truncate_time(*expired, rules_.size), rules_.size, 1)) : start;
}

std::optional<Micros> BatchProgress::latest_event(Micros limit) {
  warehouse::Relation table = context::relation_of(model_, task_.run.invocation().settings);
  const std::string field = event_time_field(model_, *table.dialect);
  const auto is_event_time = [&](const warehouse::Column& column) {
    return equals_ignoring_case(column.name, field) || table.dialect->quote(column.name) == field;
  };
  if (std::ranges::none_of(context::get_columns_in_relation(scope_, table), is_event_time))
    return std::nullopt;
  table.event_time_filter = {field, "", make_utc_datetime(limit).str()};
  return read_moment(query_value(scope_, fmt::format("select max({}) from {}", field, table.str())));
}

void BatchProgress::mark_batch(Micros start) { mark_.write(make_utc_datetime(start).str()); }

}  // namespace lauter::run
