#include "warehouse/snowflake/redaction.h"

#include <algorithm>

namespace lauter::warehouse::snowflake {
namespace {

/// The words on both sides of a value in one of the server's messages.
struct Quotation {
  std::string_view before;
  std::string_view after;
  std::string_view mask = "[redacted]";
};

constexpr Quotation quotations[] = {
    {"Row Values: [", "]", "redacted"},
    {"Duplicate field key '", "'"},
    {"Numeric value '", "' is "},
    {"Boolean value '", "' is "},
    {"Timestamp '", "' is "},
    {"Date '", "' is "},
    {"Time '", "' is "},
    {"String '", "' is too long"},
    {"exceeded by string '", "'"},
    {"Binary value '", "' is "},
    {"-encoded value: '", "'"},
    {"}, value ", ""},  // After the type of a number that is out of range.
    {"Can't parse '", "' as "},
    {"Failed to cast variant value ", " to "},
    {"Error parsing JSON: ", ", pos "},
    {"Error parsing Geo input: ", ""},
};

}  // namespace

// The server escapes nothing, so a value may hold any of these words. It is therefore taken to run from the
// first opening words in the message to the last closing ones, or to the end of a message that was cut short.
std::string without_row_values(std::string_view message) {
  const Quotation& first = *std::ranges::min_element(
      quotations, {}, [&](const Quotation& one) { return message.find(one.before); });
  if (!message.contains(first.before)) return std::string(message);
  const std::size_t begin = message.find(first.before) + first.before.size();
  const std::string_view rest = message.substr(begin);
  const std::size_t end = std::min(rest.rfind(first.after), rest.size());
  return std::string(message.substr(0, begin)).append(first.mask).append(rest.substr(end));
}

}  // namespace lauter::warehouse::snowflake
