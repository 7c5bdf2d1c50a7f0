#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as people write them: with units, and with points or commas for decimals or between thousands.

namespace lauter::tables {

struct Amount {
  /// A currency sign or a percent sign; empty if there is none.
  std::string_view unit;
  /// The rest, with its sign.
  std::string figure;
};

/// Takes `-$5` or `12 %` apart. It does not check that the figure is a number.
Amount split_unit(std::string_view cell);

/// `figure` without the marks between its thousands, and with a point for its `decimal_mark`, which is '.' or
/// ','. Empty if it is no number under that reading.
std::string plain_number(std::string_view figure, char decimal_mark);

/// Whether `text` is a number only without the ways in which ledgers and spreadsheets write a sign, a unit or
/// a group of digits, as `(12.50)` and `1 200,5` are.
bool is_number_with_trimmings(std::string_view text);

/// What the numbers of a column, or of a whole file, show of their decimal mark.
struct MarkClues {
  /// There is a number such as `1.5`, or `1,234.567`.
  bool shows_point = false;
  /// There is a number such as `1,5`.
  bool shows_comma = false;
  /// The first number such as `1.200` or `1,200`, which suits both marks.
  std::string unclear = {};

  /// Any text will do.
  void see(std::string_view cell);
  void add(const MarkClues& other);
  /// Whether there are numbers that suit both marks, and no others that tell.
  bool is_unclear() const { return !unclear.empty() && !shows_point && !shows_comma; }
};

/// The decimal mark of a column that is_unclear(), going by the other columns of its file. Nothing where that
/// would be a guess. Spreadsheets save with semicolons in the countries where a comma marks decimals, so
/// between semicolons a point needs proof.
std::optional<char> likely_decimal_mark(const MarkClues& file, std::string_view delimiter);

/// "'1.200' may have a decimal point, or a point between thousands".
std::string describe_unclear_number(std::string_view cell);

}  // namespace lauter::tables
