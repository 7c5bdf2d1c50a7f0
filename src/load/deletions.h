#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "load/key_sums.h"
#include "load/writer.h"

// Finds the rows that a source no longer has. Every live row of the table that is not in the batch should be
// among the source's rows before the cursor. Both sides add up those keys, and only if the sums differ do
// the keys themselves travel.

namespace lauter::load {

/// What a source tells of its keys.
struct SourceKeys {
  /// For each column of the key, its type in the source, and whether it counts towards sums.
  std::vector<DataType> types;
  std::vector<bool> is_hashed;
  /// The sum of the keys of the rows that were not read. Nothing if the source could not work it out.
  std::optional<KeySum> unread;
  /// The same for a source with several versions of a key, which takes it more work: each key counts once,
  /// and not at all if a version of it was read.
  std::function<std::optional<KeySum>()> sum_unread_versions;
  /// Hands over every key. One more cell is "1" if the row lies before the cursor, so that the table should
  /// have it by now, and otherwise "0".
  std::function<void(const warehouse::RowSink& sink)> read_all;
};

/// Has `keys` ask the source each question only once, and repeat that answer afterwards. A load that is
/// written twice must publish the deletions that were tested. `scratch` must outlive `keys`.
void read_keys_once(SourceKeys& keys, warehouse::Scratch& scratch);

/// Thrown when the source has rows before the cursor that the table lacks or has as deleted, such as a row
/// that was restored with its old time. The load must start again, and read the history.
struct MissedRows {};

/// Adds each newly deleted row to the stage, as the newest version of its key, and returns their number.
std::int64_t stage_deleted_rows(Writer& writer, const std::string& stage, const SourceKeys& source);

/// Call after stage_deleted_rows(). A row dated after `far_future` is read by every load, so one that is not
/// in the stage has had its date corrected to before the cursor. Throws MissedRows then.
void notice_redated_rows(const Writer& writer, const std::string& stage, const SourceKeys& source,
                         Micros far_future);

}  // namespace lauter::load
