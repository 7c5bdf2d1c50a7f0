#include "warehouse/narrowing.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/datetime.h"
#include "base/text.h"
#include "warehouse/data_type.h"
#include "warehouse/dialect.h"

namespace lauter::warehouse {
namespace {

/// As much of a type as decides what a cast does to a value.
struct Capacity {
  enum class Family : std::uint8_t { Exact, Float, Boolean, Text, Date, Timestamp, Time, Nested, Other };
  Family family = Family::Other;
  /// The name in lower case, without what is in parentheses.
  std::string base = {};
  /// The digits before the point, or the characters of text.
  int size = unlimited;
  /// The digits after the point.
  int places = unlimited;
  /// Of an integer type. Its `size` counts the digits of `highest`.
  std::string_view lowest = {};
  std::string_view highest = {};

  static constexpr int unlimited = 100'000'000;

  bool is_number() const { return family == Family::Exact || family == Family::Float; }
  bool is_integer() const { return !highest.empty(); }
  bool is_moment() const { return family == Family::Date || family == Family::Timestamp; }
  bool has_zone() const {
    return base.ends_with("tz") || base.ends_with("with time zone") || base.ends_with("offset");
  }
};

using Family = Capacity::Family;

struct IntegerRange {
  /// With spaces between them.
  std::string_view names;
  std::string_view lowest;
  std::string_view highest;
};

constexpr IntegerRange integer_ranges[] = {
    {"tinyint", "-128", "127"},
    {"smallint int2", "-32768", "32767"},
    {"integer int int4", "-2147483648", "2147483647"},
    {"bigint int8", "-9223372036854775807", "9223372036854775807"},
    {"hugeint", "-170141183460469231731687303715884105727", "170141183460469231731687303715884105727"},
    {"utinyint", "0", "255"},
    {"usmallint", "0", "65535"},
    {"uinteger", "0", "4294967295"},
    {"ubigint", "0", "18446744073709551615"},
};

/// The numbers in a type's parentheses, as the 12 and 2 of `decimal(12, 2)`.
std::vector<int> sizes_in(std::string_view type) {
  std::vector<int> sizes;
  const std::size_t open = type.find('(');
  if (open == std::string_view::npos) return sizes;
  for (std::string_view part : split(type.substr(open + 1, type.find(')') - open - 1), ',')) {
    part = trim(part);
    if (int size = 0; std::from_chars(part.begin(), part.end(), size).ec == std::errc())
      sizes.push_back(size);
  }
  return sizes;
}

Capacity capacity_of(std::string_view type) {
  std::string base = to_lower(trim(type));
  if (const std::size_t open = base.find('('); open != std::string::npos && base.rfind(')') > open)
    base.erase(open, base.rfind(')') - open + 1);
  if (base.ends_with(']') || is_one_of(base, {"struct", "row", "map", "array"}))
    return {Family::Nested, base};
  for (const auto& [names, lowest, highest] : integer_ranges) {
    if (is_one_of(base, split(names, ' ')))
      return {Family::Exact, base, static_cast<int>(highest.size()), 0, lowest, highest};
  }
  const std::vector<int> sizes = sizes_in(type);
  const int first = sizes.empty() ? Capacity::unlimited : sizes[0];
  const DataType::Kind kind = parse_type(base).kind;
  if (kind == DataType::Kind::Decimal && !sizes.empty()) {
    const int places = sizes.size() > 1 ? sizes[1] : 0;
    return {Family::Exact, base, first - places, places};
  }
  if (kind == DataType::Kind::Decimal) return {Family::Exact, base};
  if (base.ends_with("money")) return {Family::Exact, base, 15, 2};
  if (kind == DataType::Kind::Float || kind == DataType::Kind::Double) return {Family::Float, base};
  if (kind == DataType::Kind::Boolean || (base == "bit" && sizes.empty())) return {Family::Boolean, base};
  if (kind == DataType::Kind::Text || is_one_of(base, {"nvarchar", "nchar"}))
    return {Family::Text, base, first};
  if (kind == DataType::Kind::Date) return {Family::Date, base};
  if (base.starts_with("timestamp") || base.contains("datetime")) {
    const int places = base == "timestamp_s" ? 0 : base == "timestamp_ms" ? 3 : first;
    return {.family = Family::Timestamp, .base = base, .places = places};
  }
  return {.family = base.starts_with("time") ? Family::Time : Family::Other, .base = base, .places = first};
}

/// A decimal with room for the digits of both, as far as an engine has one.
std::string decimal_for(const Capacity& one, const Capacity& other) {
  const int places = std::max(one.places, other.places);
  const int most = std::max({widest_decimal, one.is_integer() ? 0 : one.size + one.places,
                             other.is_integer() ? 0 : other.size + other.places});
  return fmt::format("decimal({},{})", std::min(std::max(one.size, other.size) + places, most), places);
}

/// Whether every value of `given` lies within the range of the exact type `held`, also after rounding.
bool is_in_range(const Capacity& given, const Capacity& held) {
  if (held.size == Capacity::unlimited) return true;
  if (held.lowest == "0" && given.lowest != "0") return false;
  if (given.is_integer() && held.is_integer())
    return std::pair(given.size, given.highest) <= std::pair(held.size, held.highest);
  const bool may_reach_limit = held.is_integer() || given.places > held.places;
  return given.size + (may_reach_limit ? 1 : 0) <= held.size;
}

std::optional<Narrowing> into_exact(std::string_view given_type, const Capacity& given,
                                    const Capacity& held) {
  const bool fits = is_in_range(given, held);
  if (fits && given.places <= held.places && given.family == Family::Exact) return std::nullopt;
  Narrowing found{.compared_as = std::string(given_type), .wider = std::string(given_type)};
  if (!fits && held.is_integer()) {
    found.lowest = held.lowest;
    found.highest = held.highest;
  } else if (!fits) {
    const auto nines = [](int count) {
      return std::string(static_cast<std::size_t>(std::max(count, 0)), '9');
    };
    found.highest = fmt::format("{}{}{}", held.size > 0 ? nines(held.size) : "0", held.places > 0 ? "." : "",
                                nines(held.places));
    found.lowest = "-" + found.highest;
  }
  const bool holds_both =
      given.size == Capacity::unlimited || (is_in_range(held, given) && held.places <= given.places);
  if (!holds_both && held.size != Capacity::unlimited) found.wider = decimal_for(given, held);
  return found;
}

std::optional<Narrowing> from_text(std::string_view given_type, const Capacity& given, const Capacity& held) {
  if (held.is_number()) return Narrowing{.compared_as = "double precision", .drops_zeros = true};
  if (held.family == Family::Date || (held.family == Family::Timestamp && held.places < 6))
    return Narrowing{.compared_as = held.base.starts_with("datetime") ? "datetime2" : "timestamp(6)"};
  if (held.family != Family::Text) return std::nullopt;
  const bool loses_letters = given.base.starts_with('n') && !held.base.starts_with('n');
  if (given.size <= held.size && !loses_letters) return std::nullopt;
  return Narrowing{.compared_as = std::string(given_type),
                   .wider = given.size >= held.size ? std::string(given_type) : given.base + "(max)"};
}

/// How many digits a number needs before and after the point, as in "12.50" or "1e-3". Nothing for other
/// text.
std::optional<Capacity> digits_of(std::string_view literal) {
  if (literal.starts_with('-') || literal.starts_with('+')) literal.remove_prefix(1);
  int exponent = 0;
  if (const std::size_t mark = literal.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view power =
        literal.substr(literal.substr(mark + 1).starts_with('+') ? mark + 2 : mark + 1);
    if (std::from_chars(power.begin(), power.end(), exponent).ec != std::errc()) return std::nullopt;
    literal = literal.substr(0, mark);
  }
  if (literal.empty() || literal.find_first_not_of("0123456789.") != std::string_view::npos)
    return std::nullopt;
  const std::size_t point = std::min(literal.find('.'), literal.size());
  const std::size_t last = literal.find_last_not_of("0.");
  const int places = last != std::string_view::npos && last > point ? static_cast<int>(last - point) : 0;
  exponent = std::clamp(exponent, -widest_decimal, widest_decimal);
  return Capacity{.family = Family::Exact,
                  .size = std::max(static_cast<int>(point) + exponent, 1),
                  .places = std::clamp(places - exponent, 0, widest_decimal - 1)};
}

/// Whether a four-byte float would give this number back with other digits, as it does 1234567.89.
bool is_rounded_as_real(std::string_view literal) {
  double written = 0;
  if (std::from_chars(literal.begin(), literal.end(), written).ec != std::errc()) return false;
  const std::string digits = fmt::format("{}", static_cast<float>(written));
  double given_back = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), given_back);
  return given_back != written;
}

}  // namespace

