#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tables/reading.h"

namespace lauter::tables {

/// Text that every engine reads as this very value of `type`; nothing if the type cannot hold the value.
/// A blank becomes NULL, unless the type is text. The result points into `text` or `room`.
std::optional<std::string_view> convert(std::string_view text, Form form, const warehouse::DataType& type,
                                        std::string& room);

/// "2024-01-02 03:04:05.000000", with the offset if it has one.
std::string iso_text(const ParsedTime& time);

}  // namespace lauter::tables
