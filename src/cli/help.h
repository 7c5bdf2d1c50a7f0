#pragma once

#include <string>
#include <string_view>

namespace lauter::cli {

/// The help of a command, of a group such as `docs`, or for no words of the program, wrapped to so many
/// columns.
std::string help_text(std::string_view command_words, std::size_t columns);

/// Its first x.y.z is the version of dbt that lauter stands in for, since orchestrators look for that.
std::string version_text();

}  // namespace lauter::cli
