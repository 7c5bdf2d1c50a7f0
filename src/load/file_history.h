#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "load/part.h"
#include "load/state.h"

// What has happened to each file since the last load. Files are compared by their unpacked bytes.

namespace lauter::load {

enum class FileChange : std::uint8_t {
  None,
  New,
  /// Whole lines were added at its end.
  Grown,
  Other,
};

struct FoundFile {
  std::string name;
  /// Where to read it: the file itself, or an unpacked copy.
  std::string path;
  /// Its position among the taken files.
  std::size_t taken = 0;
  FileChange change = FileChange::None;
  /// Whether it was taken under another name.
  bool is_moved = false;
  /// Of a file that has grown, the length that it had.
  std::uint64_t known_bytes = 0;
};

/// Whether a file gives the same rows under either name, since no column depends on the difference.
using NameTest = std::function<bool(const std::string& before, const std::string& after)>;

/// Recognizes each of the files, and brings the names and digests in `taken` up to date. New files are added
/// there in the order of their names.
std::vector<FoundFile> recognize_files(Workspace& work, const std::set<std::string>& names, TakenFiles& taken,
                                       const NameTest& gives_same_rows);

/// The number for a file that ranks after all of `taken`. Throws if none is left.
std::int64_t next_file_number(TakenFiles& taken);

}  // namespace lauter::load
