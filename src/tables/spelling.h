#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lauter::tables {

/// How a file writes dates and numbers, where its options say that it differs from ISO and JSON.
struct Spelling {
  /// As strptime() takes them.
  std::vector<std::string> time_formats = {};
  std::string decimal_separator = {};
  std::string thousands_separator = {};

  bool is_usual() const {
    return time_formats.empty() && (decimal_separator.empty() || decimal_separator == ".") &&
           thousands_separator.empty();
  }
  /// The usual spelling of a date, time or number that is written in this one.
  std::optional<std::string> respell(std::string_view text) const;
  /// Whether a text that respell() refuses would pass for a number, though its point is not this spelling's.
  bool has_foreign_point(std::string_view text) const;
};

/// Says why `text` may be meant as a date, a time, a number or NULL, as the words that follow it in a
/// sentence; or is empty. It `follows_values` if those above it in its column are numbers or dates.
std::string doubt_about(std::string_view text, bool may_be_number, bool follows_values);

}  // namespace lauter::tables
