#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace lauter::jinja {

/// All that a template names, in whichever branch, found without running it.
struct Mentions {
  struct Call {
    /// Such as "var" or "adapter.dispatch".
    std::string callee;
    /// The first and second argument if they are literals; else undefined.
    Value first = {};
    Value second = {};
    /// The strings that a computed first argument joins with `~` or `+`.
    std::vector<std::string> pieces = {};
  };

  /// The calls of a name, or of a name followed by attributes.
  std::vector<Call> calls;
  /// Such names that are read without being called. Those that the template assigns itself are left out.
  std::vector<std::string> values;
  std::vector<std::string> strings;
};

/// Throws a "jinja-syntax" Error if `text` is not a valid template.
Mentions find_mentions(std::string_view text);

/// The arguments of the `{{ }}` tags that hold a call of `callee` and nothing else, outside any block.
/// Arguments that are no literals are left out. Throws as find_mentions() does.
std::vector<std::vector<Value>> find_printed_calls(std::string_view text, std::string_view callee);

}  // namespace lauter::jinja
