#include "load/load.h"

#include <fmt/format.h>

#include <atomic>
#include <random>

#include "base/text.h"
#include "base/work_folder.h"
#include "load/bad_rows.h"
#include "load/junk.h"
#include "load/sources.h"
#include "load/writer.h"

namespace lauter::load {
namespace {

/// A number costs far less to store in every row than text, and one of 15 digits survives any client.
std::string new_load_id() {
  std::random_device chance;
  return std::to_string(
      std::uniform_int_distribution<std::int64_t>(100'000'000'000'000, 999'999'999'999'999)(chance));
}

class Load {
 public:
  Load(const Request& request, const Target& target, StateStore& store)
      : request_(request),
        settings_(request.settings),
        target_(target),
        store_(store),
        folder_(request.work_folder),
        scratch_(folder_.path()),
        bad_rows_(settings_, scratch_),
        work_{settings_,
              scratch_,
              request.root,
              [this] { check_stop(); },
              [this](std::int64_t rows) { count("read", rows_read_ += rows, 0); },
              request.log,
              [this](std::string message) { warnings_.push_back(std::move(message)); },
              std::bind_front(&BadRows::add, &bad_rows_)} {}

  Outcome run() {
    const std::vector<TypedColumn> stored = recall();
    Cursor cursor(settings_.cursor, state_.cursors);
    count("read", 0, 0);
    parts_ = fetch(cursor);
    Columns columns = match_columns(settings_, target_, stored, parts_, state_);
    refuse_foreign_rows(settings_, target_, parts_, columns);
    choose_types(settings_, target_, parts_, columns, state_);
    const Batch batch = make_batch(work_, target_, parts_, columns, cursor);
    if (settings_.mode == Mode::Replace && batch.rows == 0 && state_.has_rows)
      refuse_to_empty(settings_, target_, parts_, bad_rows_);

    state_.load_id = new_load_id();
    state_.loaded_at = std::max(now_utc(), state_.loaded_at + 1);
    state_.cursors = cursor.reached();
    state_.has_rows = batch.rows > 0 || (state_.has_rows && settings_.mode != Mode::Replace);
    // A lookback that does not suit the cursor should fail now, and not on the next day.
    for (const auto& [item, value] : state_.cursors) Cursor(settings_.cursor, {{item, value}}).start(item);

    std::int64_t written = 0;
    Writer writer{target_,
                  scratch_,
                  stored,
                  columns,
                  batch,
                  state_,
                  [&](std::int64_t rows) { count("written", written += rows, batch.rows); },
                  [&] {
                    if (std::holds_alternative<FilesSource>(settings_.from))
                      check_files_unchanged(work_, parts_, state_.files);
                  }};
    count("written", 0, batch.rows);
    const std::int64_t changed = commit([&] {
      if (settings_.mode == Mode::Replace) return writer.replace();
      if (settings_.mode == Mode::Merge) return writer.merge();
      return may_overlap_ ? writer.append_missing() : writer.append();
    });
    return {state_.load_id,    changed,           batch.rows - changed,
            batch.older_rows,  bad_rows_.count(), side_table(target_).render(),
            bad_rows_.first(), doubts(columns),   warnings_};
  }

 private:
  std::vector<std::string> doubts(const Columns& columns) const {
    std::vector<std::string> all;
    if (!std::holds_alternative<FilesSource>(settings_.from)) return all;
    for (const Column& column : columns) {
      if (column.doubt.empty()) continue;
      all.push_back(fmt::format("The column '{}' of {} is text, but {}", column.name, target_.table.render(),
                                column.doubt));
    }
    return all;
  }

  void check_stop() const {
    if (request_.is_stopping()) throw Error("interrupted", "the run has stopped");
  }

  void count(std::string_view step, std::int64_t rows, std::int64_t total) const {
    check_stop();
    request_.on_progress(step, rows, total);
  }

