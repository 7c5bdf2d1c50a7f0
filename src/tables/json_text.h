#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/reading.h"

// JSON, read so that every number keeps its digits.

namespace lauter::tables {

/// The keys that lead to a value.
using JsonPath = std::vector<std::string>;

struct JsonField {
  std::string_view name;
  /// A string's content, or else the value as written, without white space. No data for null.
  std::string_view text;
  Form form;
};

/// Not thread-safe.
class RecordParser {
 public:
  RecordParser();
  ~RecordParser();

  /// The fields of an object, valid until the next call. Throws "invalid-json" for any other text.
  const std::vector<JsonField>& parse(std::string_view record);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

bool is_json(std::string_view text);
/// Whether a string in the JSON holds U+0000.
bool has_nul_escape(std::string_view text);

/// The text of the value at `path` in a document, as a view into it; nothing if there is none. Throws
/// "invalid-json" if the document is not well formed.
std::optional<std::string_view> find_json(std::string_view document, const JsonPath& path);

}  // namespace lauter::tables
