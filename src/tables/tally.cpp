#include "tables/tally.h"

#include <algorithm>
#include <utility>

namespace lauter::tables {
namespace {

constexpr std::uint32_t bit_of(warehouse::DataType::Kind kind) { return 1U << std::to_underlying(kind); }

/// Up to this many digits, engines keep a decimal in 64 bits.
constexpr int quick_decimal = 18;
constexpr std::size_t longest_date_or_number = 40;

Reading read_respelled(std::string_view text, Form form, const Spelling& spelling) {
  const std::optional<std::string> respelled = spelling.respell(text);
  if (!respelled && spelling.has_foreign_point(text)) return {};
  Reading reading = read_value(respelled ? *respelled : text, form);
  reading.is_plain &= !respelled || *respelled == text;
  return reading;
}

}  // namespace

void Tally::add(std::string_view text, Form form, const Spelling& spelling) {
  using enum DataType::Kind;
  longest_bytes_ = std::max(longest_bytes_, text.size());
  is_all_literal_ &= form == Form::Literal;
  if (form != Form::Literal && (kinds_ & bit_of(Text)) != 0) {
    has_nul_ |= text.contains('\0');
    return;
  }
  const Reading reading = spelling.is_usual() || form == Form::Literal ? read_value(text, form)
                                                                       : read_respelled(text, form, spelling);
  if (reading.kind == Text) {
    first_text_follows_values_ = !only({Boolean});
    has_nul_ |= text.contains('\0');
    if (form != Form::Text && text.size() <= longest_date_or_number) first_text_ = text;
    first_text_form_ = form;
  }
  if (reading.scale > 0 && !shows_decimal_point_) {
    shows_decimal_point_ = reading.scale != 3 || reading.whole_digits < 1 || reading.whole_digits > 3;
    if (unclear_number_.empty()) unclear_number_ = text;
  }
  kinds_ |= bit_of(reading.kind);
  if (reading.kind == Json) has_nul_ |= text.contains("\\u0000");
  whole_digits_ = std::max(whole_digits_, reading.whole_digits);
  scale_ = std::max(scale_, reading.scale);
  least_ = std::min(least_, reading.integer);
  greatest_ = std::max(greatest_, reading.integer);
  fits_double_ &= reading.fits_double;
  is_plain_ &= reading.is_plain;
}

void Tally::add(const Tally& other) {
  if ((kinds_ & bit_of(DataType::Kind::Text)) == 0) {
    first_text_ = other.first_text_;
    first_text_form_ = other.first_text_form_;
    first_text_follows_values_ = other.first_text_follows_values_ || !only({DataType::Kind::Boolean});
  }
  if (unclear_number_.empty()) unclear_number_ = other.unclear_number_;
  shows_decimal_point_ |= other.shows_decimal_point_;
  kinds_ |= other.kinds_;
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  scale_ = std::max(scale_, other.scale_);
  least_ = std::min(least_, other.least_);
  greatest_ = std::max(greatest_, other.greatest_);
  longest_bytes_ = std::max(longest_bytes_, other.longest_bytes_);
  fits_double_ &= other.fits_double_;
  is_plain_ &= other.is_plain_;
  is_all_literal_ &= other.is_all_literal_;
  has_nul_ |= other.has_nul_;
}

MarkClues Tally::mark_clues() const {
  if ((kinds_ & bit_of(DataType::Kind::Text)) == 0)
    return {.shows_point = shows_decimal_point_, .unclear = shows_decimal_point_ ? "" : unclear_number_};
  MarkClues of_text;
  of_text.see(first_text_);
  return {.shows_comma = of_text.shows_comma};
}

/// A blank goes with any kind.
bool Tally::only(std::initializer_list<DataType::Kind> kinds) const {
  std::uint32_t allowed = bit_of(DataType::Kind::Unknown);
  for (const DataType::Kind kind : kinds) allowed |= bit_of(kind);
  return (kinds_ & ~allowed) == 0;
}

Tally::DataType Tally::own_type() const {
  using enum DataType::Kind;
  if ((kinds_ & bit_of(Json)) != 0) return {Json};
  if (only({})) return {Text};
  for (const DataType::Kind kind : {Boolean, BigInt, Date, TimestampTz}) {
    if (only({kind})) return {kind};
  }
  if (only({Date, Timestamp})) return {Timestamp};
  // A column of nothing but "NaN" and "inf" may well be words.
  if (only({Double}) && !is_all_literal_) return {Text};
  return widen_number({Decimal, quick_decimal, std::min(scale_, quick_decimal)}).value_or(DataType{Text});
}

std::optional<Tally::DataType> Tally::widen(const DataType& type) const {
  using enum DataType::Kind;
  if (type.kind == Text) return std::cmp_greater(longest_bytes_, type.size) ? DataType{Text} : type;
  if (type.is_number()) return widen_number(type);
  if (type.kind == Date && only({Date})) return type;
  if (type.kind == Date || type.kind == Timestamp)
    return only({Date, Timestamp}) ? std::optional(DataType{Timestamp}) : std::nullopt;
  if (type.kind == Boolean || type.kind == TimestampTz)
    return only({type.kind}) ? std::optional(DataType{type.kind}) : std::nullopt;
  return type.kind == Time || type.kind == TimeTz ? DataType{type.kind} : type;
}

std::optional<Tally::DataType> Tally::widen_number(const DataType& type) const {
  using enum DataType::Kind;
  if (only({})) return type;
  if (!only({BigInt, Decimal, Double})) return std::nullopt;
  if (type.is_integer() && only({BigInt})) {
    const std::int64_t limit = type.kind == SmallInt  ? INT16_MAX
                               : type.kind == Integer ? INT32_MAX
                                                      : INT64_MAX;
    return greatest_ <= limit && least_ >= -limit - 1 ? type : DataType{BigInt};
  }
  const bool is_exact = type.is_integer() || type.kind == Decimal;
  if (is_exact && only({BigInt, Decimal})) {
    const int room = type.kind == Decimal ? type.size - type.scale : type.kind == BigInt ? 19 : 10;
    if (type.kind == Decimal && (type.size == 0 || (whole_digits_ <= room && scale_ <= type.scale)))
      return type;
    const int scale = std::max(scale_, type.scale);
    if (std::max(whole_digits_, room) + scale <= quick_decimal)
      return DataType{Decimal, quick_decimal, scale};
    if (whole_digits_ + scale <= warehouse::widest_decimal)
      return DataType{Decimal, warehouse::widest_decimal, scale};
  }
  return fits_double_ ? std::optional(DataType{Double}) : std::nullopt;
}

bool Tally::is_plain_for(const DataType& type) const {
  using enum DataType::Kind;
  if (is_empty()) return true;
  if (type.kind == Text) return widen(type) == type;
  if (type.kind == Json) return is_all_literal_ && (kinds_ & bit_of(Double)) == 0;
  return is_plain_ && (type.is_number() || type.is_moment() || type.kind == Boolean) && widen(type) == type;
}

}  // namespace lauter::tables
