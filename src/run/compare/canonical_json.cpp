#include "run/compare/canonical_json.h"

#include <cmath>

#include "base/diagnostic.h"
#include "base/json.h"
#include "base/value.h"

namespace lauter::run {
namespace {

/// Makes 1.0 a 1, at any depth.
Value with_whole_numbers(const Value& value) {
  if (value.is_float()) {
    const double number = value.as_float();
    const bool is_whole = number == std::trunc(number) && std::abs(number) < 0x1p63;
    return is_whole ? Value(static_cast<std::int64_t>(number)) : value;
  }
  if (value.is_dict()) {
    Value fields = Value::dict();
    for (const auto& [key, item] : value.entries()) fields.as_dict().set(key, with_whole_numbers(item));
    return fields;
  }
  if (!value.is_sequence()) return value;
  std::vector<Value> items;
  for (const Value& item : value.items()) items.push_back(with_whole_numbers(item));
  return Value::list(std::move(items));
}

}  // namespace

std::string canonical_json(std::string_view text) {
  try {
    return to_json(with_whole_numbers(parse_json(text)), {.sort_keys = true, .ascii_only = false});
  } catch (const Error&) {
    return std::string(text);
  }
}

}  // namespace lauter::run
