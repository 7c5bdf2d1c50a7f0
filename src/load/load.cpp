#include "load/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "base/work_folder.h"
#include "load/bad_rows.h"
#include "load/junk.h"
#include "load/modes.h"
#include "load/rereading.h"
#include "load/sources.h"
#include "load/sql.h"
#include "load/state_format.h"

namespace lauter::load {
namespace {

class Load {
 public:
  /// With a `reread_reason`, the load starts from no cursor.
  Load(const Request& request, const Target& target, StateStore& store, std::string reread_reason)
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
              std::bind_front(&BadRows::add, &bad_rows_),
              std::bind_front(&BadRows::enter_file, &bad_rows_)},
        reread_reason_(std::move(reread_reason)) {}

  Outcome run() {
    recall();
    count("read", 0, 0);
    if (const auto* sql = std::get_if<SqlSource>(&settings_.from)) look_at_database(*sql);
    const bool takes_all =
        settings_.has_files() || (settings_.finds_deletes() && !database_->filters_by_cursor());
    Cursor cursor(settings_.cursor, state_.cursors,
                  takes_all ? Cursor::Start::AtInitial : Cursor::Start::WhereItStopped);
    parts_ = fetch(cursor);

    Columns columns = match_columns(settings_, target_, stored_, parts_, state_);
    refuse_foreign_rows(settings_, target_, parts_, columns);
    choose_types(settings_, target_, parts_, columns, state_);
    std::optional<SourceKeys> keys;
    if (settings_.finds_deletes() && plan_.had_rows) keys = database_->keys(target_, columns);
    if (database_) database_->disconnect();
    const Batch batch = make_batch(work_, target_, parts_, columns, cursor);
    if (settings_.mode == Mode::Replace && batch.rows == 0 && state_.has_rows)
      refuse_to_empty(settings_, target_, parts_, bad_rows_);

    note_load(columns, batch, cursor);
    plan_.cursor = &cursor;
    plan_.source_keys = keys ? &*keys : nullptr;
    plan_.may_overlap = may_overlap();
    const Written written = write(columns, batch);
    return {.load_id = std::to_string(state_.load_id),
            .rows = written.rows,
            .repeated_rows = batch.rows - written.rows,
            .older_rows = batch.older_rows,
            .deleted_rows = settings_.mode == Mode::Merge ? written.deleted_rows : 0,
            .replaced_rows = settings_.mode == Mode::Merge ? 0 : written.deleted_rows,
            .moved_files = plan_.files.moved,
            .reread_reason = reread_reason_,
            .bad_rows = bad_rows_.count(),
            .side_table = side_table(target_).render(),
            .first_fault = bad_rows_.first(),
            .doubts = doubts(columns),
            .warnings = warnings_};
  }

