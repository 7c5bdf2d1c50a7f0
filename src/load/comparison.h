#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "load/json_spellings.h"
#include "load/modes.h"

// Without a key, a row is known only by its values. This is the SQL that compares a batch with a table so.

namespace lauter::load {

/// Which of the table's rows a staged row is looked for among, and how its repeats are counted.
enum class Pairing : std::uint8_t {
  /// Any of them. The files overlap, so each counts its repeats by itself.
  Overlapping,
  /// Any of them. The rows of all files are counted together.
  Pooled,
  /// Those of its own file.
  OwnFile,
};

enum class Likeness : std::uint8_t {
  Exact,
  /// A row that is delivered again is the same row, whatever its file is called, and whatever it has in a
  /// column that one of the two deliveries lacked.
  Redelivered,
};

/// Staged rows and some of the table's, side by side. The table's have a `_lauter_order` of -1.
class Comparison {
 public:
  /// `staged` is what follows `from` for the rows of a stage, and `is_held` chooses the table's rows.
  Comparison(const Writer& writer, const WritePlan& plan, const JsonSpellings& spellings,
             std::string_view staged, std::string_view is_held, Pairing pairing, Likeness likeness);

  /// A query for the staged rows that the table lacks. It may be ordered by `_lauter_order`.
  std::string missing_rows() const;
  /// A query for the rows of both sides, with the staged one in the place of each row that both have.
  std::string refreshed_rows() const;
  /// What follows `from` for one row for each value. Its `_lauter_surplus` says how many times more the table
  /// has that value than the stage. It also has `column`, which under `OwnFile` may be `_lauter_scope`, the
  /// number of the file.
  std::string surpluses(std::string_view column = "_lauter_scope") const;

 private:
  std::string distinct_rows(std::string_view direction) const;

  std::string names_;
  /// What follows `from`.
  std::string rows_;
  /// Expressions over `rows_`, which are all alike for rows that are the same.
  std::string values_;
};

/// For each column, the numbers of the files whose rows were written without it. A database counts as file 0.
std::vector<std::set<std::int64_t>> files_without_columns(const Settings& settings, const Parts& parts,
                                                          const Columns& columns, const State& state);

}  // namespace lauter::load
