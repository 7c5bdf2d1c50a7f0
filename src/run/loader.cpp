#include "run/loader.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/text.h"
#include "context/adapter/relation_value.h"
#include "context/secrets.h"
#include "load/blame.h"
#include "parse/profiles.h"

namespace lauter::run {
namespace {

/// That of an embedded engine; else empty.
std::string file_of(const warehouse::Credentials& credentials) {
  const std::string path = credentials.handover().get("path").str();
  return path.empty() ? path : absolute_path(path);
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

}  // namespace

void Loader::load(Task& task) {
  context::Invocation& invocation = run_.invocation();
  const project::Settings& project = invocation.settings;
  const Node& source = task.node;
  task.timed("compile", [] {});
  task.timed("execute", [&] {
    warehouse::Relation table = context::relation_of(source, project);
    if (!table.external.empty()) {
      throw Error("invalid-config", "a source that is read from an `external_location` has no table to load")
          .hint("remove one of the two settings");
    }
    const load::Settings settings = load::read_settings(source).value();
    const load::Request request{
        .settings = settings,
        .table = table,
        .connection = task.session.connection(),
        .has_transactions = run_.warehouse().credentials.uses_transactions(),
        .target_name = project.profile.target_name,
        .root = project.root().root,
        .work_folder = join_path(join_path(project.root().root, project.target_path), "load"),
        .reloads = run_.options().flag("reload"),
        .takes_over = run_.options().flag("take_over"),
        .connect =
            [&](const std::string& output) {
              try {
                return connect(output);
              } catch (Error& error) {
                // An output that is missing is a fault here, and not of profiles.yml.
                if (error.diagnostic().code == "unknown-target") error.diagnostic().span = {};
                throw error.at(settings.places.of("from.sql.connection"));
              }
            },
        .is_stopping = [&] { return run_.is_stopping(); },
        .on_progress = std::bind_front(&project::Progress::rows_moved, &progress_, std::cref(source)),
        .log =
            [&](std::string_view step) {
              invocation.events.debug("LoadStep", fmt::format("On {}: {}", source.unique_id, step));
            },
    };
    try {
      report_load(task, load::load_table(request));
    } catch (Error& error) {
      load::blame_setting(error, settings);
      throw;
    }
    table.type = "table";
    run_.warehouse().relations.add(table);
  });
}

load::Upstream Loader::connect(const std::string& output) {
  std::unique_lock lock(mutex_);
  const project::Profile profile = parse::read_output(run_.invocation(), output);
  auto credentials = profile.engine->read_credentials(profile.engine->for_reading(profile.output));
  for (const std::string& secret : credentials->secrets()) context::add_secret(secret);
  warehouse::Relation schema = warehouse::Relation::named(profile.engine->dialect(), credentials->database(),
                                                          credentials->schema(), {}, {});
  const std::string file = file_of(*credentials);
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
