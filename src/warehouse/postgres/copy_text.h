#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "warehouse/bulk.h"

// The text format of `copy`.

namespace lauter::warehouse::postgres {

/// Undoes the escapes of a line from the server, in place, and points `cells` at its values.
void split_copy_row(std::span<char> line, std::vector<std::string_view>& cells);

/// Returns the end of the line. `out` needs room for each value twice, and 4 bytes more.
char* write_copy_row(TextRow row, std::span<const TypedColumn> columns, char* out);

}  // namespace lauter::warehouse::postgres
