#pragma once

#include <string>
#include <string_view>

#include "load/modes.h"

namespace lauter::load {

/// Writes the SQL that says which of a key's versions is the newest. A later cursor comes first, then the
/// later file, and then the row that was read last. A row without a cursor is older than any with one.
///
/// A time far in the future is taken for a mistake: the next version with a sound time replaces it.
class Versions {
 public:
  /// Both must outlive it.
  Versions(const Writer& writer, const WritePlan& plan);

  /// "a, b": the key's columns.
  std::string key() const;
  /// Whether the rows with these two aliases have one key.
  std::string same_key(std::string_view first, std::string_view second) const;
  /// Whether they differ in any column.
  std::string differ(std::string_view first, std::string_view second) const;

  /// A query for the `_lauter_order` of each key's newest version among the rows of a stage.
  std::string newest_in(std::string_view staged) const;
  /// Whether the staged row `fresh` may replace the table's row `held`.
  std::string is_fresh_newer() const;
  /// What follows `order by` to put the newest of the table's own rows first.
  std::string newest_held_first() const;

 private:
  /// Whether `fresh` is the newer by its cursor and its file.
  std::string has_fresh_later_version() const;
  /// The cursor of the row with that alias, or of the only row in sight, in a form that sorts.
  std::string cursor_of(std::string_view alias = "") const;
  std::string latest_cursor_first() const;

  const Writer& writer_;
  const WritePlan& plan_;
  bool has_cursor_;
  bool is_time_;
  std::string far_future_;
};

}  // namespace lauter::load
