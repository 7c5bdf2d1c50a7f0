#include "tables/number_marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "tables/reading.h"

namespace lauter::tables {
namespace {

/// Groups have three digits. In India, all but the last have two.
bool groups_thousands(std::string_view whole, char group_mark) {
  const auto groups = split(whole, group_mark);
  if (groups.size() == 1) return true;
  if (whole.find_first_of("eE") != std::string_view::npos) return false;
  const auto have_inner_size = [&](std::size_t size) {
    return groups[0].size() <= size &&
           std::all_of(groups.begin() + 1, groups.end() - 1,
                       [&](std::string_view group) { return group.size() == size; });
  };
  return !groups[0].empty() && groups[0][0] != '0' && groups.back().size() == 3 &&
         (have_inner_size(3) || (group_mark == ',' && have_inner_size(2)));
}

}  // namespace

Amount split_unit(std::string_view cell) {
  constexpr std::string_view units[] = {"%", "$", "€", "£", "¥", "؋", "ƒ", "៛", "₡", "₱",
                                        "¢", "﷼", "₪", "₩", "₭", "₮", "₦", "฿", "₤", "₫"};
  const bool is_negative = cell.starts_with('-');
  const std::string_view rest = cell.substr(is_negative ? 1 : 0);
  if (!rest.empty() && is_ascii_digit(rest.front()) && is_ascii_digit(rest.back()))
    return {{}, std::string(cell)};
  for (const std::string_view unit : units) {
    const bool leads = rest.starts_with(unit);
    if (!leads && !rest.ends_with(unit)) continue;
    const std::string_view figure = trim(rest.substr(leads ? unit.size() : 0, rest.size() - unit.size()));
    return {unit, (is_negative ? "-" : "") + std::string(figure)};
  }
  return {{}, std::string(cell)};
}

std::string plain_number(std::string_view figure, char decimal_mark) {
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  const std::size_t sign = figure.starts_with('-') || figure.starts_with('+') ? 1 : 0;
  const std::size_t point = std::min(figure.find(decimal_mark), figure.size());
  const std::string_view whole = figure.substr(sign, point - sign);
  if (figure.substr(point).contains(group_mark) ||
      (whole.contains(group_mark) && !groups_thousands(whole, group_mark))) {
    return {};
  }
  std::string number(figure);
  std::erase(number, group_mark);
  std::ranges::replace(number, decimal_mark, '.');
  return parse_number(number) ? number : std::string();
}

bool is_number_with_trimmings(std::string_view text) {
  std::string bare = split_unit(text).figure;
  for (const std::string_view mark :
       {" ", "\u00A0", "\u202F", "\u2212", "'", "(", ")", "$", "\u00A3", "\u20AC"})
    bare = replace_all(bare, mark, "");
  if (bare.ends_with('-')) bare.pop_back();
  const std::string plain = replace_all(bare, ",", "");
  const std::optional<Number> number =
      parse_number(plain.starts_with('0') ? replace_all(bare, ",", ".") : plain);
  return bare != text && number && number->is_strict;
}

void MarkClues::see(std::string_view cell) {
  if (!cell.contains('.') && !cell.contains(',')) return;
  const std::string figure = split_unit(trim(cell)).figure;
  const bool suits_point = !plain_number(figure, '.').empty();
  const bool suits_comma = !plain_number(figure, ',').empty();
  shows_point |= suits_point && !suits_comma;
  // Without a comma in sight, `10.100.200.250` is an address.
  shows_comma |= suits_comma && !suits_point && figure.contains(',');
  if (suits_point && suits_comma && unclear.empty()) unclear = cell;
}

void MarkClues::add(const MarkClues& other) {
  shows_point |= other.shows_point;
  shows_comma |= other.shows_comma;
  if (unclear.empty()) unclear = other.unclear;
}

std::optional<char> likely_decimal_mark(const MarkClues& file, std::string_view delimiter) {
  if (delimiter == ";") {
    if (file.shows_point == file.shows_comma) return std::nullopt;
    return file.shows_point ? '.' : ',';
  }
  if (file.shows_point || !file.shows_comma) return '.';
  // Between commas, a quoted `1,5` may as well be a list, so it proves nothing for other columns.
  return delimiter == "," ? std::nullopt : std::optional(',');
}

std::string describe_unclear_number(std::string_view cell) {
  return fmt::format("'{0}' may have a decimal {1}, or a {1} between thousands", cell,
                     cell.contains(',') ? "comma" : "point");
}

}  // namespace lauter::tables
