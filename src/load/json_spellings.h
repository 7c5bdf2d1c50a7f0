#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "load/writer.h"

namespace lauter::load {

/// JSON text that is equal for equal values: keys are sorted, and strings and numbers have one spelling.
/// `json` must be valid. No digit is lost.
std::string canonical_json(std::string_view json);

/// Lets SQL compare JSON by value on an engine that keeps it as text. The texts in question are read back,
/// and those that spell one value in several ways go into a work table. Rows keep their own spelling.
class JsonSpellings {
 public:
  /// `writer` must outlive it.
  explicit JsonSpellings(Writer& writer) : writer_(writer) {}

  /// Call once. `texts_of` gives a query for the values to compare in a column, from the column's quoted
  /// name.
  void learn(const std::function<std::string(const std::string& column)>& texts_of);
  /// Whether values of the column must go through usual() to be compared.
  bool varies(const Column& column) const { return column.is_json_text && !table_.empty(); }
  /// SQL for one text that stands for all spellings of `value`.
  std::string usual(std::string_view value) const;

 private:
  Writer& writer_;
  /// Empty if no value has two spellings.
  std::string table_;
};

}  // namespace lauter::load
