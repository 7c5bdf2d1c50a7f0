#include "run/compare/table_pair.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/object.h"
#include "base/text.h"

namespace lauter::run {
namespace {

using warehouse::DataType;
using Kind = DataType::Kind;

/// With more places than this, the common type of two decimals leaves too few digits before the point.
constexpr int most_common_places = 18;

std::string as_text(const SideColumn& column, const warehouse::Dialect& dialect) {
  return fmt::format("cast({} as {})", column.name, dialect.seed_types.text);
}

/// By way of its digits, so that a short float's 0.1 is a long one's 0.1.
std::string as_double(const SideColumn& column, const warehouse::Dialect& dialect) {
  if (column.type.kind == Kind::Double) return column.name;
  return fmt::format("cast({} as {})", as_text(column, dialect), dialect.seed_types.fraction);
}

bool is_float(const SideColumn& column) {
  return column.type.kind == Kind::Float || column.type.kind == Kind::Double;
}
bool is_number(const SideColumn& column) { return column.type.is_number() || column.is_spelled_number; }

}  // namespace

PairedColumn pair_column(std::string name, const std::array<SideColumn, 2>& sides,
                         const warehouse::Dialect& dialect, Venue venue) {
  const auto both = [&](auto test) { return std::ranges::all_of(sides, test); };
  const auto either = [&](auto test) { return std::ranges::any_of(sides, test); };
  const Kind kind = sides[Before].type.kind;
  const bool is_alike = kind == sides[After].type.kind;
  const bool is_too_wide = venue == Venue::Scratch && sides[Before].type != sides[After].type &&
                           either([](auto& side) { return side.type.scale > most_common_places; });
  PairedColumn paired{.name = std::move(name), .value = {}};
  paired.is_number = both(is_number);
  paired.is_whole = both([](auto& side) { return side.type.is_integer(); });
  paired.is_float = paired.is_number && either(is_float);
  paired.is_spelled =
      paired.is_number && !paired.is_float && (is_too_wide || either(&SideColumn::is_spelled_number));

  for (const When when : {Before, After}) {
    const SideColumn& side = sides[when];
    std::string& value = paired.value[when];
    value = side.name;
    if (paired.is_float) {
      if (!is_alike) value = as_double(side, dialect);
    } else if (paired.is_spelled) {
      value = fmt::format(R"(regexp_replace({}, '\.0*$|(\.\d*[1-9])0+$', '\1'))", as_text(side, dialect));
    } else if (paired.is_number) {
      continue;
    } else if (!is_alike && both([](auto& one) { return one.type.is_moment(); })) {
      value = fmt::format("cast({} as {})", side.name,
                          to_string(DataType{std::max(kind, sides[After].type.kind)}));
    } else if (!is_alike &&
               both([](auto& one) { return one.type.is_number() || one.type.kind == Kind::Boolean; })) {
      if (side.type.kind == Kind::Boolean) value = fmt::format("cast({} as integer)", side.name);
    } else if (!is_alike || kind == Kind::Json || kind == Kind::Other || kind == Kind::Unknown) {
      value = as_text(side, dialect);
    }
  }
  return paired;
}

std::string TablePair::rows(When when) const {
  std::string items = when == Before ? "-1 as side" : "1 as side";
  for (const std::size_t column : all_columns())
    items += fmt::format(", {} as c{}", columns[column].value[when], column);
  return fmt::format("(select {} from {})", items, from[when]);
}

std::string TablePair::first(std::size_t count, std::string_view items, std::string_view rest) const {
  return dialect.limits_with_top ? fmt::format("select top {} {} {}", count, items, rest)
                                 : fmt::format("select {} {} limit {}", items, rest, count);
}

std::string TablePair::number(std::size_t column, std::string_view value) const {
  const bool needs_cast = columns[column].is_float || columns[column].is_spelled;
  return needs_cast ? fmt::format("cast({} as {})", value, dialect.seed_types.fraction) : std::string(value);
}

std::string TablePair::distance(std::size_t column, std::string_view left, std::string_view right) const {
  return fmt::format("abs({} - {})", number(column, left), number(column, right));
}

std::vector<std::size_t> TablePair::all_columns() const {
  std::vector<std::size_t> positions(columns.size());
  std::ranges::iota(positions, 0uz);
  return positions;
}

std::string for_each(std::span<const std::size_t> positions, std::string_view pattern,
                     std::string_view separator) {
  std::vector<std::string> parts;
  for (const std::size_t position : positions)
    parts.push_back(replace_all(pattern, "{0}", std::to_string(position)));
  return join(parts, separator);
}

double read_amount(const Value& cell) {
  if (cell.is_object()) return cell.as_object().to_float().value_or(0);
  return cell.is_number() ? cell.as_float() : 0;
}

std::int64_t read_row_count(const Value& cell) {
  return cell.is_int() ? cell.as_int() : static_cast<std::int64_t>(read_amount(cell));
}

}  // namespace lauter::run
