#include "load/recall.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "load/rereading.h"
#include "load/state_format.h"

namespace lauter::load {
namespace {

bool has_deleted_at(std::span<const TypedColumn> columns) {
  return std::ranges::any_of(
      columns, [](const TypedColumn& column) { return equals_ignoring_case(column.name, "_deleted_at"); });
}

void refuse_foreign_table(const Request& request, const Target& target, const std::optional<State>& last) {
  if (request.takes_over || (last && last->target == request.target_name)) return;
  const std::string table = target.table.render();
  throw Error("foreign-table",
              last ? fmt::format("{} belongs to the target '{}', which loaded it, and not to '{}'", table,
                                 last->target, request.target_name)
                   : fmt::format("{} was not loaded by lauter", table))
      .hint("to load it from this target from now on, pass --take-over");
}

void forget_rows(State& state) {
  state.files = {};
  state.cursors.clear();
  state.initial.clear();
  state.late_columns.clear();
}

void read_history_again(const Request& request, const Target& target, const std::string& reason,
                        Recalled& recalled) {
  if (request.settings.mode == Mode::Append && !request.reloads)
    throw needs_reload(request.settings, target, reason);
  recalled.state.cursors.clear();
  recalled.reread_reason = reason;
}

/// Version 1 let a time in the future move a cursor, and has missed every row since. Returns whether it had.
bool forget_future_cursors(State& state) {
  const std::string now = format_utc(now_utc());
  return std::erase_if(state.cursors, [&](const auto& one) { return Cursor::is_before(now, one.second); }) >
         0;
}

}  // namespace

Recalled recall(const Request& request, const Target& target, StateStore& store, std::string reread_reason) {
  const Settings& settings = request.settings;
  const std::optional<State> last = store.read();
  Recalled recalled{.columns = target.columns(target.table),
                    .state = {},
                    .has_state = last.has_value(),
                    .reread_reason = std::move(reread_reason)};
  State& state = recalled.state;
  if (!recalled.columns.empty()) {
    refuse_foreign_table(request, target, last);
    if (last) state = *last;
  }
  state.loaded_at = last ? last->loaded_at : 0;
  state.target = request.target_name;
  store.assign_load_id(state);

  const bool has_rows = !recalled.columns.empty() && target.has_rows(target.table.render());
  const bool was_emptied = std::exchange(state.has_rows, has_rows) && !has_rows;
  if (settings.mode == Mode::Replace && has_rows) recalled.replaced_files = std::move(state.files.files);
  if (settings.mode == Mode::Replace || was_emptied) forget_rows(state);
  if (!has_deleted_at(recalled.columns)) state.owns_deleted_at = false;
  rank_untraced_files(target, state.files);
  if (state.source_columns.empty()) {
    for (const TypedColumn& column : recalled.columns) state.source_columns.insert(to_lower(column.name));
  }

  const std::set<std::string> last_key = state.key;
  if (const std::string reason = note_what_is_read(settings, state); !reason.empty())
    read_history_again(request, target, reason, recalled);
  recalled.is_new_key = has_rows && last_key != state.key;
  if (request.reloads || !recalled.reread_reason.empty()) state.cursors.clear();
  if (forget_future_cursors(state) && !settings.has_files())
    recalled.reread_reason = "the cursor was in the future";
  return recalled;
}

void recall_with_columns(const Request& request, const Target& target, SqlReader& database,
                         Recalled& recalled) {
  const Settings& settings = request.settings;
  State& state = recalled.state;
  const bool marks = settings.finds_deletes() && settings.deletes != Deletes::Remove;
  if (marks && !state.owns_deleted_at && has_deleted_at(database.columns()) &&
      has_deleted_at(recalled.columns)) {
    throw Error(
        "column-collision",
        fmt::format("{} has the source's column `_deleted_at`, so lauter cannot mark deleted rows there",
                    target.table.render()))
        .at(settings.places.of("deletes"))
        .hint(
            "set `deletes: keep` or `remove`, or rename that column of the table to `_source_deleted_at`; "
            "nothing was loaded");
  }
  state.owns_deleted_at |= marks;

  for (const TypedColumn& column : database.columns()) {
    if (!state.has_rows || !state.cursors.contains("")) return;
    const bool is_new = !state.source_columns.contains(to_lower(name_in_table(target, column.name, state)));
    if (is_new && database.has_old_values(column, state.cursors[""]))
      read_history_again(request, target,
                         fmt::format("old rows have values in the new column '{}'", column.name), recalled);
  }
}

}  // namespace lauter::load
