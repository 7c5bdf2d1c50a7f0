#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "project/node.h"

namespace lauter::project {

enum class Status : std::uint8_t {
  Success,
  Error,
  Skipped,
  PartialSuccess,
  NoOp,
  Pass,
  Warn,
  Fail,
  RuntimeError
};

/// dbt's word for it, such as "partial success".
std::string_view to_string(Status status);
std::optional<Status> status_named(std::string_view name);
/// Whether it is an error or a failure, whole or in part.
bool is_failure(Status status);

/// Microseconds since 1970, UTC.
using Micros = std::int64_t;

struct Timing {
  /// "compile" or "execute".
  std::string_view name;
  Micros started_at = 0;
  Micros completed_at = 0;
};

struct Batch {
  Micros start = 0;
  Micros end = 0;
};

struct BatchResults {
  std::vector<Batch> successful;
  std::vector<Batch> failed;
};

/// A few rows to show to the user, as text.
struct RowSample {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
};

struct Freshness {
  Micros max_loaded_at = 0;
  Micros snapshotted_at = 0;
};

/// What became of one node.
struct Result {
  /// Null for a macro that `run-operation` ran.
  const Node* node = nullptr;
  std::string unique_id;
  Status status = Status::Success;
  std::optional<std::string> message;
  std::optional<std::int64_t> failures;
  /// A dict, or undefined for an empty one.
  Value adapter_response;
  std::vector<Timing> timing;
  std::string thread_id;
  double execution_seconds = 0;
  /// Null unless the node was compiled. Owned by the run.
  const Compiled* compiled = nullptr;
  std::optional<BatchResults> batch_results;
  std::optional<Freshness> freshness;

  /// Why it ended in an error.
  std::optional<Diagnostic> error;
  /// The first rows that a test failed or warned on.
  std::optional<RowSample> failing_rows;
};

/// Follows a run, for the terminal. Calls come from any thread.
class Progress {
 public:
  virtual ~Progress() = default;

  /// `total` counts the nodes that will get a result, hooks included.
  virtual void run_started(std::size_t total, std::size_t threads) = 0;
  virtual void node_started(const Node& node) = 0;
  /// A node that moves rows has done `step`, such as "read", to `rows` of them. `total` is 0 if unknown.
  virtual void rows_moved(const Node& /*node*/, std::string_view /*step*/, std::int64_t /*rows*/,
                          std::int64_t /*total*/) {}
  /// A skipped node finishes without having started.
  virtual void node_finished(const Result& result) = 0;
  virtual void run_finished(std::span<const Result> results, double seconds) = 0;
};

}  // namespace lauter::project
