#pragma once

#include <optional>
#include <string>
#include <string_view>

// Dates with the year last, such as `31/01/2024` or `1/31/24 5:30 PM`.

namespace lauter::tables {

/// What the dates of a column, or of a whole file, show of the order of day and month.
struct DayOrderClues {
  /// The first date that can only have its day first, the first that can only have its month first, and the
  /// first that changes with the order but does not show it. Each is empty if there is none.
  std::string day_first = {};
  std::string month_first = {};
  std::string unclear = {};
  /// Whether there is any date with the year last.
  bool has_dates = false;

  /// Any text will do.
  void see(std::string_view cell);
  /// Whether the day comes first; nothing unless the dates show one order.
  std::optional<bool> is_day_first() const;
};

/// Such a date in ISO's form, with its time if it has one. Nothing for other text.
std::optional<std::string> as_iso_date(std::string_view cell, bool is_day_first);

}  // namespace lauter::tables
