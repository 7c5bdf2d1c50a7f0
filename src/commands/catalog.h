#pragma once

#include "commands/job.h"
#include "run/catalog.h"

namespace lauter::commands {

/// Writes catalog.json for those nodes, and reports the databases that could not be read.
Outcome write_catalog(const context::Invocation& invocation, std::span<const NodeId> nodes,
                      const run::Catalog& catalog);

/// Under --write-catalog, reads the catalog of the whole project from the warehouse and writes it.
Outcome write_catalog_if_asked(Job& job);

}  // namespace lauter::commands
