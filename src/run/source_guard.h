#pragma once

#include <span>

#include "run/run.h"

namespace lauter::run {

/// Throws "builds-in-source" if one of `nodes` would be built in a schema that a load of the project reads,
/// be that load selected or not, or if a load would fill the very table that it reads. It connects to nothing
/// but the target, and to that only to look up a table that is named without its schema.
void refuse_writing_to_sources(Run& run, std::span<const NodeId> nodes);

}  // namespace lauter::run
