#include "tables/reading.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <utility>

#include "base/text.h"

namespace lauter::tables {
namespace {

using Kind = warehouse::DataType::Kind;

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_ascii_digit(text[count])) ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, char letter) {
  if (text.empty() || text.front() != letter) return false;
  text.remove_prefix(1);
  return true;
}

/// Takes exactly two digits; -1 if they are not there.
int take_pair(std::string_view& text) {
  if (text.size() < 2 || !is_ascii_digit(text[0]) || !is_ascii_digit(text[1])) return -1;
  const int number = 10 * (text[0] - '0') + (text[1] - '0');
  text.remove_prefix(2);
  return number;
}

/// Whether the nearest double prints as the same number again.
bool survives_as_double(std::string_view text, const Number& number) {
  constexpr std::size_t safe_digits = 15;
  if (!number.exponent && number.whole.size() + number.fraction.size() <= safe_digits) return true;
  double nearest = 0;
  if (std::from_chars(text.begin(), text.end(), nearest).ec != std::errc()) return false;
  std::array<char, 32> shortest{};
  const char* end =
      std::to_chars(shortest.begin(), shortest.end(), nearest, std::chars_format::scientific).ptr;
  return parse_number({shortest.data(), end})->plain() == number.plain();
}

[[gnu::noinline]] Reading read_number(std::string_view text, const Number& number, Form form) {
  const bool is_whole = number.fraction.empty() && !number.exponent;
  // "12E3" is more often a code than a number, and "-0" has a sign to lose.
  const bool is_code =
      (number.exponent && number.fraction.empty() && !text.substr(1).contains('-') && !text.contains('+')) ||
      text == "-0";
  if (!number.is_strict || (is_code && form != Form::Literal)) return {};
  const int shift = number.exponent.value_or(0);
  Reading reading{
      .kind = Kind::Decimal,
      .is_plain = !number.exponent,
      .fits_double = survives_as_double(text, number),
      .whole_digits = std::max(0, (number.whole == "0" ? 0 : static_cast<int>(number.whole.size())) + shift),
      .scale = std::max(0, static_cast<int>(number.fraction.size()) - shift)};
  if (is_whole && std::from_chars(text.begin(), text.end(), reading.integer).ec == std::errc())
    reading.kind = Kind::BigInt;
  return reading;
}

bool take_offset(std::string_view& text, Moment& moment) {
  if (take(text, 'Z')) {
    moment.offset_seconds = 0;
    return true;
  }
  if (text == " UTC") {
    moment.offset_seconds = 0;
    moment.is_plain = false;
    text = {};
    return true;
  }
  if (take(text, ' ')) moment.is_plain = false;
  const int sign = take(text, '-') ? -1 : take(text, '+') ? 1 : 0;
  const int hours = take_pair(text);
  const int minutes = take(text, ':') || !text.empty() ? take_pair(text) : 0;
  moment.offset_seconds = sign * (hours * 3600 + minutes * 60);
  return sign != 0 && hours >= 0 && hours <= 15 && minutes >= 0 && minutes < 60;
}

}  // namespace

std::string Number::plain() const {
  std::string digits = std::string(whole).append(fraction);
  const auto size = static_cast<std::ptrdiff_t>(digits.size());
  const std::ptrdiff_t point = static_cast<std::ptrdiff_t>(whole.size()) + exponent.value_or(0);
  if (point > size) digits.append(static_cast<std::size_t>(point - size), '0');
  if (point < 1) digits.insert(0, static_cast<std::size_t>(1 - point), '0');
  digits.insert(static_cast<std::size_t>(std::max<std::ptrdiff_t>(point, 1)), ".");
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.find('.') - 1));
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return is_negative && digits != "0" ? "-" + digits : digits;
}

bool read_short_number(std::string_view text, Reading& reading) {
  constexpr std::size_t most_letters = 15;
  const bool is_negative = take(text, '-');
  if (text.size() > most_letters) return false;
  std::int64_t value = 0;
  std::size_t point = text.size();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_ascii_digit(text[at])) {
      value = 10 * value + (text[at] - '0');
    } else if (text[at] != '.' || std::exchange(point, at) != text.size()) {
      return false;
    }
  }
  if (point == 0 || point + 1 == text.size() || (text[0] == '0' && point > 1) || (is_negative && value == 0))
    return false;
  const bool is_whole = point == text.size();
  reading.kind = is_whole ? Kind::BigInt : Kind::Decimal;
  reading.whole_digits = text[0] == '0' ? 0 : static_cast<int>(point);
  reading.scale = is_whole ? 0 : static_cast<int>(text.size() - point - 1);
  reading.integer = !is_whole ? 0 : is_negative ? -value : value;
  return true;
}

