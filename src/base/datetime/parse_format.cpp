#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/datetime/calendar.h"
#include "base/diagnostic.h"
#include "base/regex.h"
#include "base/text.h"

namespace lauter {
namespace {

constexpr std::string_view month_names =
    "january|february|march|april|may|june|july|august|september|october|november|december";
constexpr std::string_view weekday_names = "monday|tuesday|wednesday|thursday|friday|saturday|sunday";

/// What the directive matches; empty if there is no such directive.
std::string_view pattern_of(char directive) {
  switch (directive) {
    case 'Y':
    case 'G':
      return "[0-9]{4}";
    case 'y':
      return "[0-9]{2}";
    case 'm':
    case 'I':
      return "1[0-2]|0?[1-9]";
    case 'd':
      return "3[01]|[12][0-9]|[0 ]?[1-9]";
    case 'j':
      return "36[0-6]|3[0-5][0-9]|[12][0-9]{2}|0?[1-9][0-9]|0{0,2}[1-9]";
    case 'H':
      return "2[0-3]|[01]?[0-9]";
    case 'M':
      return "[0-5]?[0-9]";
    case 'S':
      return "6[01]|[0-5]?[0-9]";
    case 'f':
      return "[0-9]{1,6}";
    case 'U':
    case 'W':
    case 'V':
      return "5[0-3]|[0-4]?[0-9]";
    case 'w':
      return "[0-6]";
    case 'u':
      return "[1-7]";
    case 'p':
      return "am|pm";
    case 'B':
      return month_names;
    case 'b':
      return "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
    case 'A':
      return weekday_names;
    case 'a':
      return "mon|tue|wed|thu|fri|sat|sun";
    case 'z':
      return "[+-][0-9]{2}:?[0-5][0-9](?::?[0-5][0-9])?|(?-i:Z)";
    case 'Z':
      return "utc|gmt";
    default:
      return {};
  }
}

/// Adds to `pattern` one group for each directive of `format`, and its letter to `directives`.
void translate(std::string_view format, std::string& pattern, std::string& directives) {
  for (std::size_t i = 0; i < format.size(); ++i) {
    const auto next = static_cast<unsigned char>(format[i]);
    if (std::isspace(next)) {
      if (!pattern.ends_with("\\s+")) pattern += "\\s+";
    } else if (next != '%') {
      pattern.append(std::ispunct(next) ? "\\" : "") += format[i];
    } else if (const char directive = ++i < format.size() ? format[i] : ' '; directive == '%') {
      pattern += '%';
    } else if (directive == 'c' || directive == 'x' || directive == 'X') {
      translate(directive == 'c'   ? "%a %b %d %H:%M:%S %Y"
                : directive == 'x' ? "%m/%d/%y"
                                   : "%H:%M:%S",
                pattern, directives);
    } else if (pattern_of(directive).empty() || directives.contains(directive)) {
      throw Error("value-error", fmt::format("strptime cannot use %{} in '{}'", directive, format));
    } else {
      pattern += fmt::format("({})", pattern_of(directive));
      directives += directive;
    }
  }
}

int position_among(std::string_view names, std::string_view start) {
  int position = 0;
  for (const std::string_view name : split(names, '|')) {
    if (equals_ignoring_case(name.substr(0, start.size()), start)) break;
    ++position;
  }
  return position;
}

/// The fields found so far.
class Fields {
 public:
  void read(char directive, std::string_view text) {
    CivilTime& civil = time_.civil;
    const int number =
        std::isdigit(static_cast<unsigned char>(text.back())) ? std::stoi(std::string(text)) : 0;
    switch (directive) {
      case 'Y':
        civil.year = number;
        break;
      case 'y':
        civil.year = number + (number <= 68 ? 2000 : 1900);
        break;
      case 'G':
        iso_year_ = number;
        break;
      case 'm':
        civil.month = number;
        break;
      case 'B':
      case 'b':
        civil.month = position_among(month_names, text) + 1;
        break;
      case 'd':
        civil.day = number;
        break;
      case 'j':
        day_of_year_ = number;
        break;
      case 'H':
        civil.hour = number;
        break;
      case 'I':
        twelve_hour_ = number % 12;
        break;
      case 'p':
        afternoon_ = equals_ignoring_case(text, "pm");
        break;
      case 'M':
        civil.minute = number;
        break;
      case 'S':
        civil.second = number;
        break;
      case 'f':
        civil.microsecond = std::stoi(fmt::format("{:0<6}", text));
        break;
      case 'U':
      case 'W':
      case 'V':
        week_ = {directive, number};
        break;
      case 'A':
      case 'a':
        weekday_ = position_among(weekday_names, text);
        break;
      case 'w':
      case 'u':
        weekday_ = (number + 6) % 7;
        break;
      case 'z':
        read_offset(text);
        break;
      default:
        break;
    }
  }

