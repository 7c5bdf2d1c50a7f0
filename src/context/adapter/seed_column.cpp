#include "context/adapter/seed_column.h"

#include <algorithm>

#include "base/datetime.h"
#include "base/decimal.h"
#include "base/text.h"

namespace lauter::context {
namespace {

bool is_null_cell(std::string_view trimmed) {
  return trimmed.empty() || (trimmed.size() == 4 && equals_ignoring_case(trimmed, "null"));
}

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

/// The digits of a time's fraction that follow the microseconds, without zeros at their end.
std::string_view beyond_microseconds(std::string_view cell) {
  const std::size_t point = cell.find_first_of(".,");
  if (point == std::string_view::npos) return {};
  const std::string_view digits =
      cell.substr(point + 1, cell.find_first_not_of("0123456789", point + 1) - point - 1);
  const std::size_t kept = digits.find_last_not_of('0') + 1;
  return kept > 6 ? digits.substr(6, kept - 6) : std::string_view();
}

}  // namespace

SeedColumn::SeedColumn(std::optional<warehouse::DataType> declared) : declared_(std::move(declared)) {
  if (declared_) candidates_ = declared_->is_number() ? unsigned{Number} : 0U;
}

void SeedColumn::see(std::string_view cell) {
  const bool has_declared_dates = declared_ && declared_->is_moment();
  if ((candidates_ == 0 && !has_declared_dates) || cell.empty()) return;
  const std::string_view trimmed = trim(cell);
  const bool is_absent = is_null_cell(trimmed);
  needs_cleaning_ |= is_absent || trimmed.size() != cell.size();
  if (is_absent) return;
  has_values_ = true;
  if (has_declared_dates) return day_order_.see(trimmed);

  // No cell fits two candidates, so the first that fits is the only one left.
  if (is_open(Number) && numbers_.see(trimmed)) {
    candidates_ = Number;
  } else if (is_open(Date) && read_date(trimmed)) {
    candidates_ = Date;
  } else if (is_open(SpacedTime) && read_spaced_time(trimmed)) {
    candidates_ = SpacedTime;
  } else if (is_open(IsoTime) && see_iso_time(trimmed)) {
    candidates_ = IsoTime;
  } else {
    const bool is_flag = equals_ignoring_case(trimmed, "true") || equals_ignoring_case(trimmed, "false");
    candidates_ &= is_flag ? unsigned{Boolean} : 0U;
  }
}

bool SeedColumn::see_iso_time(std::string_view cell) {
  const std::optional<ParsedTime> time = read_iso_time(cell);
  if (!time) return false;
  if (with_offset_.empty() && time->offset_seconds.value_or(0) != 0) with_offset_ = cell;
  has_time_without_zone_ |= !time->offset_seconds;
  has_nanoseconds_ |= !beyond_microseconds(cell).empty();
  // Some warehouses drop an offset and others apply it; some cut nanoseconds and others round them.
  needs_cleaning_ |= !is_full_iso_time(cell) || !with_offset_.empty() || has_nanoseconds_;
  return true;
}

void SeedColumn::settle(char decimal_mark, bool is_day_first) {
  is_day_first_ = is_day_first;
  if (numbers()) settle_numbers(decimal_mark);
  if (candidates_ == IsoTime && !with_offset_.empty()) {
    // A time without a zone cannot be moved to UTC beside the others.
    has_time_without_zone_ ? become_text(Oddity::KeptApart, with_offset_)
                           : note(Oddity::TimeOffset, with_offset_);
  }
  if (declared_ && declared_->is_moment()) {
    needs_cleaning_ |= day_order_.has_dates;
  } else if (candidates_ == 0) {
    needs_cleaning_ = false;
  }
}

void SeedColumn::settle_numbers(char decimal_mark) {
  const bool are_numbers = numbers_.choose_mark(decimal_mark);
  if (declared_) {
    // What is not plainly a number goes to the warehouse as it is written.
    if (!are_numbers || numbers_.has_unit()) candidates_ = 0;
    needs_cleaning_ |= declared_->is_integer() ? numbers_.needs_cleaning() : numbers_.has_marks_to_drop();
    return;
  }
  const std::string& padded = numbers_.zero_padded();
  // Two digits are more often a month or an hour than a code.
  if (padded.size() > 2 && std::ranges::all_of(padded, is_ascii_digit) && numbers_.fraction().empty())
    return become_text(Oddity::Code, padded);
  if (!numbers_.with_trimmings().empty()) return become_text(Oddity::Trimmings, numbers_.with_trimmings());
  if (numbers_.has_mixed_units()) return become_text(Oddity::MixedUnits, numbers_.with_unit());
  if (!are_numbers && !numbers_.too_long_for_float().empty())
    return become_text(Oddity::KeptApart, numbers_.too_long_for_float());
  if (!are_numbers)
    return become_text(numbers_.with_marks().empty() ? Oddity::None : Oddity::StrayCommas,
                       numbers_.with_marks());

  needs_cleaning_ |= numbers_.needs_cleaning();
  if (!padded.empty()) note(Oddity::LostZeros, padded);
  if (numbers_.exact_places()) note(Oddity::LongAmount, numbers_.too_long_for_float());
  const std::string& marked =
      numbers_.with_marks().empty() ? numbers_.clues().unclear : numbers_.with_marks();
  if (numbers_.has_decimal_commas() && !marked.empty()) note(Oddity::DecimalComma, marked);
}

void SeedColumn::note(Oddity oddity, std::string_view cell) {
  oddity_ = oddity;
  odd_cell_ = cell;
}

void SeedColumn::become_text(Oddity oddity, std::string_view cell) {
  note(oddity, cell);
  candidates_ = 0;
  needs_cleaning_ = false;
}

bool SeedColumn::may_blur() const {
  return !declared_ && (numbers() ? numbers_.may_blur() : candidates_ == IsoTime && has_nanoseconds_);
}

std::pair<std::string, std::string> SeedColumn::stored_and_meant(std::string_view cell) const {
  cell = trim(cell);
  if (is_null_cell(cell)) return {};
  if (numbers()) return {numbers_.stored_form(cell), numbers_.meant_form(cell)};
  return {std::to_string(read_iso_time(cell).value().moment()), std::string(beyond_microseconds(cell))};
}

void SeedColumn::keep_apart(std::string_view cell) {
  if (!numbers() || !numbers_.make_exact()) return become_text(Oddity::KeptApart, trim(cell));
  note(Oddity::LongAmount, trim(cell));
  needs_cleaning_ |= numbers_.needs_cleaning();
}

CellType SeedColumn::type() const {
  if (declared_ || candidates_ == 0) return CellType::Text;
  if (is_open(Number)) return CellType::Number;
  if (candidates_ == Date) return CellType::Date;
  return candidates_ == Boolean ? CellType::Boolean : CellType::DateTime;
}

std::string_view SeedColumn::plain_text(std::string_view cell, std::string& room) const {
  const std::string_view trimmed = trim(cell);
  if (is_null_cell(trimmed)) return {};
  if (candidates_ == IsoTime)
    return room = make_datetime(to_civil(read_iso_time(trimmed).value().moment())).str();
  if (!needs_cleaning_) return cell;
  // A declared decimal may keep the zeros at a number's end.
  if (numbers())
    return room = declared_ && !declared_->is_integer() ? numbers_.figure_of(trimmed)
                                                        : numbers_.plain_text(trimmed);
  if (auto date = day_order_.has_dates ? tables::as_iso_date(trimmed, is_day_first_) : std::nullopt)
    return room = std::move(*date);
  return trimmed;
}

Value SeedColumn::read(std::string_view cell) const {
  const std::string_view trimmed = trim(cell);
  if (is_null_cell(trimmed)) return Value::none();
  if (std::string room; type() == CellType::Text) return plain_text(cell, room);
  if (candidates_ == Number) return parse_decimal(numbers_.figure_of(trimmed));
  if (candidates_ == Boolean) return equals_ignoring_case(trimmed, "true");
  if (candidates_ == SpacedTime) return make_datetime(read_spaced_time(trimmed).value());
  if (candidates_ == Date) {
    const CivilTime day = read_date(trimmed).value();
    return make_date(day.year, day.month, day.day);
  }
  const ParsedTime time = read_iso_time(trimmed).value();
  return make_datetime(to_civil(time.moment()), time.offset_seconds ? offset_zone(0) : Value::none());
}

}  // namespace lauter::context
