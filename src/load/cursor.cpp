#include "load/cursor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "base/diagnostic.h"
#include "base/text.h"
#include "load/values.h"

namespace lauter::load {
namespace {

std::string earlier_time(const std::string& text, const Moment& time, const Lookback& lookback) {
  constexpr Micros first_day = -62'135'596'800 * micros_per_second;
  const Micros moved = add_time(from_civil(time.civil), TimeUnit::Month, -lookback.months) - lookback.length;
  const std::string digits = iso_text({to_civil(std::max(moved, first_day))});
  std::string earlier = text;
  const std::size_t length = !time.has_time ? 10 : text.size() > 16 && text[16] == ':' ? 19 : 16;
  for (std::size_t at = 0; at < length; ++at) {
    if (at != 10) earlier[at] = digits[at];
  }
  return earlier;
}

/// A number does not say whether it is a time, but the name of its column mostly does.
bool names_a_time(std::string_view column) {
  const std::string name = to_lower(column);
  const auto is_in_name = [&](std::string_view word) { return name.contains(word); };
  return name == "ts" || name.ends_with("_ts") || name.ends_with("_at") ||
         std::ranges::any_of(std::array{"time", "date", "created", "modified", "changed", "epoch"},
                             is_in_name);
}

/// `now` as a Unix time in the unit of `amount`, if that is one since 2001 in seconds, milliseconds,
/// microseconds or nanoseconds.
std::optional<long double> unix_time_like(long double amount, Micros now) {
  for (const long double per_second : {1.0L, 1e3L, 1e6L, 1e9L}) {
    const long double scaled = static_cast<long double>(now) * per_second / micros_per_second;
    if (amount >= 1e9L * per_second && amount <= scaled) return scaled;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Cursor::start(const std::string& item) const {
  if (!settings_) return std::nullopt;
  const auto stored = stored_.find(item);
  if (stored == stored_.end()) return settings_->initial;
  const std::string& text = stored->second;
  const Lookback& lookback = settings_->lookback;
  const bool is_time = lookback.length > 0 || lookback.months > 0;
  if (!is_time && lookback.amount == 0) return text;
  if (const std::optional<Moment> time = parse_moment(text); time && is_time)
    return earlier_time(text, *time, lookback);
  if (const std::optional<Number> number = parse_number(text); number && !is_time)
    return fmt::format("{:.{}f}", rank(text)->amount - lookback.amount, number->fraction.size());
  throw Error("invalid-config", fmt::format("the `lookback` does not suit the cursor '{}', whose value is {}",
                                            settings_->column, text))
      .at(settings_->places.of("cursor.lookback"))
      .hint("a date or a time takes a length such as `3 days`, and a number takes a number");
}

bool Cursor::is_before(std::string_view first, std::string_view second) {
  const std::optional<Rank> lesser = rank(first);
  const std::optional<Rank> greater = rank(second);
  return lesser && greater && lesser->is_like(*greater) && *lesser < *greater;
}

void Cursor::enter(const std::string& item) {
  item_ = item;
  const std::optional<std::string> first = start(item);
  start_ = first ? rank(*first) : std::nullopt;
  if (first && !start_)
    throw Error("invalid-config", fmt::format("the cursor cannot start at '{}'", *first))
        .at(settings_->places.of("cursor.initial"))
        .hint("write a number, or an ISO date or time");
  greatest_ = reached_.contains(item) ? rank(reached_[item]) : std::nullopt;
  may_be_unix_time_ = names_a_time(settings_->column);
  unix_now_.reset();
  if (greatest_) look_for_unix_time(*greatest_);
}

void Cursor::look_for_unix_time(const Rank& value) {
  if (!may_be_unix_time_ || unix_now_ || value.kind != Kind::Number) return;
  unix_now_ = unix_time_like(value.amount, now_);
  if (unix_now_ && greatest_ && greatest_->amount > *unix_now_) greatest_.reset();
}

std::optional<bool> Cursor::admits(std::string_view text) const {
  const std::optional<Rank> value = rank(text);
  if (!value || (start_ && !value->is_like(*start_)) || (greatest_ && !value->is_like(*greatest_)))
    return std::nullopt;
  return !start_ || !(*value < *start_);
}

void Cursor::advance(std::string_view text) {
  std::optional<Rank> value = rank(text);
  kind_ = value->kind;
  // Rows that come until then would all be before such a cursor.
  if (kind_ == Kind::Time && value->amount > static_cast<long double>(now_)) {
    has_met_far_future_ |= value->amount > static_cast<long double>(far_future());
    return;
  }
  look_for_unix_time(*value);
  if (unix_now_ && value->amount > *unix_now_) return;
  if (std::isinf(value->amount) || (greatest_ && !(*greatest_ < *value))) return;
  greatest_ = std::move(value);
  reached_[item_] = text;
}

std::optional<Cursor::Rank> Cursor::rank(std::string_view text) {
  if (const std::optional<Moment> time = parse_moment(text))
    return Rank{Kind::Time, static_cast<long double>(time->moment())};
  if (text == "infinity" || text == "-infinity")
    return Rank{Kind::Time, text == "infinity" ? HUGE_VALL : -HUGE_VALL};
  if (parse_number(text)) return Rank{Kind::Number, std::strtold(std::string(text).c_str(), nullptr)};
  // Codes of one length, such as ULIDs, sort as text. Dates in other spellings do not.
  const auto is_coded = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  const bool may_be_date = !text.empty() && std::ranges::count(text, '-') == 2 && text.size() <= 11;
  if (text.empty() || may_be_date || !std::ranges::all_of(text, is_coded)) return std::nullopt;
  return Rank{Kind::Code, 0, std::string(text)};
}

}  // namespace lauter::load
