#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace lauter::load {

/// Finds where the settings of one load are written, for errors to point at. A setting is named by its
/// documented keys below `load`, as in "from.http.url", whichever spellings the user chose.
class SettingPlaces {
 public:
  SettingPlaces() = default;
  /// `table` is the span of the source table's entry.
  explicit SettingPlaces(Span table) : table_(table) {}

  /// Notes the keys, from `lauter` down, under which the user wrote the setting.
  void note(std::string setting, std::vector<std::string> keys);

  /// The place of the setting, or else of the nearest mapping around it that is written. It parses the file
  /// again, so call it only to make an error.
  Span of(std::string_view setting) const;
  /// The same for keys as they are written, from `lauter` down.
  Span of_keys(const std::vector<std::string>& keys) const;

 private:
  Span table_;
  std::map<std::string, std::vector<std::string>, std::less<>> written_;
};

}  // namespace lauter::load
