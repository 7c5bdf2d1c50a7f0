#pragma once

#include "commands/job.h"
#include "site/site.h"

namespace lauter::commands {

// Parts of site::Facts. The site does without what cannot be had, so these report an error and go on.

/// From sources.json.
Value freshness_facts(const context::Invocation& invocation);
/// From the state that loads keep in the warehouse.
Value load_facts(Job& job);
/// Of the models and snapshots among `nodes`, and of all that is upstream of them. `catalog` is catalog.json.
std::vector<std::vector<site::ColumnOrigin>> column_facts(Job& job, std::span<const NodeId> nodes,
                                                          const Value& catalog);

}  // namespace lauter::commands
