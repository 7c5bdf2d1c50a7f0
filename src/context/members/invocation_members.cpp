// What templates see of the command that is running.

#include "base/datetime.h"
#include "context/custom_variables.h"
#include "context/members/members.h"
#include "context/modules/modules.h"
#include "context/thread_name.h"

namespace lauter::context {
namespace {

Value flags(Scope& scope) {
  Value values = Value::dict();
  for (const std::string_view name : {"cache_selected_only",
                                      "debug",
                                      "empty",
                                      "fail_fast",
                                      "full_refresh",
                                      "indirect_selection",
                                      "introspect",
                                      "invocation_command",
                                      "log_cache_events",
                                      "log_format",
                                      "log_path",
                                      "no_print",
                                      "partial_parse",
                                      "printer_width",
                                      "profiles_dir",
                                      "quiet",
                                      "require_sql_header_in_test_configs",
                                      "send_anonymous_usage_stats",
                                      "static_parser",
                                      "store_failures",
                                      "target_path",
                                      "use_colors",
                                      "use_experimental_parser",
                                      "version_check",
                                      "warn_error",
                                      "warn_error_options",
                                      "which",
                                      "write_json"}) {
    values.as_dict().set(to_upper(name),
                         scope.invocation().options.get(name).value_or(Value::none()).deep_copy());
  }
  return make_record("Namespace", std::move(values));
}

Value metadata_variables(Scope& /*scope*/) { return custom_variables(); }

/// Undefined until the profile is loaded.
Value target(Scope& scope) { return scope.invocation().settings.profile.target.deep_copy(); }

Value graph(Scope& scope) { return scope.is_parsing() ? Value::dict() : scope.invocation().graph(); }

}  // namespace

void add_invocation_members(Members& members) {
  using enum Surface;
  members.constant(Secrets, "dbt_version", project::dbt_version);
  members.per_scope(Secrets, "thread_id", [](Scope&) { return Value(thread_name()); });
  members.per_scope(Secrets, "modules", [](Scope&) { return modules(); });
  members.per_scope(Secrets, "flags", flags);
  members.per_scope(Secrets, "invocation_id", [](Scope& scope) { return Value(scope.invocation().id); });
  members.per_scope(Secrets, "run_started_at",
                    [](Scope& scope) { return make_utc_datetime(scope.invocation().started_at); });
  members.per_scope(ProjectFile, "target", target);
  members.per_scope(Properties, "project_name",
                    [](Scope& scope) { return Value(scope.invocation().settings.root().name); });
  members.per_scope(Code, "env", target);
  members.per_scope(Code, "graph", graph);
  members.per_scope(Code, "dbt_metadata_envs", metadata_variables);
  members.per_scope(Code, "invocation_args_dict",
                    [](Scope& scope) { return scope.invocation().options.to_value(); });
  members.per_scope(Code, "selected_resources",
                    [](Scope& scope) { return scope.invocation().selected_resources.deep_copy(); });
  members.per_scope(Code, "sql_now", [](Scope& scope) {
    return call(scope.builtin(intern("adapter")).as_object().attr("date_function"));
  });
}

}  // namespace lauter::context