std::optional<Narrowing> narrowing(std::string_view given_type, std::string_view held_type) {
  if (equals_ignoring_case(given_type, held_type)) return std::nullopt;
  const Capacity given = capacity_of(given_type);
  const Capacity held = capacity_of(held_type);
  const Narrowing refused{.compared_as = std::string(given_type)};
  const Narrowing widened{.compared_as = std::string(given_type), .wider = std::string(given_type)};

  if (given.family == Family::Text) return from_text(given_type, given, held);
  if (held.family == Family::Text) {
    const bool may_be_cut = held.size != Capacity::unlimited && (given.is_number() || given.is_moment());
    return may_be_cut ? std::optional(refused) : std::nullopt;
  }
  if (given.is_number()) {
    if (held.family == Family::Exact) return into_exact(given_type, given, held);
    if (held.family == Family::Boolean) return refused;
    if (held.family != Family::Float) return std::nullopt;
    // A double gives back any number of 15 digits as it was written.
    constexpr int digits_of_double = 15;
    const bool is_safe = held.base.starts_with("double") && given.size + given.places <= digits_of_double;
    return is_safe ? std::nullopt : std::optional(widened);
  }
  if (given.family == Family::Timestamp && held.family == Family::Time) return Narrowing{};
  if (given.base == "interval" && held.family == Family::Time) return refused;
  const bool is_same_kind = given.family == Family::Timestamp ? held.is_moment()
                            : given.family == Family::Other   ? held.base == given.base
                                                              : held.family == given.family;
  if (!is_same_kind || given.family == Family::Boolean) return std::nullopt;
  return held.has_zone() && !given.has_zone() ? refused : widened;
}

