#include "run/task.h"

#include <fmt/format.h>

#include "base/datetime.h"
#include "base/files.h"
#include "base/text.h"
#include "context/secrets.h"
#include "run/blame.h"

namespace lauter::run {
namespace {

/// A node's file below its package's folder. A file that defines several nodes becomes a folder.
std::string output_path(const Node& node, std::string_view batch_name) {
  if (node.type == project::ResourceType::UnitTest) {
    const std::string_view name = std::string_view(node.unique_id).substr(node.unique_id.rfind(node.name));
    return join_path(node.original_file_path,
                     join_path(parent_path(node.original_file_path), fmt::format("{}.sql", name)));
  }
  std::string path = node.original_file_path;
  if (file_name(node.path) != file_name(path)) path = join_path(path, node.path);
  if (batch_name.empty()) return path;
  std::string_view stem = file_stem(path);
  std::string_view extension = file_name(path).substr(stem.size());
  return join_path(parent_path(path), fmt::format("{0}/{0}_{1}{2}", stem, batch_name, extension));
}

}  // namespace

Task::Task(Run& shared, const Node& subject, context::Session& connection)
    : run(shared), node(subject), session(connection), relations(shared) {
  result.node = &node;
  result.unique_id = node.unique_id;
}

context::ScopeSpec Task::scope_spec(CompiledNode* compiled) {
  const Value& introspect = run.options().get("introspect");
  bool may_query = introspect.is_missing() || introspect.truthy();
  context::ScopeSpec spec{.node = &node, .session = may_query ? &session : nullptr, .relations = &relations};
  if (run.slot(node).is_refreshed)
    spec.overrides = Value::dict({{"macros", Value::dict({{"should_full_refresh", true}})}});
  if (compiled) {
    spec.compiled = compiled;
    spec.write = [this, compiled](std::string_view sql) { compiled->build_path = write_output("run", sql); };
  } else {
    spec.write = [this](std::string_view sql) { write_output("run", sql); };
  }
  return spec;
}

void Task::timed(std::string_view name, const std::function<void()>& work) {
  std::size_t position = result.timing.size();
  result.timing.push_back({name, now_utc(), 0});
  work();
  result.timing[position].completed_at = now_utc();
}

std::string Task::write_output(std::string_view folder, std::string_view content) const {
  const project::Settings& settings = run.invocation().settings;
  std::string path = join_path(settings.target_path, fmt::format("{}/{}/{}", folder, node.package_name,
                                                                 output_path(node, batch_name)));
  const std::optional<std::string> aliased = run.warehouse().substitutes.with_aliases(content);
  if (aliased) content = *aliased;
  write_file(join_path(settings.root().root, path),
             context::has_readable_secrets() ? context::scrub_readable_secrets(content) : content);
  return path;
}

void Task::attempt(const std::function<void()>& work) {
  Micros started_at = now_utc();
  try {
    work();
  } catch (const Error& error) {
    result.error = error.diagnostic();
  } catch (const Errors& errors) {
    result.error = errors.diagnostics().front();
  } catch (const std::exception& bug) {
    result.error = Diagnostic{.code = "internal-error", .message = bug.what()};
  }
  Micros ended_at = now_utc();
  result.execution_seconds = seconds_between(started_at, ended_at);
  // Batches have placed their own errors.
  if (!result.error || (result.batch_results && !result.batch_results->failed.empty())) return;

  for (project::Timing& step : result.timing) {
    if (step.completed_at == 0) step.completed_at = ended_at;
  }
  blame_user_code(*this, *result.error);
  bool is_freshness = node.type == project::ResourceType::Source && run.options().which() == "freshness";
  result.status = is_freshness ? project::Status::RuntimeError : project::Status::Error;
  result.message = context::scrub_secrets(format_diagnostic(*result.error));
}

}  // namespace lauter::run
