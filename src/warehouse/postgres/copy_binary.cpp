#include "warehouse/postgres/copy_binary.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/datetime/calendar.h"

namespace lauter::warehouse::postgres {
namespace {

/// Postgres counts from 2000-01-01.
constexpr std::int64_t days_before_2000 = 10'957;

template <typename Integer>
char* put_big_endian(Integer number, char* out) {
  if constexpr (std::endian::native == std::endian::little) number = std::byteswap(number);
  std::memcpy(out, &number, sizeof number);
  return out + sizeof number;
}

template <typename Number>
bool read_whole_text(std::string_view text, Number& number) {
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  return failure == std::errc() && end == text.end();
}

char* put_text(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

char* put_jsonb(std::string_view text, char* out) {
  constexpr std::int8_t version = 1;
  return put_text(text, put_big_endian(version, out));
}

char* put_boolean(std::string_view text, char* out) {
  if (text != "true" && text != "false") return nullptr;
  return put_big_endian<std::int8_t>(text == "true" ? 1 : 0, out);
}

template <typename Integer>
char* put_integer(std::string_view text, char* out) {
  Integer number = 0;
  return read_whole_text(text, number) ? put_big_endian(number, out) : nullptr;
}

char* put_double(std::string_view text, char* out) {
  double number = 0;
  return read_whole_text(text, number) ? put_big_endian(std::bit_cast<std::int64_t>(number), out) : nullptr;
}

/// Groups of four digits, counted outwards from the point. The server drops those of zeros at either end.
char* put_numeric(std::string_view text, char* out) {
  constexpr std::size_t most_letters = 1000;
  constexpr std::int16_t minus = 0x4000;
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const std::size_t whole = std::min(text.find('.'), text.size());
  if (whole == 0 || text.size() > most_letters) return nullptr;
  const std::size_t scale = whole == text.size() ? 0 : text.size() - whole - 1;
  const std::size_t whole_groups = (whole + 3) / 4;
  out = put_big_endian(static_cast<std::int16_t>(whole_groups + (scale + 3) / 4), out);
  out = put_big_endian(static_cast<std::int16_t>(whole_groups - 1), out);
  out = put_big_endian<std::int16_t>(is_negative ? minus : 0, out);
  out = put_big_endian(static_cast<std::int16_t>(scale), out);

  std::size_t digits = 4 * whole_groups - whole;
  int group = 0;
  const auto add = [&](int digit) {
    group = 10 * group + digit;
    if (++digits % 4 == 0) out = put_big_endian(static_cast<std::int16_t>(std::exchange(group, 0)), out);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == whole) continue;
    if (text[at] < '0' || text[at] > '9') return nullptr;
    add(text[at] - '0');
  }
  while (digits % 4 != 0) add(0);
  return out;
}

/// Only "2024-01-02", or that with "03:04:05" and at most six more digits, which all read alike.
std::optional<ParsedTime> read_usual_moment(std::string_view text) {
  constexpr std::size_t date_size = 10;
  constexpr std::size_t time_size = 19;
  constexpr std::size_t seventh_digit = 26;
  if (text.size() < date_size || text[4] != '-' || text[7] != '-') return std::nullopt;
  if (text.size() > date_size && (text.size() < time_size || text[13] != ':' || text[16] != ':' ||
                                  (text[date_size] != ' ' && text[date_size] != 'T')))
    return std::nullopt;
  if (text.size() > seventh_digit && text.find_first_not_of("0123456789", time_size + 1) > seventh_digit)
    return std::nullopt;
  return parse_iso_time(text);
}

char* put_date(std::string_view text, char* out) {
  const std::optional<ParsedTime> time = read_usual_moment(text);
  if (!time || time->has_time) return nullptr;
  return put_big_endian(static_cast<std::int32_t>(day_number(time->civil) - days_before_2000), out);
}

template <bool HasZone>
char* put_timestamp(std::string_view text, char* out) {
  const std::optional<ParsedTime> time = read_usual_moment(text);
  if (!time || time->offset_seconds.has_value() != HasZone) return nullptr;
  return put_big_endian(time->moment() - days_before_2000 * micros_per_day, out);
}

}  // namespace

std::optional<BinaryRows> BinaryRows::of(std::span<const ObjectId> types) {
  // The ids of built-in types never change.
  constexpr std::pair<ObjectId, Encoder> known[] = {{16, put_boolean},
                                                    {20, put_integer<std::int64_t>},
                                                    {21, put_integer<std::int16_t>},
                                                    {23, put_integer<std::int32_t>},
                                                    {25, put_text},
                                                    {701, put_double},
                                                    {1043, put_text},
                                                    {1082, put_date},
                                                    {1114, put_timestamp<false>},
                                                    {1184, put_timestamp<true>},
                                                    {1700, put_numeric},
                                                    {3802, put_jsonb}};
  BinaryRows rows;
  for (const ObjectId type : types) {
    const auto* found = std::ranges::find(known, type, &std::pair<ObjectId, Encoder>::first);
    if (found == std::end(known)) return std::nullopt;
    rows.encoders_.push_back(found->second);
  }
  return rows;
}

char* BinaryRows::write(TextRow row, char* out) const {
  out = put_big_endian(static_cast<std::int16_t>(row.size()), out);
  for (std::size_t column = 0; column < row.size(); ++column) {
    char* const value = out + sizeof(std::int32_t);
    char* const end = is_null(row[column]) ? value : encoders_[column](row[column], value);
    if (end == nullptr) return nullptr;
    put_big_endian(is_null(row[column]) ? -1 : static_cast<std::int32_t>(end - value), out);
    out = end;
  }
  return out;
}

}  // namespace lauter::warehouse::postgres
