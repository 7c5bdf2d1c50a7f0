#include "tables/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/datetime/calendar.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "tables/conversion.h"
#include "tables/number_marks.h"

namespace lauter::tables {
namespace {

/// Nothing unless each separator has three digits after it.
std::optional<std::string> without_groups(std::string_view whole, std::string_view separator) {
  if (separator.empty()) return std::string(whole);
  for (std::size_t at = whole.find(separator); at != std::string_view::npos;
       at = whole.find(separator, at + 1)) {
    const std::string_view rest = whole.substr(at + separator.size());
    if (at == 0 || rest.substr(0, rest.find(separator)).size() != 3) return std::nullopt;
  }
  return replace_all(whole, separator, "");
}

/// The length of a text in a format of numbers with nothing between them, which must all be padded; else 0.
std::size_t packed_width(std::string_view format) {
  std::size_t width = 0;
  for (; !format.empty(); format.remove_prefix(2)) {
    if (format.size() < 2 || format[0] != '%' || !std::string_view("YymdHMS").contains(format[1])) return 0;
    width += format[1] == 'Y' ? 4 : 2;
  }
  return width;
}

}  // namespace

bool Spelling::has_foreign_point(std::string_view text) const {
  return !decimal_separator.empty() && decimal_separator != "." && text.contains('.') && parse_number(text);
}

std::optional<std::string> Spelling::respell(std::string_view text) const {
  for (const std::string& format : time_formats) {
    // A refusal is slow, so most numbers and words are kept from it.
    const std::size_t mark = format.find_first_of("/-.:");
    if ((mark != std::string::npos && !text.contains(format[mark])) ||
        text.find_first_of("0123456789") == std::string_view::npos)
      continue;
    if (const std::size_t width = packed_width(format); width > 0 && text.size() != width) continue;
    try {
      const bool has_time =
          std::ranges::any_of(std::array{"%H", "%I", "%X", "%c"},
                              [&](const char* directive) { return format.contains(directive); });
      return iso_text(parse_time(text, format)).substr(0, has_time ? std::string::npos : 10);
    } catch (const Error&) {
      continue;
    }
  }
  if (decimal_separator.empty() && thousands_separator.empty()) return std::nullopt;
  const std::size_t point = text.find(decimal_separator.empty() ? "." : decimal_separator);
  std::optional<std::string> number = without_groups(text.substr(0, point), thousands_separator);
  if (!number || number->contains('.')) return std::nullopt;
  if (point != std::string_view::npos) number->append(".").append(text.substr(point + 1));
  return parse_number(*number) ? number : std::nullopt;
}

std::string doubt_about(std::string_view text, bool may_be_number, bool follows_values) {
  const auto is_date = [](std::string_view date) {
    return Spelling{.time_formats = {"%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d",
                                     "%Y.%m.%d", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y",
                                     "%d %B %Y", "%b %d, %Y", "%B %d, %Y"}}
        .respell(date)
        .has_value();
  };
  const auto is_number = [&](const char* point, const char* thousands) {
    return Spelling{{}, point, thousands}.respell(text).has_value();
  };
  const auto doubt = [&](std::string_view kind, std::string_view options) {
    return fmt::format("looks like a {}. Parse it in a model, or load a new table with {} among the options",
                       kind, options);
  };
  if (is_date(text)) return doubt("date", "`dateformat`");
  if (text.contains(':') && is_date(text.substr(0, text.find(' '))))
    return doubt("time", "`timestampformat`");
  if (!may_be_number || text.empty()) return {};
  if ((text.contains(',') && (is_number(",", ".") || is_number(".", ","))) ||
      read_value(text, Form::Bare).kind == warehouse::DataType::Kind::Decimal)
    return doubt("number", "`decimal_separator` and `thousands`");
  if (read_value(trim(text), Form::Bare).kind != warehouse::DataType::Kind::Text && !trim(text).empty())
    return "is text only for the spaces around it. Declare the column's `data_type`";
  if (is_number_with_trimmings(text))
    return "looks like a number with a sign, a unit or spaces. Parse it in a model";
  if (follows_values && std::ranges::none_of(text, is_ascii_digit)) {
    return "stands below numbers or dates. Set `nullstr` if it means no value, or take out a row of totals";
  }
  return {};
}

}  // namespace lauter::tables
