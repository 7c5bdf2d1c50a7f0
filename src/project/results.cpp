#include "project/results.h"

#include <algorithm>
#include <array>

namespace lauter::project {
namespace {

// In the order of Status.
constexpr auto names = std::to_array<std::string_view>(
    {"success", "error", "skipped", "partial success", "no-op", "pass", "warn", "fail", "runtime error"});
static_assert(names.size() == static_cast<std::size_t>(Status::RuntimeError) + 1);

}  // namespace

std::string_view to_string(Status status) { return names[static_cast<std::size_t>(status)]; }

std::optional<Status> status_named(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Status>(found - names.begin());
}

bool is_failure(Status status) {
  return status == Status::Error || status == Status::Fail || status == Status::RuntimeError ||
         status == Status::PartialSuccess;
}

}  // namespace lauter::project
