#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "context/adapter/table.h"
#include "tables/number_marks.h"

namespace lauter::context {

/// The cells of a seed's column, read as numbers. Until choose_mark(), both decimal marks are tried.
class SeedNumbers {
 public:
  /// Takes a cell without white space around it. False if it does not even look like a number.
  bool see(std::string_view cell);
  const tables::MarkClues& clues() const { return clues_; }
  /// Call after the last see(), with the mark that the user or the file gives. False if the cells are no
  /// numbers with it, or if a number would lose part of a cell.
  bool choose_mark(char decimal_mark);

  NumberWidth width() const { return chosen().width; }
  /// The most decimal places, not counting zeros at the end.
  int places() const { return chosen().places; }
  bool has_decimal_commas() const { return decimal_mark_ == ','; }
  bool has_unit() const { return !unit_.empty(); }
  bool has_mixed_units() const { return has_mixed_units_; }
  /// Whether the numbers that suit both marks are written as a program writes fractions, like `1.234` and
  /// unlike `1.200` or a mix of `1.234` and `950`.
  bool look_like_fractions() const { return !has_round_unclear_ && !has_whole_ && !marked_.contains(','); }
  /// The decimal places of a column that a float would round; nothing for any other.
  std::optional<int> exact_places() const;
  /// Asks for exact decimals instead of floats. False if they are exact already, or no decimal holds them.
  bool make_exact();

  // A cell of each kind; empty if there was none.
  const std::string& zero_padded() const { return zero_padded_; }
  const std::string& with_marks() const { return marked_; }
  const std::string& with_trimmings() const { return with_trimmings_; }
  const std::string& with_unit() const { return with_unit_; }
  const std::string& too_long_for_float() const { return chosen().too_long; }
  const std::string& fraction() const { return chosen().fraction; }

  /// Whether figure_of() changes some cell.
  bool has_marks_to_drop() const {
    return has_unit() || !marked_.empty() || (has_point_ && has_decimal_commas());
  }
  /// Whether some warehouse would not take some cell as it is written.
  bool needs_cleaning() const;
  /// The cell with a decimal point and no other marks.
  std::string figure_of(std::string_view cell) const;
  /// That as every warehouse reads it into the column's type.
  std::string plain_text(std::string_view cell) const;

  /// Whether two cells that mean different things could be stored as one number.
  bool may_blur() const;
  /// Equal for two cells that are stored alike.
  std::string stored_form(std::string_view cell) const;
  /// Equal for two cells that mean the same.
  std::string meant_form(std::string_view cell) const;

 private:
  /// What the cells come to with one decimal mark.
  struct Range {
    bool is_possible = true;
    NumberWidth width = NumberWidth::Int32;
    int places = 0;
    int whole_digits = 0;
    /// Whether a float would round an amount's cents, or its whole part.
    bool has_long_amount = false;
    std::string too_long;
    std::string fraction;

    void add(std::string_view plain, std::string_view cell);
  };

  bool see_any(std::string_view cell);
  const Range& chosen() const { return has_decimal_commas() ? with_comma_ : with_point_; }
  bool is_float() const { return width() == NumberWidth::Fraction && !is_exact_; }

  Range with_point_;
  Range with_comma_;
  tables::MarkClues clues_;
  char decimal_mark_ = '.';
  bool is_exact_ = false;
  std::string_view unit_;
  std::string zero_padded_;
  std::string marked_;
  std::string with_trimmings_;
  std::string with_unit_;
  bool has_mixed_units_ = false;
  /// Whether a number other than 0 has no unit.
  bool has_bare_ = false;
  bool has_whole_ = false;
  bool has_round_unclear_ = false;
  bool has_point_ = false;
  bool has_exponent_ = false;
  bool has_non_finite_ = false;
};

}  // namespace lauter::context