  /// Reads the state, and keeps what still holds of it. Returns the table's columns.
  std::vector<TypedColumn> recall() {
    std::optional<State> last = store_.read();
    std::vector<TypedColumn> stored = target_.columns(target_.table);
    if (!stored.empty() && !request_.takes_over && (!last || last->target != request_.target_name)) {
      const std::string table = target_.table.render();
      throw Error("foreign-table",
                  last ? fmt::format("{} belongs to the target '{}', which loaded it, and not to '{}'", table,
                                     last->target, request_.target_name)
                       : fmt::format("{} was not loaded by lauter", table))
          .hint("to load it from this target from now on, pass --take-over");
    }
    if (last && !stored.empty()) state_ = *last;
    state_.loaded_at = last ? last->loaded_at : 0;
    state_.target = request_.target_name;

    const bool had_rows = state_.has_rows;
    state_.has_rows = !stored.empty() && target_.has_rows(target_.table.render());
    const bool forgets =
        request_.reloads || settings_.mode == Mode::Replace || (had_rows && !state_.has_rows);
    const std::string cursor_column = settings_.cursor ? to_lower(settings_.cursor->column) : "";
    if (forgets) state_.files.clear();
    if (std::exchange(state_.cursor_column, cursor_column) != cursor_column || forgets)
      state_.cursors.clear();
    may_overlap_ = settings_.cursor && state_.has_rows && !request_.reloads;
    return stored;
  }

  Parts fetch(const Cursor& cursor) {
    if (const auto* files = std::get_if<FilesSource>(&settings_.from))
      return read_files(work_, *files, state_.files);
    if (const auto* http = std::get_if<HttpSource>(&settings_.from)) return read_http(work_, *http, cursor);
    if (const auto* command = std::get_if<CommandSource>(&settings_.from))
      return read_command(work_, *command, cursor);
    const auto& sql = std::get<SqlSource>(settings_.from);
    const Upstream upstream = request_.connect(sql.connection);
    return read_sql(work_, sql, cursor, *upstream.connection, upstream.schema);
  }

  std::int64_t commit(const std::function<std::int64_t()>& write) {
    store_.prepare();
    bad_rows_.prepare(target_);
    if (target_.has_transactions) target_.connection.begin();
    try {
      store_.begin(state_);
      bad_rows_.write(target_, state_);
      const std::int64_t changed = write();
      store_.confirm();
      if (target_.has_transactions) target_.connection.commit();
      return changed;
    } catch (...) {
      roll_back();
      throw;
    }
  }

  void roll_back() const {
    try {
      if (target_.has_transactions) target_.connection.rollback();
    } catch (const Error& error) {
      request_.log(fmt::format("Could not roll back: {}", error.what()));
    }
  }

  const Request& request_;
  const Settings& settings_;
  const Target& target_;
  StateStore& store_;
  WorkFolder folder_;
  warehouse::Scratch scratch_;
  BadRows bad_rows_;
  std::vector<std::string> warnings_;
  Workspace work_;
  State state_;
  Parts parts_;
  /// Whether the cursor may let rows through that the table has.
  bool may_overlap_ = false;
  std::atomic<std::int64_t> rows_read_ = 0;
};

bool was_overtaken(StateStore& store) {
  try {
    return store.is_overtaken();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Outcome load_table(const Request& request) {
  constexpr int most_attempts = 3;
  const Target target{request.connection, request.table, request.has_transactions, request.log};
  const std::size_t longest = target.table.dialect->max_name_length.value_or(SIZE_MAX);
  const std::string name =
      (request.settings.keeps_bad_rows ? side_table(target) : target.table).identifier.value();
  if (name.size() > longest)
    throw Error("name-too-long",
                fmt::format("the warehouse would cut the name '{}' to {} bytes", name, longest))
        .hint("give the table a shorter `identifier`");

  for (int attempt = 1;; ++attempt) {
    StateStore store(target);
    try {
      return Load(request, target, store).run();
    } catch (const Error& error) {
      const std::string& code = error.diagnostic().code;
      const bool may_be_race =
          code == "concurrent-load" || code == "database-error" || code == "foreign-table";
      if (!may_be_race || !target.has_transactions || attempt == most_attempts || !was_overtaken(store))
        throw;
      request.log("Another load of this table ended first; starting again");
    }
  }
}

}  // namespace lauter::load
