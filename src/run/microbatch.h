#pragma once

#include "run/task.h"

namespace lauter::run {

/// Whether the node is an incremental model whose strategy is `microbatch`.
bool is_microbatch(const Node& node);
/// Whether the task's model is a microbatch model. A project's own `get_incremental_microbatch_sql` gets
/// one call for all rows instead, unless its flags ask for batches.
bool runs_in_batches(const Task& task);

/// Warns if `--event-time-start` or `--event-time-end` is given, and some of these models take no notice of
/// it.
void warn_of_ignored_event_times(const Run& run, std::span<const NodeId> nodes);

/// Call once an audit has published the model's batches: those of `span`, or without one a whole new table.
void note_published_batches(Task& task, std::optional<project::Batch> span);

/// The `model.batch` of the last batch that this run would build.
Value present_batch(const Task& task);

/// Builds each batch in order, in a transaction of its own. A failed batch does not stop the later ones,
/// unless it is the first. If `read_as_this` is given, it is the `this` of the model's query.
void build_in_batches(Task& task, const warehouse::Relation* read_as_this = nullptr);

}  // namespace lauter::run
