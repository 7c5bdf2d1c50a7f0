#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/datetime.h"

namespace lauter {

/// Python's ordinal of 1970-01-01; 0001-01-01 is 1.
inline constexpr std::int64_t epoch_ordinal = 719'163;

struct IsoWeekDate {
  int year;
  int week;
  /// Monday is 1.
  int weekday;
};

std::int64_t floor_divide(std::int64_t dividend, std::int64_t divisor);

/// Days since 1970-01-01.
std::int64_t day_number(const CivilTime& civil);
/// Monday is 0.
int weekday_of(const CivilTime& civil);
/// The first of January is 1.
int day_of_year(const CivilTime& civil);
IsoWeekDate to_iso_week(const CivilTime& civil);
/// Nothing if there is no such week or weekday.
std::optional<CivilTime> from_iso_week(const IsoWeekDate& date);

/// The name of the first field that Python would refuse, or empty text.
std::string_view find_invalid_field(const CivilTime& civil);

/// "+05:30" with the separator ":", and with seconds only if there are any.
std::string format_offset(int offset_seconds, std::string_view separator);
/// Python's strftime(). `offset` and `zone_name` stand for %z and %Z.
std::string format_civil(const CivilTime& civil, std::string_view format, std::string_view offset,
                         std::string_view zone_name);
/// Python's strptime(). Throws if the text does not fit the format.
ParsedTime parse_time(std::string_view text, std::string_view format);
/// Throws if parse_time() cannot use the format.
void check_time_format(std::string_view format);

}  // namespace lauter
