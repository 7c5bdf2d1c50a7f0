#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "load/columns.h"

namespace lauter::load {

/// The rows to write, each known to fit its columns.
struct Batch {
  struct Piece {
    /// SQL of the scratch database: a value for each column, and what follows `from`.
    std::vector<std::string> values;
    std::string from;
    /// SQL for the number of each row's file.
    std::string file_number = "0";
    /// SQL for a number that grows from row to row through the batch. Only with a key or a cursor.
    std::string order = {};
  };

  std::vector<Piece> pieces;
  std::int64_t rows = 0;
  /// Those that were left out for being older than the cursor.
  std::int64_t older_rows = 0;
  /// Positions among the columns.
  std::vector<std::size_t> key;
  std::size_t cursor = nowhere;
};

/// SQL of the scratch database for the cell at `position` of a file of converted values.
std::string sifted_value(std::size_t position, const DataType& type);

/// Parts that need it go through a file, row by row: values are converted, bad rows rejected, and `cursor`
/// is applied and moved on. The others are read from where they are.
Batch make_batch(Workspace& work, const Target& target, const Parts& parts, const Columns& columns,
                 Cursor& cursor);

}  // namespace lauter::load
