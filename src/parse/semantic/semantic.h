#pragma once

#include <vector>

#include "parse/property_file.h"

namespace lauter::parse {

/// Adds to `out` the node of an entry of `semantic_models`, `metrics` or `saved_queries`, enabled or not,
/// and the metrics that a semantic model's measures create. Throws for a fault in the entry. Thread-safe.
void read_semantic_entry(ParseState& state, const PropertyFile& file, const PropertyEntry& entry,
                         std::vector<project::Node>& out);

/// Adds to `out` the semantic model and the metrics that a model's own entry declares, as in dbt 1.12, and
/// puts the `dimension` and `entity` of the model's `columns` in manifest form. Throws as above.
void read_model_semantics(ParseState& state, const ProjectFile& file, const Fields& entry,
                          std::span<const Fields> columns, project::Node& model,
                          std::vector<project::Node>& out);

/// Ties semantic models to their relations and metrics to their inputs, and checks the time spines. Call
/// once the manifest is indexed and its references are resolved. Faults go to `state.errors`.
void link_semantic_nodes(ParseState& state);

}  // namespace lauter::parse
