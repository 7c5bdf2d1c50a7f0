#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "load/setting_places.h"

// A template is a scalar whose text may hold `{item}`, `{cursor}` and `{env: NAME}`, or the mapping that YAML
// makes of one of those without quotes. `{env: NAME}` may then have a `prefix`.

namespace lauter::load {

bool is_template(const Value& value);
/// Whether the template holds `{name}`.
bool mentions(const Value& value, std::string_view name);
bool holds_secret(const Value& value);

/// Fills templates in. Each variable that it reads becomes a secret, which no log shows.
struct Placeholders {
  const SettingPlaces& places;
  std::string item = {};
  std::optional<std::string> cursor = {};
  /// The values of the variables that were read.
  std::vector<std::string> secrets = {};

  /// Throws if a variable is not set, and points at `setting`, which holds the value.
  std::string fill(const Value& value, std::string_view setting) { return fill(value, setting, false); }
  /// Encodes what it puts in, except at the start and for a variable that gives the host.
  std::string fill_url(const Value& value) { return fill(value, "from.http.url", true); }

 private:
  std::string fill(const Value& value, std::string_view setting, bool is_url);
  std::string secret(std::string_view variable, std::string_view setting);
};

}  // namespace lauter::load
