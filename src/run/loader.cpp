#include "run/loader.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/links.h"
#include "base/text.h"
#include "context/adapter/relation_value.h"
#include "context/secrets.h"
#include "load/bad_rows.h"
#include "load/blame.h"
#include "parse/profiles.h"
#include "run/audit/audit.h"
#include "run/audit/loaded_candidate.h"

namespace lauter::run {
namespace {

/// That of an embedded engine; else empty.
std::string file_of(const warehouse::Credentials& credentials) {
  const std::string path = credentials.handover().get("path").str();
  return path.empty() ? path : real_path(path);
}

void report_load(Task& task, const load::Outcome& outcome) {
  std::string message = plural(static_cast<std::size_t>(outcome.rows), "row");
  if (outcome.repeated_rows > 0) message += fmt::format(", {} repeated", outcome.repeated_rows);
  if (outcome.older_rows > 0) message += fmt::format(", {} before the cursor", outcome.older_rows);
  if (outcome.deleted_rows > 0) message += fmt::format(", {} deleted", outcome.deleted_rows);
  if (outcome.replaced_rows > 0) message += fmt::format(", {} replaced", outcome.replaced_rows);
  if (outcome.moved_files > 0)
    message += fmt::format(", {} moved or renamed and not loaded again",
                           plural(static_cast<std::size_t>(outcome.moved_files), "file"));
  if (outcome.bad_rows > 0) {
    const std::string bad_rows = plural(static_cast<std::size_t>(outcome.bad_rows), "bad row");
    message += ", " + bad_rows;
    task.run.invocation().events.emit(
        {Level::Warn, "BadRowsKept",
         fmt::format("{} went to {}; the first is {}", bad_rows, outcome.side_table, outcome.first_fault)});
  }
  if (!outcome.reread_reason.empty()) message += "; history read again: " + outcome.reread_reason;
  for (const std::string& doubt : outcome.doubts)
    task.run.invocation().events.emit({Level::Warn, "LoadedAsText", doubt});
  for (const std::string& warning : outcome.warnings)
    task.run.invocation().events.emit({Level::Warn, "LoadMayBeIncomplete", warning});
  task.result.message = message;
  task.result.adapter_response = Value::dict({{"_message", message},
                                              {"code", "LOAD"},
                                              {"rows_affected", outcome.rows},
                                              {"repeated_rows", outcome.repeated_rows},
                                              {"older_rows", outcome.older_rows},
                                              {"deleted_rows", outcome.deleted_rows},
                                              {"replaced_rows", outcome.replaced_rows},
                                              {"moved_files", outcome.moved_files},
                                              {"bad_rows", outcome.bad_rows},
                                              {"load_id", outcome.load_id}});
}

/// Runs a step of a load, and points its errors at the load's settings.
void blaming_settings(const Node& source, const std::function<void()>& step) {
  try {
    step();
  } catch (Error& error) {
    load::blame_setting(error, load::read_settings(source).value());
    throw;
  }
}

void note_table(Run& run, warehouse::Relation table) {
  table.type = "table";
  run.warehouse().relations.add(std::move(table));
}

void conclude_load(Task& task, warehouse::Relation table, const load::Outcome& outcome) {
  note_table(task.run, table);
  if (outcome.bad_rows > 0) note_table(task.run, load::side_table(std::move(table)));
  report_load(task, outcome);
}

/// Tries the load out on its candidate, and leaves publishing it to the audit.
void hold_for_audit(Task& task, const load::Request& request, Audit& audit) {
  const load::Rehearsal rehearsal = rehearsal_for(task);
  const std::shared_ptr held = load::rehearse_load(request, task.session.connection(), rehearsal);
  if (held->has_copy()) note_table(task.run, rehearsal.copy);
  audit.hold_load(task.node, held->has_copy(), [held, table = request.table](Task& publishing) {
    blaming_settings(publishing.node, [&] {
      conclude_load(publishing, table, held->publish(publishing.session.connection()));
    });
  });
}

}  // namespace

void Loader::load(Task& task) {
  task.timed("compile", [] {});
  task.timed("execute", [&] {
    const load::Request request = request_for(task.node);
    warehouse::Connection& connection = task.session.connection();
    blaming_settings(task.node, [&] {
      if (Audit* audit = run_.audit(); audit != nullptr && audit->has_candidate(task.node))
        return hold_for_audit(task, request, *audit);
      conclude_load(task, request.table, load::load_table(request, connection));
    });
  });
}

load::Request Loader::request_for(const Node& source) {
  const project::Settings& project = run_.invocation().settings;
  const warehouse::Relation table = context::relation_of(source, project);
  if (!table.external.empty()) {
    throw Error("invalid-config", "a source that is read from an `external_location` has no table to load")
        .hint("remove one of the two settings");
  }
  const load::Settings settings = load::read_settings(source).value();
  return {
      .settings = settings,
      .table = table,
      .has_transactions = run_.warehouse().credentials.uses_transactions(),
      .target_name = project.profile.target_name,
      .root = project.root().root,
      .work_folder = join_path(join_path(project.root().root, project.target_path), "load"),
      .reloads = run_.options().flag("reload"),
      .takes_over = run_.options().flag("take_over"),
      .connect =
          [this, places = settings.places](const std::string& output) {
            try {
              return connect(output);
            } catch (Error& error) {
              // An output that is missing is a fault here, and not of profiles.yml.
              if (error.diagnostic().code == "unknown-target") error.diagnostic().span = {};
              throw error.at(places.of("from.sql.connection"));
            }
          },
      .is_stopping = [this] { return run_.is_stopping(); },
      .on_progress = std::bind_front(&project::Progress::rows_moved, &progress_, std::cref(source)),
      .log =
          [this, &source](std::string_view step) {
            run_.invocation().events.debug("LoadStep", fmt::format("On {}: {}", source.unique_id, step));
          },
  };
}

load::Upstream Loader::connect(const std::string& output) {
  std::unique_lock lock(mutex_);
  const project::Profile profile = parse::read_output(run_.invocation(), output);
  auto credentials = profile.engine->read_credentials(profile.engine->for_reading(profile.output));
  for (const std::string& secret : credentials->secrets()) context::add_secret(secret);
  warehouse::Relation schema = warehouse::Relation::named(profile.engine->dialect(), credentials->database(),
                                                          credentials->schema(), {}, {});
  const std::string file = file_of(*credentials);
  // A database is named after its file, which may be open already under another name than that of this link.
  const std::string link = credentials->handover().get("path").str();
  if (file_name(link) != file_name(file) && schema.database == file_stem(link)) schema.database.reset();
  warehouse::ConnectionPool* pool = &run_.warehouse().pool;
  if (output != run_.invocation().settings.profile.target_name &&
      (file.empty() || file != file_of(run_.warehouse().credentials))) {
    // Opening it would make an empty one.
    if (!file.empty() && !file.contains(':') && !is_file(file))
      throw Error("cannot-connect",
                  fmt::format("the output '{}' is the file {}, which does not exist", output, file));
    pool = &outputs_.try_emplace(file.empty() ? output : file, std::move(credentials)).first->second.pool;
  }
  lock.unlock();
  load::Upstream upstream{pool->borrow(), std::move(schema)};
  upstream.connection->begin_read_only();
  return upstream;
}

}  // namespace lauter::run
