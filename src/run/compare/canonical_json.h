#pragma once

#include <string>
#include <string_view>

namespace lauter::run {

/// The same text for all documents that differ only in spacing, in the order of keys, or in how strings and
/// numbers are written. What is no JSON comes back unchanged.
std::string canonical_json(std::string_view text);

}  // namespace lauter::run
