#pragma once

#include <vector>

#include "graph/schedule.h"
#include "run/task.h"

namespace lauter::run {

/// Does `work` on each node of the plan, on the profile's threads, and gives one result for each, in the
/// order that they ended. Nodes below a failure are skipped, as are all that an interrupt or `--fail-fast`
/// cut short. `progress` hears of every node but ephemeral models.
std::vector<project::Result> execute_plan(Run& run, const graph::Plan& plan, const Work& work,
                                          project::Progress& progress);

/// The result of a node that did not run.
project::Result skipped_result(const Node& node, std::optional<std::string> reason = {});

/// What `build` does with a node of any kind.
void build_node(Task& task);

}  // namespace lauter::run
