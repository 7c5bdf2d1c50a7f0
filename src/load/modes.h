#pragma once

#include "load/deletions.h"
#include "load/new_files.h"
#include "load/writer.h"

// How each mode changes the table's rows. Without a transaction, the batch lands in a single statement.

namespace lauter::load {

/// What the writers must know beyond the batch.
struct WritePlan {
  bool had_rows = false;
  bool reloads = false;
  /// Whether the batch may have rows that the table holds, or that two of its files share.
  bool may_overlap = false;
  /// Whether the table's rows were not merged on this key.
  bool is_new_key = false;
  /// Whether the last load read a row that is dated far in the future.
  bool had_future_rows = false;
  /// Whether state of version 1 listed a file whose rows still lack its number.
  bool had_untraced_files = false;
  FileChanges files = {};
  /// In `append`, what files_without_columns() gives.
  std::vector<std::set<std::int64_t>> files_without = {};
  /// What kind of values the cursor has met. Null without a cursor.
  const Cursor* cursor = nullptr;
  /// Null unless deleted rows are to be found.
  SourceKeys* source_keys = nullptr;
};

Written append_rows(Writer& writer, const WritePlan& plan);
Written merge_rows(Writer& writer, const WritePlan& plan);
Written replace_rows(Writer& writer);

}  // namespace lauter::load
