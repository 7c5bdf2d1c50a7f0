#pragma once

#include <string>
#include <vector>

#include "load/settings.h"

namespace lauter::load {

/// The parts of a table's name without their quotes, the table's own last.
using TableName = std::vector<std::string>;

/// The tables that a `sql` source names: its `table`, or what follows `from` and `join` in its query, in any
/// engine's SQL. A name of one part may turn out to be that of a CTE.
std::vector<TableName> tables_read_by(const SqlSource& source);

}  // namespace lauter::load
