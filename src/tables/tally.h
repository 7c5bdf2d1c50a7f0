#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tables/number_marks.h"
#include "tables/reading.h"
#include "tables/spelling.h"

namespace lauter::tables {

/// What all values of a column have in common, which decides its type.
class Tally {
 public:
  using DataType = warehouse::DataType;

  /// `text` must not be NULL.
  void add(std::string_view text, Form form, const Spelling& spelling);
  void add(const Tally& other);

  /// Whether all values were NULL.
  bool is_empty() const { return kinds_ == 0; }
  bool has_nul() const { return has_nul_; }
  int scale() const { return scale_; }
  /// The first value that made the column text, if it is short.
  const std::string& first_text() const { return first_text_; }
  /// What that value may be in another spelling; empty if nothing.
  std::string doubt() const {
    return doubt_about(first_text_, first_text_form_ == Form::Bare, first_text_follows_values_);
  }

  /// What the column's numbers, or its first text, show of their decimal mark.
  MarkClues mark_clues() const;

  /// The narrowest usual type that holds every value.
  DataType own_type() const;
  /// `type` if it holds every value, or else a wider one of its family; nothing if there is none.
  std::optional<DataType> widen(const DataType& type) const;
  /// Whether every engine reads the values as `type` exactly, with no converting.
  bool is_plain_for(const DataType& type) const;

 private:
  bool only(std::initializer_list<DataType::Kind> kinds) const;
  std::optional<DataType> widen_number(const DataType& type) const;

  /// A bit for each kind of Reading.
  std::uint32_t kinds_ = 0;
  int whole_digits_ = 0;
  int scale_ = 0;
  std::int64_t least_ = 0;
  std::int64_t greatest_ = 0;
  std::size_t longest_bytes_ = 0;
  std::string first_text_;
  /// The first number such as `1.200`, if no earlier one showed that points mark decimals.
  std::string unclear_number_;
  bool shows_decimal_point_ = false;
  Form first_text_form_ = Form::Text;
  bool first_text_follows_values_ = false;
  bool fits_double_ = true;
  bool is_plain_ = true;
  bool is_all_literal_ = true;
  bool has_nul_ = false;
};

}  // namespace lauter::tables
