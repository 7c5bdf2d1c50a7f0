#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lauter::tables {

/// Whole lines of a file, as offsets with the end excluded.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
};

/// Cuts a plain file after line feeds, so that each core can read a stretch. A small file stays whole.
std::vector<Stretch> stretches_of(const std::string& path);

}  // namespace lauter::tables
