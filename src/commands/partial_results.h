#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "project/results.h"

namespace lauter::commands {

/// Passes on a run's progress and keeps its results so far, so that they can be written even if the run
/// never ends. Thread-safe.
class PartialResults final : public project::Progress {
 public:
  /// `shown` must outlive this object.
  explicit PartialResults(project::Progress& shown) : shown_(shown) {}

  /// From now on the command owes results: one for each of `nodes`, and any that node_finished() is given.
  void expect(std::vector<const project::Node*> nodes);
  /// The same for a command whose only result is no node's. `unfinished` is what it has until it ends.
  void expect(project::Result unfinished);

  /// Runs `write`, which writes the final results. Nothing is owed after that.
  void settle(const std::function<void()>& write);
  /// If results are still owed, gives them to `write`, with the unfinished nodes as skipped.
  void salvage(const std::function<void(std::span<const project::Result>)>& write);

  void run_started(std::size_t total, std::size_t threads) override { shown_.run_started(total, threads); }
  void node_started(const project::Node& node) override { shown_.node_started(node); }
  void rows_moved(const project::Node& node, std::string_view step, std::int64_t rows,
                  std::int64_t total) override {
    shown_.rows_moved(node, step, rows, total);
  }
  void node_finished(const project::Result& result) override;
  void run_finished(std::span<const project::Result> results, double seconds) override {
    shown_.run_finished(results, seconds);
  }

 private:
  project::Progress& shown_;
  std::mutex mutex_;
  bool are_owed_ = false;
  std::vector<const project::Node*> expected_;
  std::vector<project::Result> results_;
};

/// Adds a result for each of `nodes` that has none, which says that an interrupt skipped it.
void skip_what_is_left(std::span<const project::Node* const> nodes, std::vector<project::Result>& results);

}  // namespace lauter::commands
