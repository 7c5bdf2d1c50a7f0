#include "cli/run_summary.h"

#include <fmt/format.h>

#include <utility>

#include "cli/node_data.h"
#include "cli/node_text.h"

namespace lauter::cli {
namespace {

using project::Result;
using project::Status;

/// dbt's tally, which counts nodes of every kind together.
struct Tally {
  std::size_t pass = 0;
  std::size_t warn = 0;
  std::size_t error = 0;
  std::size_t skip = 0;
  std::size_t no_op = 0;

  std::size_t& count_of(Status status) {
    if (is_failure(status)) return error;
    if (status == Status::Warn) return warn;
    if (status == Status::Skipped) return skip;
    return status == Status::NoOp ? no_op : pass;
  }
};

void report_problem(Console& console, const Result& result) {
  const bool failed = is_failure(result.status);
  const Level level = failed ? Level::Error : Level::Warn;
  const auto data = [&] {
    return result.node && console.wants_data() ? finished_node_data(result) : Value();
  };

  console.info("Formatting", "");
  if (const project::Node* node = result.node) {
    const std::string heading = fmt::format("{} in {} {} ({})", failed ? "Failure" : "Warning",
                                            kind_name(node->type), node->name, node->original_file_path);
    console.emit_painted({level, failed ? "RunResultFailure" : "RunResultWarning", heading, data()},
                         paint(heading, status_tint(result.status), console.colour()));
  }
  if (result.error) {
    console.report("RunResultError", *result.error, data());
  } else if (result.message) {
    const Event event{level, failed ? "RunResultError" : "RunResultWarningMessage", *result.message, data()};
    if (event.data.is_dict()) event.data.as_dict().set("msg", *result.message);
    console.emit(event);
  }
  if (result.failing_rows && !result.failing_rows->rows.empty()) {
    console.info("FailingRows", "The first rows:\n" + format_rows(*result.failing_rows));
  }
  if (!result.node) return;
  if (result.compiled && result.compiled->compiled_path) {
    console.info("SQLCompiledPath", "Compiled code: " + *result.compiled->compiled_path);
  }
  if (result.node->type == project::ResourceType::Test && result.node->relation_name && !result.error) {
    console.info("CheckNodeTestFailure", "All rows: select * from " + *result.node->relation_name);
  }
}

}  // namespace

void report_problems(Console& console, std::span<const Result> results) {
  for (const Result& result : results) {
    if (result.status == Status::Warn && !result.freshness) report_problem(console, result);
  }
  // All the nodes that wait for a first load have one and the same error.
  bool has_told_to_load = false;
  for (const Result& result : results) {
    const bool lacks_load = result.error && result.error->code == "source-not-loaded";
    if (lacks_load && std::exchange(has_told_to_load, true)) continue;
    if (is_failure(result.status)) report_problem(console, result);
  }
}

void report_totals(Console& console, std::span<const Result> results, double seconds) {
  Tally tally;
  for (const Result& result : results) ++tally.count_of(result.status);

  console.info("Formatting", "");
  const std::string summary = fmt::format("{} in {}", summarize(results), format_duration(seconds));
  const Tint tint = tally.error > 0 ? Tint::Red : (tally.warn > 0 ? Tint::Yellow : Tint::Green);
  console.emit_painted({Level::Info, "EndOfRunSummary", summary,
                        Value::dict({{"num_errors", tally.error}, {"num_warnings", tally.warn}})},
                       paint(summary, tint, console.colour()));

  const std::string line = fmt::format("Done. PASS={} WARN={} ERROR={} SKIP={} NO-OP={} TOTAL={}", tally.pass,
                                       tally.warn, tally.error, tally.skip, tally.no_op, results.size());
  const Value stats = Value::dict({
      {"error", tally.error},
      {"noop", tally.no_op},
      {"pass", tally.pass},
      {"skip", tally.skip},
      {"total", results.size()},
      {"warn", tally.warn},
  });
  console.emit({Level::Info, "StatsLine", line, Value::dict({{"stats", stats}})});
}

}  // namespace lauter::cli
