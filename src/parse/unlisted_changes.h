#pragma once

#include <vector>

#include "context/invocation.h"
#include "graph/selector.h"

namespace lauter::parse {

/// For each node, whether it may use a project var that differs from the one behind `previous`, the dict of
/// an earlier manifest.json, or one of `changed_macros`. Parsing runs only some branches of a template, so
/// this follows every name in the node's templates, and in all the macros and vars that those name. Empty if
/// nothing has changed, or if `previous` holds no digests of vars, as dbt's manifests do not.
std::vector<graph::UnlistedChanges> find_unlisted_changes(const context::Invocation& invocation,
                                                          const Value& previous,
                                                          const StringSet& changed_macros);

}  // namespace lauter::parse
