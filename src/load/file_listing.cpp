#include "load/file_listing.h"

#include <fmt/format.h>

#include <filesystem>
#include <vector>

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/text.h"

namespace lauter::load {
namespace {

using std::filesystem::file_type;

/// Finds the files of one pattern, a level of folders at a time.
class PatternWalk {
 public:
  PatternWalk(const std::string& root, const std::string& pattern, std::set<std::string>& names)
      : root_(root), is_absolute_(pattern.starts_with('/')), names_(names) {
    for (const std::string_view step : split(pattern, '/')) {
      if (!step.empty()) steps_.push_back(step);
    }
    if (!steps_.empty() && steps_.back() == "**") steps_.emplace_back("*");
  }

  void run() {
    if (!steps_.empty()) enter(is_absolute_ ? "/" : root_, 0);
  }

 private:
  void enter(const std::string& folder, std::size_t depth) {
    const std::string_view step = steps_[depth];
    if (step.find_first_of("*?[") == std::string_view::npos) return visit(join_path(folder, step), depth);
    if (step == "**") enter(folder, depth + 1);
    for (const std::string& name : entries(folder)) {
      const std::string path = join_path(folder, name);
      if (step == "**") {
        if (type_of(path, Links::Kept) == file_type::directory) enter(path, depth);
      } else if (name == step || glob_match(step, name)) {
        visit(path, depth);
      }
    }
  }

  /// `path` matches the pattern's step at `depth`.
  void visit(const std::string& path, std::size_t depth) {
    const bool is_last = depth + 1 == steps_.size();
    if (is_last && file_name(path).starts_with('.') && !steps_[depth].starts_with('.')) return;
    const file_type type = type_of(path, Links::Followed);
    if (type == file_type::not_found && type_of(path, Links::Kept) == file_type::symlink) {
      throw Error("io-error", fmt::format("{} is a link to nothing", shown(path)))
          .hint("restore what it leads to, or remove the link; nothing was loaded");
    }
    if (is_last && type == file_type::regular) names_.insert(shown(path));
    if (!is_last && type == file_type::directory) enter(path, depth + 1);
  }

  enum class Links : std::uint8_t { Followed, Kept };

  file_type type_of(const std::string& path, Links links) const {
    std::error_code failure;
    const file_type type = links == Links::Followed ? std::filesystem::status(path, failure).type()
                                                    : std::filesystem::symlink_status(path, failure).type();
    if (failure && type != file_type::not_found) throw unreachable("look at", path, failure);
    return type;
  }

  std::vector<std::string> entries(const std::string& folder) const {
    std::vector<std::string> names;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure))
      names.push_back(entry->path().filename());
    if (failure) throw unreachable("list the folder", folder, failure);
    return names;
  }

  Error unreachable(std::string_view action, const std::string& path, std::error_code failure) const {
    return Error("io-error", fmt::format("cannot {} {}: {}", action, shown(path), failure.message()))
        .hint("files there would be missed, so nothing was loaded; make it readable, or narrow the pattern");
  }

  std::string shown(const std::string& path) const {
    return is_absolute_ ? normal_path(path) : relative_path(normal_path(path), root_);
  }

  const std::string& root_;
  bool is_absolute_;
  std::vector<std::string_view> steps_;
  std::set<std::string>& names_;
};

}  // namespace

std::set<std::string> matching_files(const std::string& root, std::span<const std::string> patterns) {
  std::set<std::string> names;
  for (const std::string& pattern : patterns) {
    if (pattern.contains("://")) {
      throw Error("unsupported", "`files` reads only local files")
          .hint("use `http`, or `sql` with a connection that can read that storage");
    }
    PatternWalk(root, pattern, names).run();
  }
  return names;
}

}  // namespace lauter::load
