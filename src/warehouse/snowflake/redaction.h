#pragma once

#include <string>
#include <string_view>

namespace lauter::warehouse::snowflake {

/// An error's message, with the values that the server quotes from rows replaced by "redacted". Messages go
/// into logs and artifacts, which more people can read than the tables.
std::string without_row_values(std::string_view message);

}  // namespace lauter::warehouse::snowflake
