#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// A row's `_load_id` says which load wrote it and which file it came from. It is the id of the load, a
// multiple of a million that rises from load to load, plus the number of the file, or 0 without one. So rows
// are traced with no further column, which a model's `select *` would pick up.
//
// These ids have 14 digits, which survive any client. State of version 1 went with random ids of 15 digits,
// so rows from that time are never taken for those of a file.

namespace lauter::load {

inline constexpr std::int64_t ids_per_load = 1'000'000;

/// The id for a table's first load. It is random, so that tables do not share ids.
std::int64_t random_load_id();

/// The rows of one version of a file: those with its number, written by the load `since` or a later one.
struct FileRows {
  std::int64_t number = 0;
  std::int64_t since = 0;
};

/// Writes SQL about the ids in one table. Each `id` is SQL for a row's `_load_id`.
struct RowIds {
  /// The ids of the table's first load that traced its rows, and of the load that is running.
  std::int64_t first = 0;
  std::int64_t current = 0;

  /// Whether the load `since`, or one between that and the running load, wrote the row.
  std::string is_from_load(std::string_view id, std::int64_t since) const;
  /// Whether nothing is known of where the row came from.
  std::string is_untraced(std::string_view id) const;
  /// The number of the row's file; 0 if it has none or is untraced.
  std::string file_number(std::string_view id) const;
  /// Whether an earlier load wrote the row from one of these files. Never NULL.
  std::string is_from_files(std::string_view id, std::span<const FileRows> files) const;
};

}  // namespace lauter::load
