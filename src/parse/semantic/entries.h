#pragma once

#include <vector>

#include "parse/semantic/semantic.h"

namespace lauter::parse::semantic {

project::Node read_metric(ParseState& state, const ProjectFile& file, const Fields& fields);
/// A metric in the form of dbt 1.12, which has no `type_params`. `owner` is the semantic model of the model
/// that lists it, or null.
project::Node read_flat_metric(ParseState& state, const ProjectFile& file, const Fields& fields,
                               const project::Node* owner);
project::Node read_saved_query(ParseState& state, const ProjectFile& file, const Fields& fields);
void read_semantic_model(ParseState& state, const ProjectFile& file, const Fields& fields,
                         std::vector<project::Node>& out);

/// The node of an entry, with its config, group and description.
project::Node begin_node(ParseState& state, project::ResourceType type, const ProjectFile& file,
                         const Fields& fields);

// Each of these gives a field in manifest form, and None if it is absent.

Value text_field(const Fields& fields, std::string_view key);
Value integer_field(const Fields& fields, std::string_view key);
/// One of `choices`, written in any case of letters.
Value word_field(const Fields& fields, std::string_view key, Words choices);
/// The same, but it must be there.
Value required_word(const Fields& fields, std::string_view key, Words choices);
/// `percentile`, as a float.
Value percentile_field(const Fields& fields);
/// A unit of time, from "nanosecond" to "year".
Value granularity_field(const Fields& fields, std::string_view key);
/// One condition or a list of them.
Value filter_field(const Fields& fields, std::string_view key);
/// SQL, which YAML may have read as a number or a boolean.
Value expression_field(const Fields& fields);

inline constexpr Words aggregations = {"sum",         "min",     "max",        "count", "count_distinct",
                                       "sum_boolean", "average", "percentile", "median"};

/// From the shortest to the longest.
inline constexpr Words granularities = {"nanosecond", "microsecond", "millisecond", "second",
                                        "minute",     "hour",        "day",         "week",
                                        "month",      "quarter",     "year"};

}  // namespace lauter::parse::semantic
