#pragma once

#include <string>
#include <string_view>

namespace lauter {

/// With a percent escape for all but letters, digits and `-._~`.
std::string url_encode(std::string_view text);
/// Undoes percent escapes.
std::string url_decode(std::string_view text);

/// Whether the query has a parameter of this name.
bool has_parameter(std::string_view url, std::string_view name);
/// Adds a parameter to the query; `name` and `value` are not yet encoded.
std::string with_parameter(std::string_view url, std::string_view name, std::string_view value);
std::string without_parameter(std::string_view url, std::string_view name);

/// Without what may hold credentials: the user, the password and the query.
std::string shown_url(std::string_view url);

}  // namespace lauter
