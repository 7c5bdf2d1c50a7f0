#pragma once

#include <vector>

#include "graph/selector.h"
#include "run/survey/query_check.h"
#include "run/validate/validation.h"

// The checks of one node. Each adds errors and warnings to `found.errors`.

namespace lauter::run {

/// The columns that descriptions, keys and a contract name must be there.
void check_declared_columns(const Survey& survey, Task& task, Surveyed& found);
/// So must those in a unit test's rows.
void check_fixture_columns(const Survey& survey, Task& task, Surveyed& found);
/// And those that a semantic model's entities, dimensions, measures and own metrics read.
void check_semantic_model(const Survey& survey, const graph::Graph& graph, Task& task, Surveyed& found);

/// Tables that are named without `ref` or `source`.
void check_table_names(Task& task, Surveyed& found);
/// The query of an incremental run, and what in it makes the table drift.
void check_incremental_run(const Survey& survey, Task& task, Surveyed& found);

/// The incremental models whose logic, or that of a node above them, is not that of the state's manifest.
/// Either the model or the changed node must be among `nodes`.
std::vector<Finding> find_changed_logic(const graph::SelectionContext& context,
                                        std::span<const NodeId> nodes);

inline void add_warning(Surveyed& found, const Error& warning) {
  found.errors.emplace_back(warning.diagnostic()).severity = Severity::Warning;
}

// materialization.cpp

/// Whether the materialization exists, and the columns of the model's indexes.
void check_materialization(const Survey& survey, Task& task, Surveyed& found);
/// Whether a later run of an incremental model, which `query` is, can be added to its table.
void check_increment(const Survey& survey, Task& task, QueryCheck& query, Surveyed& found);

// For the checks' own use.

/// The first `word` in the file of `from`, from there on; else `from`.
Span find_word(Span from, std::string_view word);
/// Reports `name`, from the node's config `setting`, unless it is a column or an expression.
void check_named_column(const Node& node, const Shape& shape, std::string_view setting, std::string_view name,
                        Surveyed& found);

}  // namespace lauter::run
