#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/cursor.h"
#include "load/target.h"

namespace lauter::load {

/// A file that a table has taken rows from.
struct TakenFile {
  /// Empty once another file has moved onto its name.
  std::string name = {};
  /// Its rank, and what its rows are traced by (row_ids.h).
  std::int64_t number = 0;
  std::string stamp = {};
  /// The digest and the length of its unpacked bytes.
  std::string digest = {};
  std::uint64_t bytes = 0;
  /// -1 if unknown.
  std::int64_t rows = 0;
  /// The load that took its present version, if rows of an earlier version were kept.
  std::int64_t since = 0;
  bool is_gone = false;
  /// False if state of version 1 listed it, so that its rows lack its number.
  bool is_traced = true;
};

struct TakenFiles {
  std::vector<TakenFile> files;
  std::int64_t last_number = 0;
};

/// What the last load of a table left for the next. Names of columns in it are in lower case, except in
/// `untyped` and `long_names`.
struct State {
  std::string target;
  std::int64_t load_id = 0;
  /// The first load that traced its rows; 0 in state of version 1.
  std::int64_t first_load_id = 0;
  Micros loaded_at = 0;
  bool has_rows = false;

  /// A digest of the settings that choose the rows, and the load since which it holds if it has ever changed.
  std::string source_digest;
  std::int64_t source_since = 0;
  /// The table's columns that the source has given. For a database, those that it gave last.
  std::set<std::string> source_columns;
  /// The key for which the table has one row each; empty if none is known to be.
  std::set<std::string> key;
  std::string cursor_column;
  std::string initial;
  CursorValues cursors;
  /// Whether the load read a row that is dated far in the future.
  bool met_far_future = false;
  TakenFiles files;

  /// Whether `_deleted_at` is lauter's column, and not one of the source's.
  bool owns_deleted_at = false;
  /// For each column that the source first gave when the table had rows, that load's `_loaded_at`.
  std::map<std::string, Micros> late_columns;
  /// Columns that have held nothing but NULL, and so may still take any type.
  std::set<std::string> untyped;
  /// For each column whose name the engine cut short, its whole name.
  std::map<std::string, std::string> long_names;
};

/// A table's row in `_lauter_loads`, which stands in its schema. Without transactions, a load notes its
/// state as pending, changes the table in one statement, and then confirms; after a crash, the pending state
/// holds if the table has a row of that load.
class StateStore {
 public:
  /// `target` must outlive it.
  explicit StateStore(const Target& target);

  /// Nothing if lauter never loaded the table. Settles a pending state. Throws for a format of the future.
  std::optional<State> read();
  /// When the last load that was confirmed began. Unlike read(), it never writes.
  std::optional<Micros> last_load_time() const;
  /// Call after read(). Gives `state` the id of a new load.
  void assign_load_id(State& state) const;
  /// Whether another load has ended since read().
  bool is_overtaken();
  /// Makes the schema and the state's table, if need be. Call outside a transaction.
  void prepare() const;
  /// Call before the first change to the rows. Throws if another load has ended since read(), and makes any
  /// other wait for this transaction.
  void begin(const State& next) const;
  /// Call after the last change.
  void confirm() const;

 private:
  std::vector<std::vector<Value>> stored_rows() const;
  void settle(const State& pending) const;

  const Target& target_;
  warehouse::Relation store_;
  std::string name_literal_;
  /// The `load_id` that read() found.
  std::optional<std::string> found_;
};

}  // namespace lauter::load
