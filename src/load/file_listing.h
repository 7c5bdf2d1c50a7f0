#pragma once

#include <set>
#include <span>
#include <string>

namespace lauter::load {

/// The files that match any of the patterns, by their names relative to `root` unless the pattern is
/// absolute. Hidden files match only a name that starts with a point. `**` stands for any number of folders,
/// and follows no links to folders.
///
/// Throws where files may be hiding: for a folder that cannot be listed, or a link to nothing.
std::set<std::string> matching_files(const std::string& root, std::span<const std::string> patterns);

}  // namespace lauter::load