  /// Nothing if the fields contradict each other or say too little.
  std::optional<ParsedTime> finish() {
    CivilTime& civil = time_.civil;
    if (twelve_hour_) civil.hour = *twelve_hour_ + (afternoon_ ? 12 : 0);
    if (iso_year_ || week_.first == 'V') {
      if (!iso_year_ || week_.first != 'V' || !weekday_) return std::nullopt;
      const auto date = from_iso_week({*iso_year_, week_.second, *weekday_ + 1});
      if (!date) return std::nullopt;
      set_date(day_number(*date));
    } else if (day_of_year_) {
      set_date(day_number({.year = civil.year}) + *day_of_year_ - 1);
    } else if (week_.first != 0 && weekday_) {
      set_date(day_in_week());
    }
    return time_;
  }

 private:
  void read_offset(std::string_view text) {
    const auto parsed = parse_iso_time_of_day("00" + std::string(text));
    if (!parsed) throw Error("value-error", fmt::format("'{}' is not an offset from UTC", text));
    time_.offset_seconds = parsed->offset_seconds;
  }

  /// Week 1 starts on the year's first Sunday (%U) or Monday (%W).
  std::int64_t day_in_week() const {
    const CivilTime new_year{.year = time_.civil.year};
    const int shift = week_.first == 'U' ? 1 : 0;
    const int first_weekday = (weekday_of(new_year) + shift) % 7;
    const int week_start =
        week_.second == 0 ? -first_weekday : (7 - first_weekday) % 7 + 7 * (week_.second - 1);
    return day_number(new_year) + week_start + (*weekday_ + shift) % 7;
  }

  void set_date(std::int64_t day) {
    const CivilTime date = to_civil(day * micros_per_day);
    time_.civil.year = date.year;
    time_.civil.month = date.month;
    time_.civil.day = date.day;
  }

  ParsedTime time_{.civil = {.year = 1900}, .has_time = true};
  std::optional<int> twelve_hour_, iso_year_, day_of_year_, weekday_;
  std::pair<char, int> week_;
  bool afternoon_ = false;
};

struct TimeFormat {
  std::string text;
  Regex regex;
  /// A letter for each of its groups.
  std::string directives;
};

/// Every row of a file has the same few formats. The result is valid until the next call.
const TimeFormat& compiled_format(std::string_view format) {
  constexpr std::size_t most_kept = 16;
  thread_local std::vector<TimeFormat> kept;
  const auto found = std::ranges::find(kept, format, &TimeFormat::text);
  if (found != kept.end()) return *found;
  std::string pattern;
  std::string directives;
  translate(format, pattern, directives);
  if (kept.size() == most_kept) kept.clear();
  return kept.emplace_back(std::string(format), Regex(pattern, Regex::IgnoreCase), std::move(directives));
}

}  // namespace

void check_time_format(std::string_view format) { compiled_format(format); }

ParsedTime parse_time(std::string_view text, std::string_view format) {
  const auto& [unused, regex, directives] = compiled_format(format);
  const auto match = regex.find(text, Regex::Anchor::Start);
  if (match && match->end() == text.size()) {
    Fields fields;
    for (std::size_t i = 0; i < directives.size(); ++i)
      fields.read(directives[i], match->group(i + 1).value());
    if (const auto time = fields.finish()) return *time;
  }
  throw Error("value-error", fmt::format("the time '{}' does not fit the format '{}'", text, format));
}

}  // namespace lauter
