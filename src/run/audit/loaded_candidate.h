#pragma once

#include "load/load.h"
#include "run/task.h"

namespace lauter::run {

/// Where the load of the task's source is tried out: its candidate, which starts as a copy of the raw table.
/// `task` must outlive the result.
load::Rehearsal rehearsal_for(Task& task);

}  // namespace lauter::run
