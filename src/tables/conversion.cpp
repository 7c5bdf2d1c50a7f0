#include "tables/conversion.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/datetime/calendar.h"
#include "base/json.h"
#include "base/text.h"
#include "tables/json_text.h"
#include "warehouse/dialect.h"

namespace lauter::tables {
namespace {

using warehouse::DataType;
using Converted = std::optional<std::string_view>;

template <typename T>
bool holds(std::string_view text) {
  T number{};
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  return failure == std::errc() && end == text.end();
}

bool number_fits(std::string_view plain, const DataType& type) {
  using enum DataType::Kind;
  if (type.kind == SmallInt) return holds<std::int16_t>(plain);
  if (type.kind == Integer) return holds<std::int32_t>(plain);
  if (type.kind == BigInt) return holds<std::int64_t>(plain);
  if (type.kind == Float) return holds<float>(plain);
  if (type.kind == Double) return holds<double>(plain);
  const Number number = *parse_number(plain);
  const std::size_t whole_digits = number.whole == "0" ? 0 : number.whole.size();
  return type.size == 0 || (std::cmp_less_equal(number.fraction.size(), type.scale) &&
                            std::cmp_less_equal(whole_digits, type.size - type.scale));
}

Converted convert_number(std::string_view text, const DataType& type, std::string& room) {
  const std::optional<Number> number = parse_number(text);
  if (!number) {
    const bool is_float = type.kind == DataType::Kind::Float || type.kind == DataType::Kind::Double;
    return is_float && !special_float(text).empty() ? Converted(special_float(text)) : std::nullopt;
  }
  if (number->is_strict && !number->exponent && number_fits(text, type)) return text;
  room = number->plain();
  return number_fits(room, type) ? Converted(room) : std::nullopt;
}

Converted convert_moment(std::string_view text, DataType::Kind kind, std::string& room) {
  using enum DataType::Kind;
  std::optional<Moment> time = parse_moment(text);
  if (!time || !time->is_exact) return std::nullopt;
  if (kind == Date)
    return from_civil(time->civil) % micros_per_day == 0 ? Converted(text.substr(0, 10)) : std::nullopt;
  if (time->is_plain && time->offset_seconds.has_value() == (kind == TimestampTz)) return text;
  return room = iso_text(
             {to_civil(time->moment()), true, kind == TimestampTz ? std::optional(0) : std::nullopt});
}

Converted convert_time_of_day(std::string_view text, DataType::Kind kind, std::string& room) {
  const std::optional<Moment> time = parse_moment(fmt::format("2000-01-01 {}", text));
  if (!time || !time->is_exact || time->offset_seconds.has_value() != (kind == DataType::Kind::TimeTz))
    return std::nullopt;
  return room = iso_text(*time).substr(11);
}

bool is_uuid(std::string_view text) {
  const std::string digits = replace_all(to_lower(text), "-", "");
  return digits.size() == 32 && digits.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

Converted convert(std::string_view text, Form form, const DataType& type, std::string& room) {
  using enum DataType::Kind;
  if (type.kind == Text)
    return type.size > 0 && std::cmp_greater(count_characters(text), type.size) ? std::nullopt
                                                                                : Converted(text);
  if (type.kind == Json && (form == Form::Quoted || (form == Form::Literal && !special_float(text).empty())))
    return room = to_json(text, {.ascii_only = false});
  if (type.kind == Binary) {
    room.clear();
    for (const char byte : text) room += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return room;
  }
  text = trim(text);
  if (text.empty()) return std::string_view();
  if (type.is_number()) return convert_number(text, type, room);
  if (type.is_moment()) return convert_moment(text, type.kind, room);
  switch (type.kind) {
    case Boolean:
      if (warehouse::is_one_of(text, {"true", "t", "yes", "y", "1"})) return "true";
      return warehouse::is_one_of(text, {"false", "f", "no", "n", "0"}) ? Converted("false") : std::nullopt;
    case Time:
    case TimeTz:
      return convert_time_of_day(text, type.kind, room);
    case Uuid:
      return is_uuid(text) ? Converted(text) : std::nullopt;
    case Json:
      return form == Form::Literal || is_json(text) ? Converted(text) : std::nullopt;
    default:
      break;
  }
  // The engine judges its own types, but it would round into its integers.
  const std::string name = to_lower(type.name);
  const bool is_integer = (name.ends_with("int") && name != "point") || name.ends_with("integer");
  return is_integer ? convert_number(text, {Decimal, warehouse::widest_decimal + 1}, room) : text;
}

std::string iso_text(const ParsedTime& time) {
  const CivilTime& civil = time.civil;
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}{}", civil.year, civil.month, civil.day,
                     civil.hour, civil.minute, civil.second, civil.microsecond,
                     time.offset_seconds ? format_offset(*time.offset_seconds, ":") : "");
}

}  // namespace lauter::tables
