#pragma once

#include "load/bad_rows.h"
#include "load/columns.h"

// A source that has failed often still answers: with nothing, with a login page, or with a message in JSON.
// These guards keep such an answer out of the table.

namespace lauter::load {

/// Throws "foreign-rows" if a part, or a JSON record in one, shares no column with the table. A declared
/// column counts as the table's. While there is no table, the earlier parts stand for it.
void refuse_foreign_rows(const Settings& settings, const Target& target, const Parts& parts,
                         const Columns& columns);

/// Call when `replace` has no rows to put in the place of the table's. Throws unless the settings allow that
/// and the source is really empty.
void refuse_to_empty(const Settings& settings, const Target& target, const Parts& parts,
                     const BadRows& bad_rows);

/// Throws if `replace` would drop the rows of one of these files, which the last load read, for what looks
/// like an accident: the file now has no bytes, or the very folder that a pattern names is missing.
void refuse_vanished_files(const Workspace& work, std::span<const TakenFile> replaced);

/// The "no-rows" Error for a file that had rows and now has no bytes.
Error emptied_file(std::string_view name);
/// The "foreign-rows" Error for rows from `origin` whose columns are `names`, none of which `other` has.
Error foreign_rows(std::string_view origin, std::span<const std::string> names, std::string_view other);

}  // namespace lauter::load
