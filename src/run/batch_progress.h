#pragma once

#include "run/batches.h"
#include "run/mark.h"

namespace lauter::run {

/// How far a microbatch model's table is filled, so that a run after a pause or a failure leaves no gap.
///
/// Usually the table's latest `event_time` tells. Where it would mislead, a Mark holds the first batch that
/// is still to build: after a batch failed and later ones did not, and when the latest batches had no rows.
class BatchProgress {
 public:
  /// For the model's own table, even if the task builds a stand-in. `rules.start` plays no part.
  BatchProgress(Task& task, const BatchRules& rules);

  /// Where a run must start that adds to the table: at its lookback, or earlier if the table ends earlier.
  Micros start_of_increment();
  /// Call before a run replaces the table, so that an earlier mark cannot outlast it.
  void note_restart();
  /// Call before a run that is told to add batches from `start` on. They would hide a gap before them.
  void note_jump(Micros start);
  /// Call for the first batch that fails.
  void note_failure(Micros start);
  /// Call when the table has every batch up to the end. `first` is the start of this run's first.
  void note_completion(Micros first);

 private:
  /// The start of the first batch that the table may lack or hold only in part.
  Micros first_open_batch();
  /// Where the run after one whose last batch started at `last` has to start.
  Micros resumed_after(Micros last) const;
  /// Moves `start` past the batches whose rows the model's inputs no longer have.
  Micros spare_expired_rows(Micros start);
  /// The table's latest event before `limit`. Nothing if it has none, or no such column.
  std::optional<Micros> latest_event(Micros limit);
  void mark_batch(Micros start);

  Task& task_;
  const Node& model_;
  BatchRules rules_;
  Micros begin_;
  /// Where the batches start if nothing was missed.
  Micros lookback_start_;
  context::Scope scope_;
  Mark mark_;
};

}  // namespace lauter::run
