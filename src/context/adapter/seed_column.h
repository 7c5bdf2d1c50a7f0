#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "context/adapter/seed_numbers.h"
#include "context/adapter/table.h"
#include "tables/day_order.h"
#include "warehouse/data_type.h"

namespace lauter::context {

/// Works out the type of a seed's column from all of its cells, by dbt's rules wherever those keep the
/// values. If the user gave the type, it only works out how to spell the cells so that all warehouses read
/// them alike.
class SeedColumn {
 public:
  explicit SeedColumn(std::optional<warehouse::DataType> declared);

  void see(std::string_view cell);
  /// Call after the last see().
  void settle(char decimal_mark, bool is_day_first);

  const std::optional<warehouse::DataType>& declared() const { return declared_; }
  /// Null unless the cells are numbers.
  const SeedNumbers* numbers() const { return has_values_ && is_open(Number) ? &numbers_ : nullptr; }
  /// Only a column that is declared as dates or times has any.
  const tables::DayOrderClues& day_order() const { return day_order_; }

  /// Whether the type could store two different cells as one value. If it does, call keep_apart().
  bool may_blur() const;
  /// Text that is equal for two cells that are stored alike, and text that is equal for two that mean the
  /// same.
  std::pair<std::string, std::string> stored_and_meant(std::string_view cell) const;
  /// Moves to a type that tells `cell` from the one that it was confused with.
  void keep_apart(std::string_view cell);

  /// The first of number, date, timestamp and boolean that every cell fits, or else text.
  CellType type() const;
  NumberWidth number_width() const { return numbers_.width(); }
  /// False if every cell is null.
  bool has_values() const { return has_values_; }
  /// Whether some cell, such as `$1,000` or `null`, has its type only as plain_text().
  bool needs_cleaning() const { return needs_cleaning_; }

  /// Why a column may not hold what its author, or dbt, would expect.
  enum class Oddity : std::uint8_t {
    None,
    /// Digits with leading zeros, kept as text.
    Code,
    LostZeros,
    DecimalComma,
    /// Text that would be numbers without its commas.
    StrayCommas,
    /// Text that would be numbers without its spaces, brackets and the like.
    Trimmings,
    MixedUnits,
    LongAmount,
    /// Text, because a number or a time could not tell its cells apart.
    KeptApart,
    TimeOffset,
  };
  /// The oddity, and a cell that shows it.
  std::pair<Oddity, std::string_view> oddity() const { return {oddity_, odd_cell_}; }

  /// The value of a cell that was seen.
  Value read(std::string_view cell) const;
  /// That value as text that any warehouse reads alike, in `cell` or in `room`. Empty for a null.
  std::string_view plain_text(std::string_view cell, std::string& room) const;

 private:
  enum Candidate : unsigned { Number = 1, Date = 2, SpacedTime = 4, IsoTime = 8, Boolean = 16 };

  bool is_open(Candidate candidate) const { return (candidates_ & candidate) != 0; }
  bool see_iso_time(std::string_view cell);
  void settle_numbers(char decimal_mark);
  void note(Oddity oddity, std::string_view cell);
  void become_text(Oddity oddity, std::string_view cell);

  std::optional<warehouse::DataType> declared_;
  unsigned candidates_ = Number | Date | SpacedTime | IsoTime | Boolean;
  SeedNumbers numbers_;
  tables::DayOrderClues day_order_;
  bool is_day_first_ = false;
  bool has_values_ = false;
  bool needs_cleaning_ = false;
  bool has_time_without_zone_ = false;
  bool has_nanoseconds_ = false;
  std::string with_offset_;
  Oddity oddity_ = Oddity::None;
  std::string odd_cell_;
};

}  // namespace lauter::context
