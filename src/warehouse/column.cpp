#include "warehouse/column.h"

#include <fmt/format.h>

#include <charconv>
#include <tuple>

#include "base/diagnostic.h"
#include "base/text.h"

namespace lauter::warehouse {
namespace {

std::int64_t read_size(std::string_view text, std::string_view description) {
  text = trim(text);
  std::int64_t size = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (failure != std::errc() || end != text.data() + text.size()) {
    throw Error("invalid-type",
                fmt::format("the size '{}' in the type '{}' is not a number", text, description));
  }
  return size;
}

/// Splits at each `separator` that is outside quotes and parentheses.
std::vector<std::string_view> split_outermost(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  char open_quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (open_quote != 0) {
      if (letter == open_quote) open_quote = 0;
    } else if (letter == '"' || letter == '\'') {
      open_quote = letter;
    } else if (letter == '(' || letter == ')') {
      depth += letter == '(' ? 1 : -1;
    } else if (letter == separator && depth == 0) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

}  // namespace

Column Column::from_description(const Dialect& dialect, std::string name, std::string_view description) {
  const std::size_t open = description.find('(');
  Column column{&dialect, std::move(name), std::string(description.substr(0, open))};
  if (column.dtype.empty()) throw Error("invalid-type", fmt::format("'{}' is not a type", description));
  const std::size_t close = description.find(')', open);
  if (close == std::string_view::npos || close == open + 1) return column;

  const auto sizes = split(description.substr(open + 1, close - open - 1), ',');
  if (sizes.size() == 1) {
    const bool is_max = dialect.keeps_string_types && equals_ignoring_case(trim(sizes[0]), "max");
    column.char_size = is_max ? -1 : read_size(sizes[0], description);
    if (!column.is_string()) column.described_type = description;
  } else if (sizes.size() == 2) {
    column.numeric_precision = read_size(sizes[0], description);
    column.numeric_scale = read_size(sizes[1], description);
  }
  return column;
}

bool Column::is_string() const { return is_one_of(dtype, dialect->string_types); }
bool Column::is_integer() const { return is_one_of(dtype, dialect->integer_types); }
bool Column::is_float() const { return is_one_of(dtype, dialect->float_types); }
bool Column::is_numeric() const { return is_one_of(dtype, dialect->numeric_types); }
bool Column::is_struct() const {
  return equals_ignoring_case(std::string_view(dtype).substr(0, 6), "struct");
}

std::string Column::data_type() const {
  if (is_string() && dialect->keeps_string_types)
    return string_size() < 0 ? dtype + "(max)" : fmt::format("{}({})", dtype, string_size());
  if (is_string() && (char_size || dialect->shows_default_string_size))
    return string_type(*dialect, string_size());
  if (is_numeric() && numeric_precision && numeric_scale) {
    return fmt::format("{}({},{})", dtype, *numeric_precision, *numeric_scale);
  }
  return dtype;
}

std::string Column::exact_type() const {
  if (!described_type.empty()) return described_type;
  return is_string() && !char_size ? dtype : data_type();
}

bool Column::operator==(const Column& other) const {
  const auto fields = [](const Column& column) {
    return std::tie(column.dialect, column.name, column.dtype, column.char_size, column.numeric_precision,
                    column.numeric_scale);
  };
  return fields(*this) == fields(other);
}

std::int64_t Column::string_size() const {
  if (!is_string()) {
    throw Error("type-error", fmt::format("column '{}' has no string size, as its type is {}", name, dtype))
        .hint("ask is_string() first");
  }
  return dtype == "text" || !char_size ? dialect->default_string_size : *char_size;
}

bool Column::can_expand_to(const Column& other) const {
  // As unsigned numbers, `max` is the longest.
  return is_string() && other.is_string() &&
         static_cast<std::uint64_t>(other.string_size()) > static_cast<std::uint64_t>(string_size());
}

std::vector<Column> Column::fields() const {
  const std::size_t open = dtype.find('(');
  const std::size_t close = dtype.rfind(')');
  if (!is_struct() || open == std::string::npos || close == std::string::npos || close < open) return {};

  std::vector<Column> members;
  for (std::string_view member :
       split_outermost(std::string_view(dtype).substr(open + 1, close - open - 1), ',')) {
    member = trim(member);
    const std::string_view label = split_outermost(member, ' ').front();
    members.push_back({dialect, std::string(label), std::string(trim(member.substr(label.size())))});
  }
  return members;
}

std::vector<Column> Column::flatten() const {
  if (!is_struct()) return {*this};
  std::vector<Column> leaves;
  for (const Column& member : fields()) {
    for (Column& leaf : member.flatten()) {
      leaf.name = name + "." + leaf.name;
      leaves.push_back(std::move(leaf));
    }
  }
  return leaves;
}

std::string string_type(const Dialect& dialect, std::int64_t size) {
  return fmt::format("{}({})", dialect.sized_string_type, size);
}

}  // namespace lauter::warehouse
