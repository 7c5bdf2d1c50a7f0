#include "tables/day_order.h"

#include <fmt/format.h>

#include <charconv>

#include "base/text.h"

namespace lauter::tables {
namespace {

struct YearLastDate {
  int first = 0;
  int second = 0;
  int year = 0;
  char mark = 0;
  bool has_short_year = false;
  std::string_view time = {};
};

/// Takes a number off the front of `text`, and returns how many digits it had.
std::size_t take_date_field(std::string_view& text, int& field) {
  if (text.empty() || !is_ascii_digit(text[0])) return 0;
  const auto digits =
      static_cast<std::size_t>(std::from_chars(text.begin(), text.end(), field).ptr - text.begin());
  text.remove_prefix(digits);
  return digits;
}

std::optional<YearLastDate> parse_year_last(std::string_view text) {
  YearLastDate date;
  for (int* const field : {&date.first, &date.second}) {
    const std::size_t digits = take_date_field(text, *field);
    if (digits < 1 || digits > 2 || *field > 31 || text.find_first_of("/.-") != 0) return std::nullopt;
    date.mark = text[0];
    text.remove_prefix(1);
  }
  const std::size_t digits = take_date_field(text, date.year);
  if ((digits != 2 && digits != 4) || (!text.empty() && text[0] != ' ' && text[0] != 'T'))
    return std::nullopt;
  date.has_short_year = digits == 2;
  // This is POSIX's rule for years of two digits.
  if (date.has_short_year) date.year += date.year < 69 ? 2000 : 1900;
  if (!text.empty()) date.time = trim(text.substr(1));
  return date;
}

/// "5:30 PM" becomes "17:30:00". What is not a time of day stays as it is, for the warehouse to refuse.
std::string on_24_hour_clock(std::string_view time) {
  const std::string lower = to_lower(time);
  const bool has_half = lower.ends_with("am") || lower.ends_with("pm");
  std::string_view rest = has_half ? trim(time.substr(0, time.size() - 2)) : time;
  int hour = 0;
  if (take_date_field(rest, hour) == 0 || (has_half && hour > 12)) return std::string(time);
  if (has_half) hour = hour % 12 + (lower.ends_with("pm") ? 12 : 0);
  return fmt::format("{:02}{}{}", hour, rest, rest.size() == 3 ? ":00" : "");
}

}  // namespace

void DayOrderClues::see(std::string_view cell) {
  const std::optional<YearLastDate> date = parse_year_last(cell);
  if (!date) return;
  has_dates = true;
  // `24-01-31` may even have its year first.
  const bool shows_nothing = date->mark == '-' && date->has_short_year;
  if (date->first == date->second && !shows_nothing) return;
  // Those who write dates with points put the day first.
  std::string& example = shows_nothing                           ? unclear
                         : date->second > 12                     ? month_first
                         : date->first > 12 || date->mark == '.' ? day_first
                                                                 : unclear;
  if (example.empty()) example = cell;
}

std::optional<bool> DayOrderClues::is_day_first() const {
  return day_first.empty() == month_first.empty() ? std::nullopt : std::optional(month_first.empty());
}

std::optional<std::string> as_iso_date(std::string_view cell, bool is_day_first) {
  const std::optional<YearLastDate> date = parse_year_last(cell);
  if (!date) return std::nullopt;
  const std::string day =
      fmt::format("{:04}-{:02}-{:02}", date->year, is_day_first ? date->second : date->first,
                  is_day_first ? date->first : date->second);
  return date->time.empty() ? day : day + ' ' + on_24_hour_clock(date->time);
}

}  // namespace lauter::tables
