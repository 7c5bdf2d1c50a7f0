#include "load/spelling.h"

#include <fmt/format.h>

#include "base/datetime/calendar.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "load/columns.h"
#include "load/conversion.h"

namespace lauter::load {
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

}  // namespace

std::optional<std::string> Spelling::respell(std::string_view text) const {
  for (const std::string& format : time_formats) {
    // A refusal is slow, so most numbers and words are kept from it.
    const std::size_t mark = format.find_first_of("/-.:");
    if ((mark != std::string::npos && !text.contains(format[mark])) ||
        text.find_first_of("0123456789") == std::string_view::npos)
      continue;
    try {
      const ParsedTime time = parse_time(text, format);
      if (format.contains("%H") || format.contains("%I")) return iso_text(time);
      return iso_text(time).substr(0, 10);
    } catch (const Error&) {
      continue;
    }
  }
  if (decimal_separator.empty() && thousands_separator.empty()) return std::nullopt;
  const std::size_t point = text.find(decimal_separator.empty() ? "." : decimal_separator);
  std::optional<std::string> number = without_groups(text.substr(0, point), thousands_separator);
  if (!number) return std::nullopt;
  if (point != std::string_view::npos) number->append(".").append(text.substr(point + 1));
  return parse_number(*number) ? number : std::nullopt;
}

std::string doubt_about(std::string_view text, bool may_be_number) {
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
    return fmt::format(
        "{} looks like a {}. Parse it in a model, or load a new table with {} among the options",
        quoted_value(text), kind, options);
  };
  if (is_date(text)) return doubt("date", "`dateformat`");
  if (text.contains(':') && is_date(text.substr(0, text.find(' '))))
    return doubt("time", "`timestampformat`");
  if (may_be_number && text.contains(',') && (is_number(",", ".") || is_number(".", ",")))
    return doubt("number", "`decimal_separator` and `thousands`");
  return {};
}

}  // namespace lauter::load
