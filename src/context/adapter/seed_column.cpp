#include "context/adapter/seed_column.h"

#include <algorithm>

#include "base/datetime.h"
#include "base/decimal.h"
#include "base/text.h"
#include "context/adapter/number_text.h"

namespace lauter::context {
namespace {

/// The significant digits that a float always keeps.
constexpr std::size_t float_digits = 15;

bool is_null(std::string_view trimmed) { return trimmed.empty() || equals_ignoring_case(trimmed, "null"); }

/// Reads `least` to `most` digits and then `ending`, if that is not 0.
bool take_field(std::string_view& text, std::size_t least, std::size_t most, char ending, int& field) {
  std::size_t count = 0;
  for (field = 0; count < std::min(most, text.size()) && is_ascii_digit(text[count]); ++count) {
    field = field * 10 + (text[count] - '0');
  }
  if (count < least || (ending != 0 && !text.substr(count).starts_with(ending))) return false;
  text.remove_prefix(count + (ending != 0 ? 1 : 0));
  return true;
}

/// Reads "2024-01-02" or "2024-1-2" off the front of `text`.
std::optional<CivilTime> take_date(std::string_view& text) {
  CivilTime day;
  if (!take_field(text, 4, 4, '-', day.year) || !take_field(text, 1, 2, '-', day.month) ||
      !take_field(text, 1, 2, 0, day.day) || day.year == 0 || day.month < 1 || day.month > 12 ||
      day.day < 1) {
    return std::nullopt;
  }
  return day.day <= 28 || to_civil(from_civil(day)).day == day.day ? std::optional(day) : std::nullopt;
}

std::optional<CivilTime> read_date(std::string_view cell) {
  const auto day = take_date(cell);
  return cell.empty() ? day : std::nullopt;
}

/// "2024-01-02 03:04:05", to the second exactly.
std::optional<CivilTime> read_spaced_time(std::string_view cell) {
  auto time = take_date(cell);
  if (!time || !cell.starts_with(' ')) return std::nullopt;
  cell = trim(cell);
  const bool is_read = take_field(cell, 1, 2, ':', time->hour) && take_field(cell, 1, 2, ':', time->minute) &&
                       take_field(cell, 1, 2, 0, time->second) && cell.empty();
  return is_read && time->hour < 24 && time->minute < 60 && time->second < 60 ? time : std::nullopt;
}

std::optional<ParsedTime> read_iso_time(std::string_view cell) {
  return cell.contains('T') ? parse_iso_time(cell) : std::nullopt;
}

/// Whether it is written out to the second, as every warehouse reads it.
bool is_full_iso_time(std::string_view cell) {
  return cell.size() >= 19 && cell[10] == 'T' && cell[16] == ':' && !cell.contains(',');
}

}  // namespace

void SeedColumn::see(std::string_view cell) {
  if (candidates_ == 0 || cell.empty()) return;
  const std::string_view trimmed = trim(cell);
  const bool is_absent = is_null(trimmed);
  has_decorated_cell_ |= is_absent || trimmed.size() != cell.size();
  if (is_absent) return;

  // No cell fits two kinds of candidate, so the first that fits is the only one left.
  const auto is_open = [&](Candidate candidate) { return (candidates_ & candidate) != 0; };
  if (const unsigned readings = is_open(AnyNumber) ? see_number(trimmed) : 0) {
    candidates_ = readings;
  } else if (is_open(Date) && read_date(trimmed)) {
    candidates_ = Date;
  } else if (is_open(SpacedTime) && read_spaced_time(trimmed)) {
    candidates_ = SpacedTime;
  } else if (const auto time = is_open(IsoTime) ? read_iso_time(trimmed) : std::nullopt) {
    candidates_ = IsoTime;
    if (with_offset_.empty() && time->offset_seconds.value_or(0) != 0) with_offset_ = trimmed;
    has_decorated_cell_ |= !is_full_iso_time(trimmed);
  } else {
    const bool is_flag = equals_ignoring_case(trimmed, "true") || equals_ignoring_case(trimmed, "false");
    candidates_ &= is_flag ? unsigned{Boolean} : 0U;
    marked_.clear();
  }
}

unsigned SeedColumn::see_number(std::string_view cell) {
  if (cell.size() > std::max<std::size_t>(zero_padded_.size(), 1) && cell[0] == '0' &&
      is_ascii_digit(cell[1]))
    zero_padded_ = cell;
  const auto shape = number_shape(cell);
  if (!shape || ((candidates_ & CommaNumber) != 0 && cell.contains('.'))) return see_marked_number(cell);
  width_ = std::max(width_, shape->width);
  if (shape->places == 0) comma_width_ = std::max(comma_width_, shape->width);
  places_ = std::max(places_, shape->places);
  if (cell.size() > float_digits) see_long_number(cell, shape->places);
  return candidates_ & AnyNumber;
}

unsigned SeedColumn::see_marked_number(std::string_view cell) {
  unsigned readings = 0;
  const std::string plain = plain_number(cell, '.');
  if (const auto shape = number_shape(plain)) {
    readings = Number | LooseNumber;
    width_ = std::max(width_, shape->width);
    places_ = std::max(places_, shape->places);
    if (plain.size() > float_digits) see_long_number(plain, shape->places);
  } else if (cell.contains(',') && number_shape(replace_all(cell, ",", ""))) {
    readings = LooseNumber;
  }
  if (const auto shape =
          (candidates_ & CommaNumber) != 0 ? number_shape(plain_number(cell, ',')) : std::nullopt) {
    readings |= CommaNumber;
    comma_width_ = std::max(comma_width_, shape->width);
  }
  has_decorated_cell_ |= plain != cell;
  if (cell.contains(',') ? !marked_.contains(',') || (candidates_ & ~readings & Number) != 0
                         : marked_.empty() && cell.contains('.')) {
    marked_ = cell;
  }
  return candidates_ & readings;
}

/// The digits that a float drops are noise in a measurement, but cents in a large amount.
void SeedColumn::see_long_number(std::string_view number, int places) {
  const int whole_digits =
      static_cast<int>(std::min(number.find('.'), number.size())) - (is_ascii_digit(number[0]) ? 0 : 1);
  whole_digits_ = std::max(whole_digits_, whole_digits);
  if (long_amount_.empty() && whole_digits + std::min(places, 2) > static_cast<int>(float_digits))
    long_amount_ = number;
}

void SeedColumn::settle(bool file_has_decimal_commas) {
  if ((candidates_ & AnyNumber) == 0) return;
  has_unclear_marks_ = (candidates_ & Number) != 0 && (candidates_ & CommaNumber) != 0 && !marked_.empty();
  // Two digits are more often a month or an hour than a code.
  is_code_ = zero_padded_.size() > 2 && std::ranges::all_of(zero_padded_, is_ascii_digit) && marked_.empty();
  // Without a comma in sight, `10.100.200.250` is an address.
  if ((candidates_ & (Number | LooseNumber)) == 0 && !marked_.contains(',')) {
    candidates_ = 0;
    marked_.clear();
  } else if (is_code_ || candidates_ == LooseNumber) {
    candidates_ = 0;
  } else if ((candidates_ & Number) == 0 || (has_unclear_marks_ && file_has_decimal_commas)) {
    candidates_ = CommaNumber;
    width_ = comma_width_;
    has_decorated_cell_ = true;
  } else {
    candidates_ = Number;
  }
}

std::optional<int> SeedColumn::exact_places() const {
  constexpr int decimal_digits = 38;
  const bool fits = std::max(whole_digits_, static_cast<int>(float_digits)) + places_ <= decimal_digits;
  const bool is_rounded = candidates_ == Number && width_ == NumberWidth::Fraction && !long_amount_.empty();
  return is_rounded && fits && places_ > 0 ? std::optional(places_) : std::nullopt;
}

std::pair<SeedColumn::Oddity, std::string_view> SeedColumn::oddity() const {
  if (is_code_) return {Oddity::Code, zero_padded_};
  if (candidates_ == 0) return {marked_.empty() ? Oddity::None : Oddity::StrayCommas, marked_};
  if (has_decimal_commas()) return {Oddity::DecimalComma, marked_};
  if (exact_places()) return {Oddity::LongAmount, long_amount_};
  if (candidates_ == Number && !zero_padded_.empty()) return {Oddity::LostZeros, zero_padded_};
  if (has_unclear_marks_) return {Oddity::UnclearMarks, marked_};
  return {candidates_ == IsoTime && !with_offset_.empty() ? Oddity::TimeOffset : Oddity::None, with_offset_};
}

CellType SeedColumn::type() const {
  if ((candidates_ & AnyNumber) != 0) return CellType::Number;
  if (candidates_ == Date) return CellType::Date;
  if (candidates_ == Boolean) return CellType::Boolean;
  return candidates_ == 0 ? CellType::Text : CellType::DateTime;
}

std::string SeedColumn::plain_text(std::string_view cell) const {
  if (is_null(trim(cell))) return {};
  if (candidates_ == IsoTime)
    return make_datetime(to_civil(read_iso_time(trim(cell)).value().moment())).str();
  return needs_cleaning() ? csv_cell(read(cell)) : std::string(cell);
}

Value SeedColumn::read(std::string_view cell) const {
  const std::string_view trimmed = trim(cell);
  if (is_null(trimmed)) return Value::none();
  if (candidates_ == Number)
    return parse_decimal(number_shape(trimmed) ? trimmed : plain_number(trimmed, '.'));
  if (candidates_ == CommaNumber) return parse_decimal(plain_number(trimmed, ','));
  if (candidates_ == Boolean) return equals_ignoring_case(trimmed, "true");
  if (candidates_ == SpacedTime) return make_datetime(read_spaced_time(trimmed).value());
  if (candidates_ == Date) {
    const CivilTime day = read_date(trimmed).value();
    return make_date(day.year, day.month, day.day);
  }
  if (candidates_ != IsoTime) return cell;
  const ParsedTime time = read_iso_time(trimmed).value();
  return make_datetime(time.civil, time.offset_seconds ? offset_zone(*time.offset_seconds) : Value::none());
}

}  // namespace lauter::context
