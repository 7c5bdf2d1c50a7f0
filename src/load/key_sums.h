#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "warehouse/bulk.h"

// Two databases can tell whether they have the same keys by each adding up a hash of them. The arithmetic is
// such that every engine gets the same sum.

namespace lauter::load {

struct KeySum {
  std::int64_t count = 0;
  std::int64_t total = 0;

  bool operator==(const KeySum&) const = default;
};

/// A column of a key, on one engine.
struct KeyColumn {
  /// As written in SQL.
  std::string name;
  warehouse::DataType type;
};

/// Whether two engines hash a column alike, given its type on each. Other columns are left out of the sum.
bool hashes_alike(const warehouse::BulkPath& first, const warehouse::DataType& first_type,
                  const warehouse::BulkPath& second, const warehouse::DataType& second_type);

/// A query for the count and the total of the rows in `from`, which may go on with `where` and `group by`.
std::string key_sum_query(const warehouse::BulkPath& engine, std::span<const KeyColumn> hashed,
                          std::string_view from);
/// Runs such a query.
KeySum read_key_sum(warehouse::BulkPath& engine, std::string_view query);

}  // namespace lauter::load
