#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lauter::parse {

/// Whether dbt's static parser can read the model: its only tags call `ref`, `source` and `config` with
/// literals.
bool is_static_model(std::string_view code);

/// dbt parses a model without Jinja if its tags are only calls of `ref`, `source` and `config` with simple
/// literals, and a backslash in a string then escapes nothing. For such a model with a backslash, this gives
/// a template whose calls have those same arguments; for any other code, nothing.
std::optional<std::string> keep_backslashes_if_static(std::string_view code);

}  // namespace lauter::parse