std::string type_for_literal(std::string_view literal, std::string_view type) {
  literal = trim(literal);
  const Capacity held = capacity_of(type);
  if (held.family == Family::Exact) {
    const std::optional<Capacity> needed = digits_of(literal);
    if (needed && needed->places > held.places) return decimal_for(*needed, held);
  } else if (held.family == Family::Float) {
    if (!held.base.starts_with("double") && is_rounded_as_real(literal)) return "double precision";
  } else if (held.family == Family::Time && literal.contains('.') && held.places < 6) {
    return replace_all(type, fmt::format("({})", held.places), "(6)");
  } else if (held.family == Family::Text && held.size != Capacity::unlimited) {
    const std::size_t length = count_characters(literal);
    if (length > static_cast<std::size_t>(held.size))
      return fmt::format("{}varchar({})", held.base.starts_with('n') ? "n" : "", length);
  } else if (const auto time = held.is_moment() ? parse_iso_time(literal) : std::nullopt) {
    constexpr Micros day = 86'400'000'000;
    const int places = held.family == Family::Date ? 0 : std::min(held.places, 6);
    Micros step = held.family == Family::Date ? day : 1;
    for (int place = places; place < 6 && step != day; ++place) step *= 10;
    if (time->moment() % step == 0) return std::string(type);
    if (held.family == Family::Date || held.base.starts_with("timestamp_")) return "timestamp(6)";
    return replace_all(type, fmt::format("({})", held.places), "(6)");
  } else if (type.ends_with("[]")) {
    // The element that needs the most places decides.
    std::string element(type.substr(0, type.size() - 2));
    for (const std::string_view item : split(literal, ',')) {
      const std::size_t first = std::min(item.find_first_not_of("[{ "), item.size());
      element = type_for_literal(item.substr(first, item.find_last_not_of("]} ") + 1 - first), element);
    }
    return element + "[]";
  }
  return std::string(type);
}

}  // namespace lauter::warehouse
