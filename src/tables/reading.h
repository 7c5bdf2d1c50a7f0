#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/datetime.h"
#include "warehouse/data_type.h"

// What a value is, going by its text. Engines' own casts round, cut and guess, so they judge nothing.

namespace lauter::tables {

/// How the source wrote a value, which limits what it can be taken for.
enum class Form : char {
  /// A field of a CSV file, or the text of a number or a time.
  Bare = 'b',
  /// A JSON string: text, a date or a time.
  Quoted = 'q',
  /// Any other JSON value, as written.
  Literal = 'l',
  /// From a column of text.
  Text = 't',
};

/// A number as it is written, in parts.
struct Number {
  bool is_negative = false;
  std::string_view whole = {};
  std::string_view fraction = {};
  std::optional<int> exponent = {};
  /// False for "+1", "007" and "1.", which JSON does not allow and a code may look like.
  bool is_strict = true;

  /// Without an exponent, and without zeros that say nothing.
  std::string plain() const;
};

struct Reading {
  /// Unknown for a blank, BigInt for any whole number that fits it, and Double only for NaN and infinities.
  warehouse::DataType::Kind kind = warehouse::DataType::Kind::Text;
  /// Whether every engine takes the text as it is, for a value of that kind.
  bool is_plain = true;
  bool fits_double = true;
  int whole_digits = 0;
  int scale = 0;
  std::int64_t integer = 0;
};

/// Reads the usual number, with no exponent and at most 15 digits, into `reading`. False for any other text.
bool read_short_number(std::string_view text, Reading& reading);

std::optional<Number> parse_number(std::string_view text);
/// "NaN", "Infinity" or "-Infinity" for a spelling of one; else empty.
std::string_view special_float(std::string_view text);

struct Moment : ParsedTime {
  /// False if it has digits beyond microseconds.
  bool is_exact = true;
  /// Whether every engine reads this spelling.
  bool is_plain = true;
};

/// Reads "2024-01-02", and that with a time and perhaps an offset. Nothing for an impossible one.
std::optional<Moment> parse_moment(std::string_view text);

Reading read_value(std::string_view text, Form form);

}  // namespace lauter::tables