 private:
  std::vector<std::string> doubts(const Columns& columns) const {
    std::vector<std::string> all;
    if (!settings_.has_files()) return all;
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

  void refuse_foreign_table(const std::optional<State>& last) const {
    if (stored_.empty() || request_.takes_over || (last && last->target == request_.target_name)) return;
    const std::string table = target_.table.render();
    throw Error("foreign-table",
                last ? fmt::format("{} belongs to the target '{}', which loaded it, and not to '{}'", table,
                                   last->target, request_.target_name)
                     : fmt::format("{} was not loaded by lauter", table))
        .hint("to load it from this target from now on, pass --take-over");
  }

  /// Reads the table's columns and its state, and keeps what still holds of that.
  void recall() {
    const std::optional<State> last = store_.read();
    stored_ = target_.columns(target_.table);
    refuse_foreign_table(last);
    if (last && !stored_.empty()) state_ = *last;
    state_.loaded_at = last ? last->loaded_at : 0;
    state_.target = request_.target_name;
    store_.assign_load_id(state_);
    plan_.had_rows = !stored_.empty() && target_.has_rows(target_.table.render());
    plan_.reloads = request_.reloads && plan_.had_rows;
    knows_rows_ = last.has_value();

    if (settings_.mode == Mode::Replace || (state_.has_rows && !plan_.had_rows)) {
      state_.files = {};
      state_.cursors.clear();
      state_.initial.clear();
      state_.late_columns.clear();
    }
    state_.has_rows = plan_.had_rows;
    rank_untraced_files(target_, state_.files);
    if (state_.source_columns.empty()) {
      for (const TypedColumn& column : stored_) state_.source_columns.insert(to_lower(column.name));
    }
    const std::set<std::string> key = state_.key;
    if (const std::string reason = note_what_is_read(settings_, state_); !reason.empty()) read_again(reason);
    plan_.is_new_key = plan_.had_rows && key != state_.key;
    if (request_.reloads || !reread_reason_.empty()) state_.cursors.clear();
    // Version 1 let a time in the future move the cursor, and has missed every row since.
    const auto is_future = [now = format_utc(now_utc())](const auto& one) {
      return Cursor::is_before(now, one.second);
    };
    if (std::erase_if(state_.cursors, is_future) > 0 && !settings_.has_files())
      reread_reason_ = "the cursor was in the future";
    if (!is_stored("_deleted_at")) state_.owns_deleted_at = false;
  }

  bool is_stored(std::string_view name) const {
    return std::ranges::any_of(
        stored_, [&](const TypedColumn& column) { return equals_ignoring_case(column.name, name); });
  }

  void read_again(const std::string& reason) {
    if (settings_.mode == Mode::Append && !request_.reloads) throw needs_reload(settings_, target_, reason);
    state_.cursors.clear();
    reread_reason_ = reason;
  }

  /// Connects to the source, and sees what its columns mean for this load.
  void look_at_database(const SqlSource& source) {
    database_.emplace(work_, source, [this, &source] { return request_.connect(source.connection); });
    if (settings_.finds_deletes() && settings_.deletes != Deletes::Remove) claim_deleted_at();
    for (const TypedColumn& column : database_->columns()) {
      const bool is_new =
          !state_.source_columns.contains(to_lower(name_in_table(target_, column.name, state_)));
      if (is_new && plan_.had_rows && state_.cursors.contains("") &&
          database_->has_old_values(column, state_.cursors[""]))
        read_again(fmt::format("old rows have values in the new column '{}'", column.name));
    }
  }

  void claim_deleted_at() {
    const bool is_given = std::ranges::any_of(database_->columns(), [](const TypedColumn& column) {
      return equals_ignoring_case(column.name, "_deleted_at");
    });
    if (!std::exchange(state_.owns_deleted_at, true) && is_given && is_stored("_deleted_at")) {
      throw Error(
          "column-collision",
          fmt::format("{} has the source's column `_deleted_at`, so lauter cannot mark deleted rows there",
                      target_.table.render()))
          .at(settings_.places.of("deletes"))
          .hint(
              "set `deletes: keep` or `remove`, or rename that column of the table to `_source_deleted_at`; "
              "nothing was loaded");
    }
  }

  Parts fetch(const Cursor& cursor) {
    if (const auto* files = std::get_if<FilesSource>(&settings_.from))
      return read_new_files(work_, *files, request_.reloads || !reread_reason_.empty(), state_, plan_.files);
    if (const auto* http = std::get_if<HttpSource>(&settings_.from)) return read_http(work_, *http, cursor);
    if (const auto* command = std::get_if<CommandSource>(&settings_.from))
      return read_command(work_, *command, cursor);
    return database_->read(cursor);
  }

  /// Makes the state what it will be once the batch has landed.
  void note_load(const Columns& columns, const Batch& batch, const Cursor& cursor) {
    state_.loaded_at = std::max(now_utc(), state_.loaded_at + 1);
    state_.cursors = cursor.reached();
    state_.has_rows = batch.rows > 0 || (state_.has_rows && settings_.mode != Mode::Replace);
    // A lookback that does not suit the cursor should fail now, and not on the next day.
    for (const auto& [item, value] : state_.cursors) Cursor(settings_.cursor, {{item, value}}).start(item);
    for (const Column& column : columns) {
      const std::string name = to_lower(column.name);
      if (!column.is_incoming()) {
        if (database_) state_.source_columns.erase(name);
      } else if (state_.source_columns.insert(name).second && plan_.had_rows &&
                 settings_.mode == Mode::Append) {
        state_.late_columns[name] = state_.loaded_at;
      }
    }
  }

  /// Files that are read again take the place of their rows. Anything else that comes again must be compared.
  bool may_overlap() const {
    if (plan_.reloads && (!settings_.has_files() || !knows_rows_)) return true;
    const bool has_several_files =
        !parts_.empty() && parts_.front()->file_number != parts_.back()->file_number;
    return settings_.cursor && (plan_.had_rows || has_several_files);
  }

  Written write(const Columns& columns, const Batch& batch) {
    std::int64_t copied = 0;
    Writer writer{settings_,
                  target_,
                  scratch_,
                  stored_,
                  columns,
                  batch,
                  state_,
                  [&](std::int64_t rows) { count("written", copied += rows, batch.rows); },
                  [&] { check_files_unchanged(work_, parts_, state_.files); }};
    count("written", 0, batch.rows);
    store_.prepare();
    bad_rows_.prepare(target_);
    if (target_.has_transactions) target_.connection.begin();
    try {
      return write_within_transaction(writer);
    } catch (...) {
      roll_back();
      throw;
    }
  }

  Written write_within_transaction(Writer& writer) {
    store_.begin(state_);
    is_pending_ = true;
    bad_rows_.write(target_, state_);
    const Written written = settings_.mode == Mode::Replace ? replace_rows(writer)
                            : settings_.mode == Mode::Merge ? merge_rows(writer, plan_)
                                                            : append_rows(writer, plan_);
    BadRows::forget(target_, state_, plan_.files.judged_again());
    writer.drop_work_tables();
    store_.confirm();
    if (target_.has_transactions) target_.connection.commit();
    return written;
  }

  void roll_back() const {
    try {
      if (target_.has_transactions) {
        target_.connection.rollback();
      } else if (is_pending_ && !request_.is_stopping()) {
        // Reading settles what is pending, which the next load would otherwise have to do.
        store_.read();
      }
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
  std::string reread_reason_;
  /// The table's columns; none if it is new.
  std::vector<TypedColumn> stored_;
  State state_;
  /// False for a table that is taken over with no state.
  bool knows_rows_ = false;
  bool is_pending_ = false;
  std::optional<SqlReader> database_;
  Parts parts_;
  WritePlan plan_;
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

  std::string reread_reason;
  for (int attempt = 1;; ++attempt) {
    StateStore store(target);
    try {
      return Load(request, target, store, reread_reason).run();
    } catch (const MissedRows&) {
      reread_reason = "the source has rows before the cursor that the table lacks";
      request.log("Starting again, since " + reread_reason);
    } catch (const Error& error) {
      const std::string& code = error.diagnostic().code;
      const bool may_be_race =
          code == "concurrent-load" || code == "database-error" || code == "foreign-table";
      if (!may_be_race || !target.has_transactions || attempt >= most_attempts || !was_overtaken(store))
        throw;
      request.log("Another load of this table ended first; starting again");
    }
  }
}

}  // namespace lauter::load
