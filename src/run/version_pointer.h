#pragma once

#include "run/task.h"

namespace lauter::run {

/// If the task's node is a latest version with `latest_version_pointer`, builds the view of it that has the
/// model's plain name, and commits. Call once the node's own relation is in place.
void build_version_pointer(Task& task);

}  // namespace lauter::run
