#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "base/value.h"

// Reading the trees of sql/parser.h.

namespace lauter::sql {

/// A text field of a node; empty if it has none.
inline std::string_view text_of(const Value& node, std::string_view field) {
  return node.get(field).string_or("");
}

/// Where an expression or a table stands in the query, in bytes.
std::optional<std::size_t> offset_of(const Value& node);

/// Calls `visit` with each dict in `tree`, outer ones first. It returns whether to go on inside that dict.
void walk(const Value& tree, const std::function<bool(const Value&)>& visit);

}  // namespace lauter::sql
