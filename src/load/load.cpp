#include "load/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "base/work_folder.h"
#include "load/bad_rows.h"
#include "load/comparison.h"
#include "load/junk.h"
#include "load/modes.h"
#include "load/recall.h"
#include "load/sources.h"
#include "load/sql.h"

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

  /// Fetches the rows and judges them. It changes nothing.
  void read() {
    Recalled recalled = recall(request_, target_, store_, reread_reason_);
    count("read", 0, 0);
    if (const auto* sql = std::get_if<SqlSource>(&settings_.from)) {
      database_.emplace(work_, *sql, [this, sql] { return request_.connect(sql->connection); });
      recall_with_columns(request_, target_, *database_, recalled);
    }
    stored_ = std::move(recalled.columns);
    state_ = std::move(recalled.state);
    reread_reason_ = std::move(recalled.reread_reason);
    had_state_ = recalled.has_state;
    plan_.had_rows = state_.has_rows;
    plan_.reloads = request_.reloads && plan_.had_rows;
    plan_.is_new_key = recalled.is_new_key;
    plan_.had_future_rows = state_.met_far_future;
    plan_.had_untraced_files = !std::ranges::all_of(state_.files.files, &TakenFile::is_traced);

    const bool takes_all =
        settings_.has_files() || (settings_.finds_deletes() && !database_->filters_by_cursor());
    Cursor& cursor = cursor_.emplace(settings_.cursor, state_.cursors,
                                     takes_all ? Cursor::Start::AtInitial : Cursor::Start::WhereItStopped);
    parts_ = fetch(cursor);
    refuse_vanished_files(work_, recalled.replaced_files);

    columns_ = match_columns(settings_, target_, stored_, parts_, state_);
    refuse_foreign_rows(settings_, target_, parts_, columns_);
    choose_types(settings_, target_, parts_, columns_, state_);
    if (settings_.finds_deletes() && plan_.had_rows) keys_ = database_->keys(target_, columns_);
    if (database_) database_->disconnect();
    batch_ = make_batch(work_, target_, parts_, columns_, cursor);
    if (settings_.mode == Mode::Replace && batch_.rows == 0 && state_.has_rows)
      refuse_to_empty(settings_, target_, parts_, bad_rows_);

    note_load(columns_, batch_, cursor);
    plan_.cursor = &cursor;
    plan_.source_keys = keys_ ? &*keys_ : nullptr;
    plan_.may_overlap = may_overlap();
    if (settings_.mode == Mode::Append)
      plan_.files_without = files_without_columns(settings_, parts_, columns_, state_);
  }

  /// Writes the rows into a copy of the table, and returns true; or returns false if that would show nothing
  /// new.
  bool rehearse(const Rehearsal& rehearsal) {
    using enum Rehearsal::Start;
    if (changes_nothing()) return false;
    if (keys_) read_keys_once(*keys_, scratch_);
    const auto start = stored_.empty() ? Absent : settings_.mode == Mode::Replace ? Empty : WithRows;
    store_.prepare();
    rehearsal.prepare(start);
    Target copy{target_.connection, rehearsal.copy, target_.has_transactions, target_.log};
    copy.is_copy = true;
    if (start == WithRows) copy.bulk->gather_statistics(copy.table.render());
    copy.drop_work_tables(state_.load_id);
    write(copy, [&](Writer& writer) { return write_rows(writer); });
    return true;
  }

  /// Writes the rows and the state.
  Outcome publish() {
    store_.prepare();
    bad_rows_.prepare(target_);
    const Written written = write(target_, [&](Writer& writer) { return write_rows_and_state(writer); });
    return {.load_id = std::to_string(state_.load_id),
            .rows = written.rows,
            .repeated_rows = batch_.rows - written.rows,
            .older_rows = batch_.older_rows,
            .deleted_rows = settings_.mode == Mode::Merge ? written.deleted_rows : 0,
            .replaced_rows = settings_.mode == Mode::Merge ? 0 : written.deleted_rows,
            .moved_files = plan_.files.moved,
            .reread_reason = reread_reason_,
            .bad_rows = bad_rows_.count(),
            .side_table = side_table(target_).render(),
            .first_fault = bad_rows_.first(),
            .doubts = doubts(columns_),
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
    state_.met_far_future = cursor.has_met_far_future();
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
    if (plan_.reloads && !settings_.has_files()) return true;
    const bool has_several_files =
        !parts_.empty() && parts_.front()->file_number != parts_.back()->file_number;
    return settings_.cursor && (plan_.had_rows || has_several_files);
  }

  /// True only where that is plain: no file is new, and the table keeps its shape.
  bool changes_nothing() const {
    const auto stays = [](const Column& column) { return column.stored == column.type; };
    return settings_.has_files() && settings_.mode != Mode::Replace && parts_.empty() && !stored_.empty() &&
           plan_.files.swapped.empty() && plan_.files.rewritten.empty() && !plan_.is_new_key &&
           !plan_.reloads && had_state_ && std::ranges::all_of(columns_, stays);
  }

  /// Runs `work` with a writer for `into`, in one transaction if the engine has them.
  Written write(const Target& into, const std::function<Written(Writer&)>& work) {
    std::int64_t copied = 0;
    Writer writer{settings_,
                  into,
                  scratch_,
                  stored_,
                  columns_,
                  batch_,
                  state_,
                  [&](std::int64_t rows) { count("written", copied += rows, batch_.rows); },
                  [&] { check_files_unchanged(work_, parts_, state_.files); }};
    count("written", 0, batch_.rows);
    if (into.has_transactions) into.connection.begin();
    try {
      const Written written = work(writer);
      if (into.has_transactions) into.connection.commit();
      return written;
    } catch (const warehouse::SqlError&) {
      // The statement may yet take effect, if only the connection was lost. The next load will see.
      is_pending_ = false;
      roll_back();
      throw;
    } catch (...) {
      roll_back();
      throw;
    }
  }

  Written write_rows(Writer& writer) const {
    const Written written = settings_.mode == Mode::Replace ? replace_rows(writer)
                            : settings_.mode == Mode::Merge ? merge_rows(writer, plan_)
                                                            : append_rows(writer, plan_);
    writer.drop_work_tables();
    return written;
  }

  Written write_rows_and_state(Writer& writer) {
    store_.begin(state_);
    is_pending_ = true;
    bad_rows_.write(target_, state_);
    const Written written = write_rows(writer);
    BadRows::forget(target_, state_, plan_.files.judged_again());
    store_.confirm();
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
  bool had_state_ = false;
  /// Whether a state is pending whose fate this load can tell.
  bool is_pending_ = false;
  std::optional<SqlReader> database_;
  std::optional<Cursor> cursor_;
  Parts parts_;
  Columns columns_;
  std::optional<SourceKeys> keys_;
  Batch batch_;
  WritePlan plan_;
  std::atomic<std::int64_t> rows_read_ = 0;
};

/// One try at a load, with all that the load refers to.
class Attempt final : public HeldLoad {
 public:
  Attempt(Request request, warehouse::Connection& connection, std::string reread_reason)
      : request_(std::move(request)),
        store_(connect(connection)),
        load_(request_, *target_, store_, std::move(reread_reason)) {}

  Outcome run() {
    load_.read();
    return load_.publish();
  }

  void rehearse(const Rehearsal& rehearsal) {
    load_.read();
    has_copy_ = load_.rehearse(rehearsal);
    target_.reset();
  }

  bool has_copy() const override { return has_copy_; }

  Outcome publish(warehouse::Connection& connection) override {
    connect(connection);
    return load_.publish();
  }

  bool was_overtaken() {
    try {
      return store_.is_overtaken();
    } catch (const Error&) {
      return false;
    }
  }

 private:
  /// Each target is made in the same place, so the store and the load go on with the new connection.
  Target& connect(warehouse::Connection& connection) {
    return target_.emplace(connection, request_.table, request_.has_transactions, request_.log);
  }

  Request request_;
  /// Empty while the load is held.
  std::optional<Target> target_;
  StateStore store_;
  Load load_;
  bool has_copy_ = false;
};

void refuse_long_name(const Request& request, warehouse::Connection& connection) {
  const Target target{connection, request.table, request.has_transactions, request.log};
  const std::size_t longest = target.table.dialect->max_name_length.value_or(SIZE_MAX);
  const std::string name =
      (request.settings.keeps_bad_rows ? side_table(target) : target.table).identifier.value();
  if (name.size() > longest)
    throw Error("name-too-long",
                fmt::format("the warehouse would cut the name '{}' to {} bytes", name, longest))
        .hint("give the table a shorter `identifier`");
}

/// Does `work` on one attempt after another, for as long as starting again can help. Gives the one that
/// worked.
std::unique_ptr<Attempt> attempt_load(const Request& request, warehouse::Connection& connection,
                                      const std::function<void(Attempt&)>& work) {
  constexpr int most_attempts = 3;
  refuse_long_name(request, connection);
  std::string reread_reason;
  for (int number = 1;; ++number) {
    auto attempt = std::make_unique<Attempt>(request, connection, reread_reason);
    try {
      work(*attempt);
      return attempt;
    } catch (const MissedRows&) {
      reread_reason = "the source has rows before the cursor that the table lacks";
      request.log("Starting again, since " + reread_reason);
    } catch (const Error& error) {
      const std::string& code = error.diagnostic().code;
      const bool may_be_race =
          code == "concurrent-load" || code == "database-error" || code == "foreign-table";
      if (!may_be_race || !request.has_transactions || number >= most_attempts || !attempt->was_overtaken())
        throw;
      request.log("Another load of this table ended first; starting again");
    }
  }
}

}  // namespace

Outcome load_table(const Request& request, warehouse::Connection& connection) {
  Outcome outcome;
  attempt_load(request, connection, [&](Attempt& attempt) { outcome = attempt.run(); });
  return outcome;
}

std::unique_ptr<HeldLoad> rehearse_load(const Request& request, warehouse::Connection& connection,
                                        const Rehearsal& rehearsal) {
  return attempt_load(request, connection, [&](Attempt& attempt) { attempt.rehearse(rehearsal); });
}

}  // namespace lauter::load
