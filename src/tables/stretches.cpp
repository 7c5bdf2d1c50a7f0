#include "tables/stretches.h"

#include <algorithm>

#include "base/file_streams.h"
#include "base/files.h"
#include "base/parallel.h"

namespace lauter::tables {

std::vector<Stretch> stretches_of(const std::string& path) {
  constexpr std::uint64_t least_bytes = 4 << 20;
  constexpr std::uint64_t most_stretches = 8;
  const std::uint64_t size = file_size(path).value_or(0);
  const std::uint64_t count = std::min({size / least_bytes, most_stretches, core_count()});
  std::vector<Stretch> stretches(1);
  for (std::uint64_t nth = 1; nth < count; ++nth) {
    const std::uint64_t near = nth * (size / count);
    std::string ahead;
    read_pieces(path, [&](std::string_view piece) { ahead += piece; }, near, near + least_bytes / 4);
    const std::size_t line_end = ahead.find('\n');
    if (line_end == std::string::npos) continue;
    stretches.back().end = near + line_end + 1;
    stretches.push_back({near + line_end + 1});
  }
  return stretches;
}

}  // namespace lauter::tables
