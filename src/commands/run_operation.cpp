#include <fmt/format.h>

#include "base/datetime.h"
#include "base/text.h"
#include "commands/compiled_nodes.h"
#include "context/adapter/results.h"
#include "context/secrets.h"
#include "run/blame.h"
#include "run/compile.h"
#include "run/operation_scope.h"

namespace lauter::commands {
namespace {

using project::Result;

void check_options(const project::Options& options) {
  if (options.flag("macro") == options.flag("sql")) {
    throw Error("invalid-option", "run-operation takes either the name of a macro or --sql");
  }
  if (options.flag("sql") && options.flag("args")) {
    throw Error("invalid-option", "--args go to a macro, so --sql cannot take them")
        .hint("write the values in the SQL");
  }
}

/// `name` may be `package.macro`. A bare one is looked for in every package.
const project::Macro& find_macro(const context::Invocation& invocation, std::string_view name) {
  const context::MacroTable& macros = invocation.macros;
  std::size_t dot = name.find('.');
  const project::Macro* found = dot == std::string_view::npos
                                    ? macros.find(name, invocation.settings.root().name)
                                    : macros.find_in(name.substr(0, dot), name.substr(dot + 1));
  if (found) return *found;
  std::vector<std::string_view> names;
  for (const project::Macro& macro : macros.all()) {
    if (macro.name == name) return macro;
    names.push_back(macro.name);
  }
  throw Error("unknown-macro", fmt::format("no macro named '{}'", name)).hint(did_you_mean(name, names));
}

Result call_macro(run::Run& run, const project::Macro& macro) {
  Micros started_at = now_utc();
  Result result{.unique_id = macro.unique_id};
  std::optional<run::OperationScope> operation;
  try {
    operation.emplace(run, "macro_" + macro.name, macro.built_in ? "" : std::string_view(macro.package_name));
    Value arguments = run.options().get("args").deep_copy();
    operation->scope.call(macro.callable, {.keywords = arguments.entries()});
  } catch (const Error& error) {
    result.status = project::Status::Error;
    result.error = error.diagnostic();
    run::blame_users_call(*result.error, macro.span);
    if (operation) run::show_failed_statement(operation->session, *result.error);
    result.message = context::scrub_secrets(format_diagnostic(*result.error));
  }
  Micros ended_at = now_utc();
  result.timing = {{"compile", started_at, started_at}, {"execute", started_at, ended_at}};
  result.execution_seconds = run::seconds_between(started_at, ended_at);
  return result;
}

Result run_sql(run::Run& run, const project::Node& query) {
  context::Session session(run.warehouse(), query.name);
  run::Task task(run, query, session);
  task.attempt([&] {
    run.commenter().label(session, nullptr);
    const run::CompiledNode& compiled = run::compile_node(task);
    task.timed("execute", [&] {
      warehouse::Response response = session.execute(compiled.code, context::AutoBegin::Yes);
      session.commit();
      task.result.adapter_response = context::response_value(response).as_object().to_plain();
      run.invocation().events.info("Note", "Ran the SQL: " + response.message);
    });
  });
  return std::move(task.result);
}

}  // namespace

Outcome operation_job(Job& job) {
  context::Invocation& invocation = job.invocation();
  Result result;
  if (invocation.options.flag("sql")) {
    const project::Node& query = invocation.manifest[select_compilable(job).front()];
    job.progress().expect(std::vector{&query});
    result = run_sql(job.run(), query);
  } else {
    const project::Macro& macro = find_macro(invocation, invocation.options.text("macro"));
    job.progress().expect(Result{.unique_id = macro.unique_id,
                                 .status = project::Status::Error,
                                 .message = "the run was interrupted",
                                 .failures = 1,
                                 .thread_id = "MainThread"});
    result = call_macro(job.run(), macro);
  }
  result.thread_id = "MainThread";
  result.failures = result.error ? 1 : 0;
  job.write_artifacts(std::span(&result, 1), result.execution_seconds);
  job.throw_if_interrupted();
  if (!result.error) return Outcome::Success;
  invocation.events.emit({Level::Error, "RunningOperationCaughtError", *result.message});
  return Outcome::NodesFailed;
}

Outcome run_operation(context::Invocation& invocation, project::Progress& progress) {
  check_options(invocation.options);
  if (invocation.options.flag("sql")) invocation.options.set("inline", invocation.options.get("sql"));
  Job job(invocation, progress);
  return operation_job(job);
}

}  // namespace lauter::commands
