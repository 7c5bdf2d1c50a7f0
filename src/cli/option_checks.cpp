#include "cli/option_checks.h"

#include <fmt/format.h>

#include "base/datetime.h"
#include "base/diagnostic.h"
#include "cli/flag_table.h"

namespace lauter::cli {
namespace {

/// Each flag that lauter does not carry out, with the way round.
constexpr std::pair<std::string_view, std::string_view> unsupported[] = {
    {"compute", "leave it out: lauter runs all SQL in the target's warehouse"},
    {"dirty", "select with `--select state:modified --state DIR`"},
    {"generate_info_schema", "leave it out, and read manifest.json or `lauter ls --output json`"},
    {"info", "read manifest.json or `lauter ls --output json`"},
    {"otel_file_name", "use `--log-format-file json` for events that a program can read"},
    {"otel_parquet_file_name", "use `--log-format-file json` for events that a program can read"},
    {"record_timing_info", "leave it out"},
    {"sampled", "use --sample to read a window of time, or --empty"},
    {"upload_to_artifacts_ingest_api", "leave it out"},
    {"with_sample", "use --sample to read a window of time, or --empty"},
    {"write_index", "leave it out; `lauter docs generate` needs no index"},
    {"write_lineage", "use `lauter lineage --output json`"},
    {"write_metadata", "leave it out, and read manifest.json"},
};

constexpr std::pair<std::string_view, std::string_view> exclusive[] = {
    {"warn_error", "warn_error_options"}, {"select", "inline"}, {"selector", "inline"}, {"select", "models"},
    {"resource_types", "models"},
};

std::string spelling(std::string_view name) { return Flag{name, FlagKind::Text}.spelling(); }

void check_event_times(const project::Options& options) {
  const auto start = parse_iso_time(options.text("event_time_start"));
  const auto end = parse_iso_time(options.text("event_time_end"));
  if (start.has_value() != end.has_value()) {
    throw Error("invalid-option", "--event-time-start and --event-time-end go together")
        .hint("give both, or neither");
  }
  if (start && end && start->moment() >= end->moment()) {
    throw Error("invalid-option", "--event-time-start must be before --event-time-end")
        .hint("the end is exclusive: for one day, end on the next");
  }
}

}  // namespace

void check_options(const project::Options& options) {
  const auto is_asked = [&](std::string_view name) { return options.was_given(name) && options.flag(name); };
  for (const auto& [name, way_round] : unsupported) {
    // "remote" is dbt's word for the warehouse.
    if (!is_asked(name) || (name == "compute" && options.text(name) == "remote")) continue;
    throw Error("unsupported", spelling(name) + " is not supported").hint(std::string(way_round));
  }
  for (const auto& [first, second] : exclusive) {
    if (is_asked(first) && is_asked(second)) {
      throw Error("invalid-option",
                  fmt::format("{} cannot be used with {}", spelling(first), spelling(second)))
          .hint("keep one of the two");
    }
  }
  if (options.was_given("threads") && options.get("threads").as_int() < 1) {
    throw Error("invalid-option", "--threads must be at least 1");
  }
  if (options.flag("reload") && !options.flag("select") && !options.flag("selector")) {
    throw Error("invalid-option", "--reload needs --select")
        .hint("name the tables to read again, as in `--select source:shop.orders`");
  }
  check_event_times(options);
}

}  // namespace lauter::cli
