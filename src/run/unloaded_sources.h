#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "project/results.h"
#include "run/run.h"

namespace lauter::run {

/// Explains failures that come from a source which has a load, but no table yet. It looks only once a node
/// has failed, so it costs a run nothing, and stops no model that copes without the table. Thread-safe.
class UnloadedSources {
 public:
  /// `run` must outlive it.
  explicit UnloadedSources(Run& run) : run_(run) {}

  /// Every such failure is given the same "source-not-loaded" error, which names all the sources that the run
  /// lacks. Any other result stays as it is.
  void explain(project::Result& result);

 private:
  bool lacks_table(const Node& source);
  /// Adds the sources without a table that the node reads, directly or through ephemeral models.
  void collect(const Node& reader, std::vector<const Node*>& sources, std::vector<bool>& is_visited);

  Run& run_;
  std::mutex mutex_;
  std::optional<Diagnostic> explanation_;
};

}  // namespace lauter::run
