#include "context/adapter/seed_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "tables/reading.h"
#include "warehouse/dialect.h"

namespace lauter::context {
namespace {

/// The significant digits that a float always keeps.
constexpr int float_digits = 15;

bool is_non_finite(std::string_view cell) {
  static const warehouse::Words words = {"nan", "inf", "infinity"};
  return warehouse::is_one_of(cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0), words);
}

NumberWidth width_of_integer(std::int64_t number) {
  return std::in_range<std::int32_t>(number) ? NumberWidth::Int32 : NumberWidth::Int64;
}

std::size_t count_padding_zeros(std::string_view figure) {
  const std::string_view whole = tables::parse_number(figure).value_or(tables::Number()).whole;
  return whole.empty() ? 0 : std::min(whole.find_first_not_of('0'), whole.size() - 1);
}

}  // namespace

void SeedNumbers::Range::add(std::string_view plain, std::string_view cell) {
  const std::optional<tables::Number> number = tables::parse_number(plain);
  is_possible &= number.has_value();
  if (!number) return;
  const std::string digits = number->plain();
  const std::size_t point = std::min(digits.find('.'), digits.size());
  const int own_whole = static_cast<int>(point) - (digits.starts_with('-') ? 1 : 0);
  const int own_places = std::max(0, static_cast<int>(digits.size() - point) - 1);
  whole_digits = std::max(whole_digits, own_whole);
  places = std::max(places, own_places);
  if (own_places > 0 && fraction.empty()) fraction = cell;

  std::int64_t integer = 0;
  const bool is_integer = std::from_chars(digits.data(), digits.data() + point, integer).ec == std::errc();
  width = std::max(width, own_places > 0 || own_whole > warehouse::widest_decimal ? NumberWidth::Fraction
                          : is_integer                                            ? width_of_integer(integer)
                                                                                  : NumberWidth::Huge);
  if (own_whole + own_places <= float_digits) return;
  // The digits that a float drops are noise in a measurement, but cents in a large amount.
  const bool is_rounded = !tables::read_value(digits, tables::Form::Literal).fits_double;
  const bool is_long_amount =
      (is_rounded || !number->exponent) && own_whole + std::min(own_places, 2) > float_digits;
  has_long_amount |= is_long_amount;
  if ((is_rounded || is_long_amount) && too_long.empty()) too_long = cell;
}

bool SeedNumbers::see(std::string_view cell) {
  // Most cells are short, and either whole or in a column that is known to have decimal points.
  tables::Reading number;
  if (!tables::read_short_number(cell, number) ||
      (number.scale > 0 && (with_comma_.is_possible || with_point_.fraction.empty()))) {
    return see_any(cell);
  }
  has_bare_ |= number.scale > 0 || number.integer != 0;
  has_whole_ |= number.scale == 0;
  if (number.scale > with_point_.places) with_point_.add(cell, cell);
  for (Range* range : {&with_point_, &with_comma_}) {
    range->whole_digits = std::max(range->whole_digits, number.whole_digits);
    range->width = std::max(range->width, width_of_integer(number.integer));
  }
  return true;
}

bool SeedNumbers::see_any(std::string_view cell) {
  if (is_non_finite(cell)) {
    has_non_finite_ = true;
    with_point_.width = with_comma_.width = NumberWidth::Fraction;
    return true;
  }
  const auto [unit, figure] = tables::split_unit(cell);
  // dbt drops every comma, wherever it stands.
  const std::string loose = replace_all(figure, ",", "");
  const std::string with_comma = with_comma_.is_possible ? tables::plain_number(figure, ',') : "";
  const std::optional<tables::Number> number = tables::parse_number(with_comma.empty() ? loose : with_comma);
  if (!number) {
    if (!tables::is_number_with_trimmings(cell)) return false;
    with_point_.is_possible = with_comma_.is_possible = false;
    with_trimmings_ = cell;
    return true;
  }

  if (!unit.empty() && unit != unit_) {
    has_mixed_units_ |= !unit_.empty();
    unit_ = unit;
    with_unit_ = cell;
  }
  has_bare_ |= unit.empty() && figure.find_first_of("123456789") != std::string::npos;
  has_point_ |= figure.contains('.');
  has_exponent_ |= number->exponent.has_value();
  has_round_unclear_ |= figure.contains('.') && figure.ends_with('0');
  if (cell.size() > zero_padded_.size() && count_padding_zeros(figure) > 0) zero_padded_ = cell;
  if (marked_.empty() && figure.contains(',')) marked_ = cell;
  if (!clues_.shows_point) clues_.see(cell);
  if (with_point_.is_possible) with_point_.add(tables::plain_number(figure, '.'), cell);
  if (with_comma_.is_possible) with_comma_.add(with_comma, cell);
  return true;
}

bool SeedNumbers::choose_mark(char decimal_mark) {
  decimal_mark_ = decimal_mark;
  // Beside `50%`, a bare `0.5` is not half a percent.
  has_mixed_units_ |= unit_ == "%" && has_bare_;
  if (!chosen().is_possible || has_mixed_units_) return false;
  constexpr int float_range_digits = 307;
  const bool is_out_of_range = std::max(chosen().whole_digits, chosen().places) > float_range_digits;
  return !is_float() || !(chosen().has_long_amount || is_out_of_range) || make_exact();
}

std::optional<int> SeedNumbers::exact_places() const {
  return is_exact_ ? std::optional(chosen().places) : std::nullopt;
}

bool SeedNumbers::make_exact() {
  if (!is_float() || has_non_finite_ || chosen().too_long.empty()) return false;
  return is_exact_ = chosen().whole_digits + chosen().places <= warehouse::widest_decimal;
}

bool SeedNumbers::needs_cleaning() const {
  return has_marks_to_drop() || (has_point_ && width() != NumberWidth::Fraction) ||
         (has_exponent_ && !is_float());
}

std::string SeedNumbers::figure_of(std::string_view cell) const {
  return is_non_finite(cell) ? std::string(cell)
                             : tables::plain_number(tables::split_unit(cell).figure, decimal_mark_);
}

std::string SeedNumbers::plain_text(std::string_view cell) const {
  const std::string figure = figure_of(cell);
  return is_float() ? figure : tables::parse_number(figure).value().plain();
}

bool SeedNumbers::may_blur() const {
  return !zero_padded_.empty() || (has_unit() && has_bare_) || (has_exponent_ && !is_float()) ||
         (is_float() && !chosen().too_long.empty());
}

std::string SeedNumbers::stored_form(std::string_view cell) const {
  if (is_non_finite(cell)) return std::string(cell);
  const std::string digits = tables::parse_number(figure_of(cell)).value().plain();
  if (!is_float()) return digits;
  double nearest = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), nearest);
  return fmt::format("{}", nearest);
}

std::string SeedNumbers::meant_form(std::string_view cell) const {
  const std::string figure = figure_of(cell);
  // `0E1` and `0E2` are different codes.
  const bool is_code = figure.contains('E') && figure.find_first_of(".+-") == std::string::npos;
  if (is_code || is_non_finite(cell)) return figure;
  const std::string digits = tables::parse_number(figure).value().plain();
  return fmt::format("{} {} {}", digits == "0" ? "" : tables::split_unit(cell).unit,
                     count_padding_zeros(figure), digits);
}

}  // namespace lauter::context
