#include "load/row_ids.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "base/text.h"

namespace lauter::load {

std::int64_t random_load_id() {
  std::random_device chance;
  return std::uniform_int_distribution<std::int64_t>(10'000'000, 49'999'999)(chance) * ids_per_load;
}

std::string RowIds::is_from_load(std::string_view id, std::int64_t since) const {
  return fmt::format("coalesce({}, 0) between {} and {}", id, std::max(since, first), current - 1);
}

std::string RowIds::is_untraced(std::string_view id) const {
  return fmt::format("not (coalesce({}, 0) between {} and {})", id, first, current + ids_per_load - 1);
}

std::string RowIds::file_number(std::string_view id) const {
  return fmt::format("(case when {} then 0 else {} % {} end)", is_untraced(id), id, ids_per_load);
}

std::string RowIds::is_from_files(std::string_view id, std::span<const FileRows> files) const {
  std::map<std::int64_t, std::vector<std::string>> numbers_since;
  for (const FileRows& file : files) numbers_since[file.since].push_back(std::to_string(file.number));
  std::vector<std::string> cases;
  for (const auto& [since, numbers] : numbers_since) {
    cases.push_back(fmt::format("({} and {} % {} in ({}))", is_from_load(id, since), id, ids_per_load,
                                join(numbers, ", ")));
  }
  return cases.empty() ? "(1 = 0)" : fmt::format("({})", join(cases, " or "));
}

}  // namespace lauter::load
