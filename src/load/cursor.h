#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "load/settings.h"

namespace lauter::load {

/// The greatest value so far for each item of a list, or under the empty name, as the source wrote it.
using CursorValues = std::map<std::string, std::string>;

/// Says which rows are new, and follows the greatest value among them that is not in the future.
class Cursor {
 public:
  enum class Kind : std::uint8_t { Number, Time, Code };
  enum class Start : std::uint8_t {
    WhereItStopped,
    /// For a source that gives only what is new, or all its rows anyway.
    AtInitial,
  };

  /// `settings` must outlive it; without any, no item has a start.
  Cursor(const std::optional<CursorSettings>& settings, CursorValues stored,
         Start start = Start::WhereItStopped)
      : settings_(settings), reached_(std::move(stored)) {
    if (start == Start::WhereItStopped) stored_ = reached_;
  }

  /// Whether both are values of one kind, and the first is the lesser.
  static bool is_before(std::string_view first, std::string_view second);

  /// Where reading starts, inclusive: the stored value less the lookback, in that value's spelling.
  std::optional<std::string> start(const std::string& item) const;

  /// Call before the rows of each item.
  void enter(const std::string& item);
  /// Whether a row with this value is to be loaded. Nothing if the value has no order among the others.
  std::optional<bool> admits(std::string_view text) const;
  /// Call for each row that is loaded, after admits().
  void advance(std::string_view text);
  const CursorValues& reached() const { return reached_; }

  /// The kind of the values that it has met.
  Kind kind() const { return kind_; }
  /// A time beyond this one is in the future in every time zone.
  Micros far_future() const { return now_ + micros_per_day; }
  bool has_met_far_future() const { return has_met_far_future_; }

 private:
  /// A value, in the form in which it is compared.
  struct Rank {
    Kind kind;
    long double amount = 0;
    std::string code = {};

    bool is_like(const Rank& other) const { return kind == other.kind && code.size() == other.code.size(); }
    bool operator<(const Rank& other) const { return amount < other.amount || code < other.code; }
  };
  static std::optional<Rank> rank(std::string_view text);
  /// Sets `unix_now_` at the first value that is a Unix time in the past, and takes back a move beyond that.
  void look_for_unix_time(const Rank& value);

  const std::optional<CursorSettings>& settings_;
  CursorValues stored_;
  CursorValues reached_;
  std::string item_;
  std::optional<Rank> start_;
  std::optional<Rank> greatest_;
  Micros now_ = now_utc();
  bool may_be_unix_time_ = false;
  /// The present, in the unit of the values, once they have shown themselves to be Unix times.
  std::optional<long double> unix_now_;
  Kind kind_ = Kind::Code;
  bool has_met_far_future_ = false;
};

}  // namespace lauter::load
