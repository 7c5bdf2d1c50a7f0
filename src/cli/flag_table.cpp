#include "cli/flag_table.h"

#include <algorithm>

#include "base/text.h"

namespace lauter::cli {
namespace {

using enum FlagKind;
constexpr Variable env = Variable::Yes;
constexpr Variable no_env = Variable::No;
constexpr std::nullopt_t unset = std::nullopt;

constexpr std::string_view global;
constexpr std::string_view selecting =
    "validate lineage diff drift "
    "build load run test seed snapshot clone show compile freshness generate list";
constexpr std::string_view selecting_but_list = selecting.substr(0, selecting.rfind(' '));
constexpr std::string_view threaded =
    "validate lineage diff drift "
    "build load run test seed snapshot clone show compile freshness generate parse retry run-operation";

constexpr std::string_view log_formats = "text debug json default";
constexpr std::string_view log_levels = "debug info warn error none";
constexpr std::string_view resource_types =
    "model test unit_test seed snapshot source analysis function exposure metric semantic_model saved_query "
    "default all";

// clang-format off
constexpr Flag flags[] = {
    // Selection
    {"select", List, no_env, "", "The nodes to include", selecting_but_list, "-s -m --models --model"},
    {"select", List, no_env, "", "The nodes to include", "list", "-s"},
    {"models", List, no_env, "", "Like --select, but for models only", "list", "-m --model"},
    {"exclude", List, no_env, "", "The nodes to leave out", selecting},
    {"selector", Text, no_env, unset, "A selection named in selectors.yml", selecting},
    {"resource_types", List, env, "", "Only these kinds of node", "build test clone list validate diff", "--resource-type",
     resource_types},
    {"exclude_resource_types", List, env, "", "Not these kinds of node", "build test clone list validate diff",
     "--exclude-resource-type", resource_types},

    // Building
    {"threads", Integer, no_env, unset, "How many nodes run at once, instead of the profile's number", threaded},
    {"full_refresh", Switch, env, "false", "Rebuild incremental models and seeds from nothing",
     "build run seed clone show compile retry", "-f"},
    {"audit", Switch, Variable::Own, unset, "Test each model and load out of sight, and publish it only if its tests pass",
     "build retry"},
    {"lock_timeout", Integer, Variable::Own, unset, "Seconds to wait for another run that builds the same relations (10)",
     "build load run seed snapshot test clone retry"},
    {"cascade", Switch, Variable::Own, "false", "Drop other roles' views that a rebuild breaks, instead of failing",
     "build run seed snapshot test clone retry"},
    {"empty", Switch, env, "false", "Read no rows from refs and sources", "build run seed snapshot compile"},
    {"sample", Text, env, unset, "Read only a window of time: '3 days', or {start: …, end: …}", "build run"},
    {"event_time_start", Time, env, unset, "Where a microbatch backfill starts", "build run"},
    {"event_time_end", Time, env, unset, "Where a microbatch backfill ends, exclusive", "build run"},
    {"store_failures", Switch, env, unset, "Keep the rows that tests fail on in the warehouse", "build test"},
    {"write_catalog", Switch, env, unset, "Also write catalog.json",
     "build run seed snapshot test clone compile parse generate retry"},
    {"skip_checks", Switch, env, "false", "Build a project that has dbt 2's checks, which lauter does not run", "build"},
    {"show", Switch, no_env, "false", "Print a few rows of each seed", "build seed"},

    // Loading
    {"load", Switch, Variable::Own, "false", "Load the selected sources first, in the same graph", "build"},
    {"reload", Switch, no_env, "false", "Read the selected sources again from their start", "load"},
    {"take_over", Switch, no_env, "false", "Load tables that another target or tool has filled", "load build"},

    // Single commands
    {"inline", Text, no_env, unset, "A query to use instead of a node", "show compile"},
    {"inline_direct", Text, no_env, unset, "A query to send as it is, without reading the project", "show"},
    {"limit", Integer, no_env, "5", "The most rows to show; -1 for all", "show"},
    {"introspect", Switch, env, "true", "Let templates query the warehouse", "show compile"},
    {"inject_ephemeral_ctes", Switch, no_env, "true", "Inline ephemeral models", "compile"},
    {"output", Text, no_env, "text", "How to print the result", "show compile", "", "text json"},
    {"output", Text, no_env, "selector", "What to print of each node", "list", "", "selector name path json"},
    {"output_keys", List, no_env, "", "The fields of --output json", "list"},
    {"output", Text, no_env, unset, "Where to write sources.json", "freshness", "-o"},
    {"compile", Switch, no_env, "true", "Compile the nodes first", "generate"},
    {"empty_catalog", Switch, no_env, "false", "Do not query the warehouse", "generate"},
    {"static", Switch, no_env, "false", "Also write the site as one file, static_index.html", "generate"},
    {"host", Text, no_env, "127.0.0.1", "The address to listen on", "serve"},
    {"port", Integer, no_env, "8080", "The port to listen on; 0 for any free one", "serve"},
    {"browser", Switch, no_env, "true", "Open the site in a browser", "serve"},
    {"args", Mapping, no_env, "", "The macro's arguments", "run-operation"},
    {"sql", Text, no_env, unset, "A statement to run instead of a macro", "run-operation"},
    {"connection", Switch, no_env, "false", "Check only the connection", "debug"},
    {"config_dir", Switch, no_env, "false", "Print the folder of profiles.yml and stop", "debug"},
    {"lock", Switch, no_env, "false", "Write package-lock.yml but install nothing", "deps"},
    {"upgrade", Switch, no_env, "false", "Resolve versions anew, ignoring package-lock.yml", "deps"},
    {"add_package", Text, no_env, unset, "Add NAME@VERSION to the project's packages first", "deps"},
    {"source", Text, no_env, "hub", "Where the package of --add-package comes from", "deps", "", "hub git local"},
    {"skip_profile_setup", Switch, no_env, "false", "Write no profiles.yml", "init", "-s"},
    {"clean_project_files_only", Switch, env, "true", "Refuse paths outside the project", "clean"},

    // Reviewing
    {"output", Text, no_env, "text", "The form of the report", "validate diff drift", "", "text json markdown"},
    {"output", Text, no_env, "text", "The form of the report", "lineage", "", "text tree json markdown mermaid"},
    {"downstream", Switch, Variable::Own, "false", "Show what reads it, not what it comes from", "lineage"},
    {"strict", Switch, Variable::Own, "false", "Fail on warnings and unchecked models too", "validate"},
    {"against", Text, Variable::Own, unset, "The target to compare with, instead of --state", "diff"},
    {"key", List, Variable::Own, "", "The columns that pair rows", "diff drift"},
    {"where", Text, Variable::Own, unset, "A condition in SQL for the rows of both sides", "diff drift"},
    {"by", List, Variable::Own, "", "Compare totals for each value of these columns", "diff drift"},
    {"sum", List, Variable::Own, "", "Compare the sums of these columns", "diff drift"},
    {"ignore_columns", List, Variable::Own, "", "The columns to leave out", "diff drift"},
    {"tolerance", Text, Variable::Own, unset, "The largest gap between fractions that counts as none", "diff drift"},
    {"limit", Integer, no_env, unset, "The most sample rows of each kind, or groups, to show", "diff drift"},
    {"exit_code", Switch, Variable::Own, "false", "Exit with 1 if there is a difference", "diff drift"},
    {"event_time", Text, Variable::Own, unset, "The column of when a row happened; by default, event_time", "drift"},
    {"load_time", Text, Variable::Own, unset, "The column of when it arrived, to show lateness", "drift", "--loaded-at"},

    // Project and target
    {"project_dir", Text, env, unset, "The folder of dbt_project.yml; by default, here or above"},
    {"profiles_dir", Text, env, unset, "The folder of profiles.yml; by default, here or ~/.dbt"},
    {"profile", Text, env, unset, "The profile, instead of the project's"},
    {"target", Text, env, unset, "The profile's output to use", global, "-t"},
    {"target_path", Text, env, unset, "Where artifacts and compiled SQL go"},
    {"packages_install_path", Text, env, unset, "Where packages are installed"},
    {"vars", Mapping, no_env, "", "Values for var(), such as '{days: 7}'"},
    {"version_check", Switch, env, "true", "Enforce require-dbt-version"},
    {"write_json", Switch, env, "true", "Write manifest.json and run_results.json"},
    {"populate_cache", Switch, env, "true", "List the schemas' relations up front, not on first use"},

    // State
    {"state", Text, env, unset, "The folder of an earlier run's artifacts"},
    {"defer", Switch, env, "false", "Read unselected, unbuilt parents from the state's relations"},
    {"defer_state", Text, env, unset, "The state to defer to, if it is not that of --state"},
    {"favor_state", Switch, env, "false", "Defer even to parents that exist in this target"},
    {"maximum_seed_size_mib", Integer, env, unset, "The largest seed that gets dbt's checksum (1); 0 for any"},
    {"indirect_selection", Text, env, "eager", "Which tests follow the selected nodes", global, "",
     "eager cautious buildable empty"},

    // Failures
    {"fail_fast", Switch, env, unset, "Stop at the first failure", global, "-x"},
    {"warn_error", Switch, env, unset, "Treat every warning as an error"},
    {"warn_error_options", Mapping, env, "", "Names of warnings under `error`, `warn` and `silence`"},
    {"show_all_deprecations", Switch, no_env, "false", "Report every use of a deprecated form, not the first"},

    // Logs
    {"quiet", Switch, env, "false", "Print only errors and results", global, "-q"},
    {"debug", Switch, env, unset, "Print every event, SQL included", global, "-d"},
    {"print", Switch, env, "true", "Show what templates print()"},
    {"use_colors", Switch, env, "true", "Colour the output; by default, only on a terminal"},
    {"log_format", Text, env, "default", "The format of the output", global, "", log_formats},
    {"log_level", Text, env, "info", "The least level to print", global, "", log_levels},
    {"log_path", Text, env, unset, "The folder of dbt.log"},
    {"log_format_file", Text, env, "debug", "The format of dbt.log", global, "", log_formats},
    {"log_level_file", Text, env, "debug", "The least level to keep in dbt.log", global, "", log_levels},
    {"log_file_max_bytes", Integer, env, "10485760", "The size at which a new dbt.log is begun; 0 for never"},

    // Without effect: they tune dbt's parser, caches, tracking or wording.
    {"cache_selected_only", Switch, env, "false"},
    {"export_saved_queries", Switch, env, "false", "", "build"},
    {"hints_enabled", Switch, env},
    {"include_saved_query", Switch, env, "false", "", "build"},
    {"log_cache_events", Switch, env},
    {"macro_debugging", Switch, env, "false"},
    {"partial_parse", Switch, env, "true"},
    {"partial_parse_file_diff", Switch, env, "true"},
    {"partial_parse_file_path", Text, env},
    {"printer_width", Integer, env, "80"},
    {"send_anonymous_usage_stats", Switch, env, "false"},
    {"show_resource_report", Switch, env, "false"},
    {"single_threaded", Switch, env},
    {"skip_debug", Switch, no_env, unset, "", "init"},
    {"sqlparse", Text},
    {"static_parser", Switch, env, "true"},
    {"use_colors_file", Switch, env, "true"},
    {"use_experimental_parser", Switch, env},
    {"use_fast_test_edges", Switch, env, "false"},
    {"use_v2_parser", Switch},
    {"v2_parser", Text},

    // Without effect: they tune dbt 2's analysis of SQL, or which work it may save. The rows are the same.
    {"static_analysis", Text, no_env, unset, "", global, "", "off on baseline strict unsafe"},
    {"batch_tests", Switch, no_env, unset, "", "build test"},
    {"force_node_selection", Switch, no_env, unset, "", "build run seed snapshot test"},
    {"manage_state", Switch},
    {"run_cache_mode", Text, no_env, unset, "", "build run seed snapshot test"},
    {"skip_checks", Switch, no_env, unset, "", "run seed snapshot test compile parse retry"},
    {"skip_redundant_tests", Switch, no_env, unset, "", "build"},
    {"skip_semantic_manifest_validation", Switch},
    {"unchecked", Switch, no_env, unset, "", "show"},
    {"use_v2_compatible_package_downloads", Switch},

    // Refused when they are set: see option_checks.cpp.
    {"record_timing_info", Text, no_env, unset, "", global, "-r"},
    {"compute", Text},
    {"dirty", Switch},
    {"generate_info_schema", Switch},
    {"info", Text, no_env, unset, "", "show"},
    {"otel_file_name", Text},
    {"otel_parquet_file_name", Text},
    {"sampled", List, no_env, unset, "", "build run test compile show"},
    {"with_sample", Text, no_env, unset, "", "build run test compile show"},
    {"write_index", Switch, no_env, unset, "", global, "--use-index"},
    {"write_lineage", Switch},
    {"write_metadata", Switch},
    {"upload_to_artifacts_ingest_api", Switch, env, "false"},
};
// clang-format on

constexpr BehaviourFlag behaviours[] = {
    {"require_all_warnings_handled_by_warn_error", false},
    {"require_batched_execution_for_custom_microbatch_strategy", false},
    {"require_explicit_package_overrides_for_builtin_materializations", true},
    {"require_generic_test_arguments_property", true},
    {"require_nested_cumulative_type_params", false},
    {"require_ref_searches_node_package_before_root", false},
    {"require_resource_names_without_spaces", true},
    {"require_unique_project_resource_names", false},
    {"require_yaml_configuration_for_mf_time_spines", false},
    {"skip_nodes_if_on_run_start_fails", false},
    {"source_freshness_run_project_hooks", true},
    {"state_modified_compare_more_unrendered_values", false},
    {"state_modified_compare_vars", false},
    {"validate_macro_args", false},
};

}  // namespace

std::string Flag::spelling() const { return "--" + replace_all(name, "_", "-"); }

std::string Flag::variable_name(std::string_view prefix) const { return to_upper(name).insert(0, prefix); }

bool Flag::is_negated_by(std::string_view typed) const {
  return kind == Switch && typed.starts_with("--no-") && typed.substr(4) == spelling().substr(1);
}

bool Flag::answers_to(std::string_view typed) const {
  return typed == spelling() || has_word(aliases, typed) || is_negated_by(typed);
}

bool Flag::belongs_to(std::string_view which) const { return commands.empty() || has_word(commands, which); }

std::span<const Flag> flag_table() { return flags; }

const Flag* find_flag(std::string_view typed, std::string_view which) {
  for (const Flag& flag : flags) {
    if (flag.answers_to(typed) && flag.belongs_to(which)) return &flag;
  }
  return nullptr;
}

std::span<const BehaviourFlag> behaviour_flags() { return behaviours; }

bool has_word(std::string_view words, std::string_view word) {
  return !word.empty() && std::ranges::contains(split(words, ' '), word);
}

}  // namespace lauter::cli
