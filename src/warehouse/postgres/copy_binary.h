#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/bulk.h"
#include "warehouse/postgres/values.h"

namespace lauter::warehouse::postgres {

/// Rows in the binary format of `copy`, which the server takes in half the time of text. It knows the common
/// types in their usual spelling, and leaves all else to the server's own reading of text.
class BinaryRows {
 public:
  static constexpr std::string_view header{"PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0", 19};
  static constexpr std::string_view trailer = "\xFF\xFF";

  /// Nothing if it lacks one of the types.
  static std::optional<BinaryRows> of(std::span<const ObjectId> types);

  /// Returns the end of what it wrote, or null if it cannot spell a value. `out` needs room for each
  /// value and 16 bytes more.
  char* write(TextRow row, char* out) const;

 private:
  using Encoder = char* (*)(std::string_view text, char* out);

  std::vector<Encoder> encoders_;
};

}  // namespace lauter::warehouse::postgres
