#include "load/key_sums.h"

#include <fmt/format.h>

#include <charconv>

namespace lauter::load {
namespace {

using warehouse::DataType;

/// A prime whose square fits a bigint.
constexpr std::int64_t hash_modulus = 2'147'483'647;

/// Types whose equal values have equal hashes.
enum class HashFamily : std::uint8_t { None, Whole, Text, Date, Timestamp };

HashFamily hash_family(const DataType& type) {
  using enum DataType::Kind;
  if (type.is_integer() || (type.kind == Decimal && type.scale == 0)) return HashFamily::Whole;
  if (type.kind == Text || type.kind == Uuid) return HashFamily::Text;
  if (type.kind == Date) return HashFamily::Date;
  return type.kind == Timestamp ? HashFamily::Timestamp : HashFamily::None;
}

std::string column_hash(const warehouse::BulkPath& engine, const KeyColumn& column) {
  const HashFamily family = hash_family(column.type);
  if (family == HashFamily::Whole) return fmt::format("cast({} % {} as bigint)", column.name, hash_modulus);
  const std::string text =
      fmt::format("cast({} as {})", column.name, engine.type_name({DataType::Kind::Text}));
  // Engines print fractions of a second in their own ways.
  if (family == HashFamily::Timestamp) return engine.text_hash(fmt::format("substr({}, 1, 19)", text));
  // A `char(n)` is loaded with its padding, which the cast drops in the source.
  return engine.text_hash(fmt::format("rtrim({})", text));
}

}  // namespace

bool hashes_alike(const warehouse::BulkPath& first, const DataType& first_type,
                  const warehouse::BulkPath& second, const DataType& second_type) {
  const HashFamily family = hash_family(first_type);
  if (family == HashFamily::None || family != hash_family(second_type)) return false;
  return family == HashFamily::Whole || (!first.text_hash("x").empty() && !second.text_hash("x").empty());
}

std::string key_sum_query(const warehouse::BulkPath& engine, std::span<const KeyColumn> hashed,
                          std::string_view from) {
  std::string hash = "cast(1 as bigint)";
  for (const KeyColumn& column : hashed)
    hash = fmt::format("(({} + {}) * 1103515245 % {})", hash, column_hash(engine, column), hash_modulus);
  // Without the square, keys 1 and 4 would add up to the same as 2 and 3.
  return fmt::format(
      "select cast(count(*) as bigint) as key_count, cast(coalesce(sum(key_hash * key_hash % {}), 0) as "
      "bigint) as key_total "
      "from (select {} as key_hash from {}) as hashed",
      hash_modulus, hash, from);
}

KeySum read_key_sum(warehouse::BulkPath& engine, std::string_view query) {
  const warehouse::TypedColumn columns[] = {{"key_count", {DataType::Kind::BigInt}},
                                            {"key_total", {DataType::Kind::BigInt}}};
  KeySum sum;
  engine.read(query, columns, [&](warehouse::TextRow row) {
    std::from_chars(row[0].begin(), row[0].end(), sum.count);
    std::from_chars(row[1].begin(), row[1].end(), sum.total);
  });
  return sum;
}

}  // namespace lauter::load