std::optional<Number> parse_number(std::string_view text) {
  constexpr std::size_t longest_exponent = 3;
  Number number;
  number.is_negative = take(text, '-');
  number.is_strict = number.is_negative || !take(text, '+');
  number.whole = take_digits(text);
  if (take(text, '.')) {
    number.fraction = take_digits(text);
    number.is_strict &= !number.fraction.empty();
  }
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  number.is_strict &= number.whole.size() == 1 || (number.whole.size() > 1 && number.whole[0] != '0');
  if (take(text, 'e') || take(text, 'E')) {
    const bool is_down = !take(text, '+') && take(text, '-');
    const std::string_view digits = take_digits(text);
    if (digits.empty() || digits.size() > longest_exponent) return std::nullopt;
    std::from_chars(digits.begin(), digits.end(), number.exponent.emplace());
    if (is_down) number.exponent = -*number.exponent;
  }
  return text.empty() ? std::optional(number) : std::nullopt;
}

std::string_view special_float(std::string_view text) {
  const bool is_negative = take(text, '-');
  if (text == "NaN" || text == "nan") return "NaN";
  if (text != "Infinity" && text != "inf" && text != "Inf") return {};
  return is_negative ? "-Infinity" : "Infinity";
}

std::optional<Moment> parse_moment(std::string_view text) {
  if (text.size() < 10 || text[4] != '-') return std::nullopt;
  Moment moment;
  CivilTime& civil = moment.civil;
  const int century = take_pair(text);
  const int year = take_pair(text);
  civil.year = 100 * century + year;
  civil.month = take(text, '-') ? take_pair(text) : -1;
  civil.day = take(text, '-') ? take_pair(text) : -1;
  if (std::min({century, year, civil.year - 1, civil.month, civil.day}) < 0) return std::nullopt;
  if (!(std::chrono::year(civil.year) / civil.month / civil.day).ok()) return std::nullopt;
  if (text.empty()) return moment;

  moment.has_time = take(text, ' ') || take(text, 'T');
  civil.hour = take_pair(text);
  civil.minute = take(text, ':') ? take_pair(text) : -1;
  moment.is_plain = take(text, ':');
  if (moment.is_plain) civil.second = take_pair(text);
  if (!moment.has_time || std::min({civil.hour, civil.minute, civil.second}) < 0 || civil.hour > 23 ||
      std::max(civil.minute, civil.second) > 59) {
    return std::nullopt;
  }
  if (moment.is_plain && take(text, '.')) {
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    for (std::size_t place = 0; place < 6; ++place)
      civil.microsecond = 10 * civil.microsecond + (place < digits.size() ? digits[place] - '0' : 0);
    moment.is_exact = digits.find_first_not_of('0', 6) == std::string_view::npos;
    moment.is_plain = digits.size() <= 9;
  }
  if (!text.empty() && (!take_offset(text, moment) || !text.empty())) return std::nullopt;
  return moment;
}

[[gnu::flatten]] Reading read_value(std::string_view text, Form form) {
  if (form == Form::Text) return {};
  if (Reading number; form != Form::Quoted && read_short_number(text, number)) return number;
  if (text.empty()) return {.kind = form == Form::Bare ? Kind::Unknown : Kind::Text, .is_plain = false};
  if (const std::optional<Moment> moment = parse_moment(text)) {
    if (!moment->is_exact) return {};
    return {!moment->has_time        ? Kind::Date
            : moment->offset_seconds ? Kind::TimestampTz
                                     : Kind::Timestamp,
            moment->is_plain};
  }
  if (form == Form::Quoted) return {};
  if (const std::optional<Number> number = parse_number(text)) return read_number(text, *number, form);
  if (equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false")) return {Kind::Boolean};
  if (!special_float(text).empty()) return {Kind::Double};
  return {form == Form::Literal ? Kind::Json : Kind::Text};
}

}  // namespace lauter::tables
