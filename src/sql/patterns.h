#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

// Searches in a tree from Parser::parse(), for what makes an incremental model drift.

namespace lauter::sql {

struct Sighting {
  std::string name;
  std::optional<std::size_t> offset;
};

/// The calls of window functions, by the function's name.
std::vector<Sighting> find_windows(const Value& query);

/// The comparisons that keep only rows from the latest value in `table` on, with nothing taken off that
/// value. Each is named after the column that it filters.
std::vector<Sighting> find_filters_without_lookback(const Value& query, std::string_view table);

}  // namespace lauter::sql
