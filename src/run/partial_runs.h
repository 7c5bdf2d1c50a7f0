#pragma once

#include "run/task.h"

// `--empty` and `--sample` build from inputs that lack rows. A table or view is whole again after its next
// build, but an incremental model and a snapshot remember. So such a run leaves their rows alone, and puts a
// Mark on what it did fill, for later runs not to take it for whole.

namespace lauter::run {

/// Whether this run must only rehearse the task's node, since its table has history that the run would spoil.
bool must_rehearse(Task& task);
/// Has the warehouse check the node's SQL, and gives an incremental model its new columns. No row changes.
void rehearse(Task& task);

/// Call before a model or snapshot is compiled. A model that a partial run filled is made to build as under
/// `--full-refresh`. Throws if a snapshot, or a microbatch model that has rows, would read what a partial run
/// left in a model above it.
void heed_thinned_rows(Task& task);
/// Call once the task's node is built and published, to put or remove its mark.
void note_built(Task& task);

}  // namespace lauter::run
