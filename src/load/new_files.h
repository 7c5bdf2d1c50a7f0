#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/part.h"
#include "load/row_ids.h"
#include "load/state.h"

// Decides which files a load reads, and what their rows mean for those that the table holds.

namespace lauter::load {

/// A file that is written whole, as Parquet is, and has changed. It has only grown if it still has each of
/// the rows that it gave before, which the writer checks.
struct RewrittenFile {
  std::string name;
  FileRows held;
  std::int64_t rows_before = 0;
};

/// Concerns the files that state of version 1 listed, whose rows do not say where they came from.
struct UntracedFiles {
  /// The name of one whose rows are read again, or that has new rows to merge; empty if there is none.
  std::string name;
  /// For a merge, the greatest number among them all, and among those that are gone.
  std::int64_t last_number = 0;
  std::int64_t last_gone_number = 0;
  /// The numbers of those that are read to tell where a held row came from: for a merge the unchanged ones,
  /// and in `append` all that are read again.
  std::vector<std::int64_t> witnesses;
};

struct FileChanges {
  /// The rows of files that are read again from their start, which the new rows take the place of.
  std::vector<FileRows> swapped;
  std::vector<RewrittenFile> rewritten;
  UntracedFiles untraced;
  /// The files that were recognized under a new name.
  std::int64_t moved = 0;

  /// The files that are read from their start, so that their bad rows are found again.
  std::vector<FileRows> judged_again() const;
};

/// Reads what `state` does not have yet, or with `reads_again` every file, and notes the files in `state`.
/// The parts come in the order of their files' ranks. Throws "changed-file" where the settings must say more.
Parts read_new_files(Workspace& work, const FilesSource& source, bool reads_again, State& state,
                     FileChanges& changes);

/// Throws if one of the files that were read has changed since.
void check_files_unchanged(const Workspace& work, const Parts& parts, const TakenFiles& taken);

/// The "changed-file" Error for a file that has changed, when `changed_files` does not say what that means.
Error changed_file(const Settings& settings, std::string_view name);
/// The "untraced-rows" Error for a file whose rows would have to be found. `way_out` starts the hint.
Error untraced_rows(std::string_view name, std::string_view way_out);

}  // namespace lauter::load
