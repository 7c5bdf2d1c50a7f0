#pragma once

#include <string>
#include <vector>

#include "load/load.h"
#include "load/sql.h"
#include "load/state.h"

namespace lauter::load {

/// What a load starts from.
struct Recalled {
  /// The table's columns; none if it is new.
  std::vector<TypedColumn> columns;
  /// As much of the last state as still holds, with the id of this load. `has_rows` is true to the table.
  State state;
  /// In `replace`, the files whose rows the table holds.
  std::vector<TakenFile> replaced_files = {};
  /// False for a table that is taken over with no state.
  bool has_state = false;
  /// Whether the table has rows that were not merged on the present key.
  bool is_new_key = false;
  /// Why the history is read again; empty if it is not.
  std::string reread_reason;
};

/// Looks at the table and its state. With a `reread_reason`, the load starts from no cursor. Throws if the
/// table is another's, or needs `--reload`.
Recalled recall(const Request& request, const Target& target, StateStore& store, std::string reread_reason);

/// Adds what follows from the columns that a database has now: a new one may need the history again, and one
/// named `_deleted_at` may be in the way.
void recall_with_columns(const Request& request, const Target& target, SqlReader& database,
                         Recalled& recalled);

}  // namespace lauter::load
