#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "run/compare/compare.h"
#include "warehouse/data_type.h"

namespace lauter::run {

struct MatchedSide : warehouse::TypedColumn {
  /// Whether it is text of a fixed length, whose trailing spaces are no part of its value.
  bool is_padded = false;
};

/// A column before and after.
using MatchedColumn = std::array<MatchedSide, 2>;

/// The columns that both tables have and that the rules need. Adds to `changes` those that came, went or
/// changed their type. Between engines a type counts as changed only if its values are of another sort, such
/// as text for numbers.
std::vector<MatchedColumn> match_columns(const std::array<ComparedTable, 2>& tables,
                                         const ComparisonRules& rules, std::vector<ColumnChange>& changes);

/// The position of `name`, or else of a name that differs from it only in case.
std::optional<std::size_t> find_name(std::span<const std::string_view> names, std::string_view name);

}  // namespace lauter::run
