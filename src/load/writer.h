#pragma once

#include <cstdint>
#include <functional>

#include "load/batch.h"
#include "load/row_ids.h"

namespace lauter::load {

/// What a load did to the table's rows.
struct Written {
  /// Those that were added or changed.
  std::int64_t rows = 0;
  /// Those that were removed, or marked as deleted.
  std::int64_t deleted_rows = 0;
};

/// The steps that every mode's way of writing is made of (modes.h). They run within the caller's transaction
/// if there is one. Without one, a change of columns loses nothing.
struct Writer {
  const Settings& settings;
  const Target& target;
  warehouse::Scratch& scratch;
  /// Empty if the table is new.
  std::span<const TypedColumn> stored;
  const Columns& columns;
  const Batch& batch;
  /// The state as it will be after this load.
  const State& load;
  std::function<void(std::int64_t rows)> on_rows;
  /// Called once the batch has been read for the last time, and before the rows change for good.
  std::function<void()> on_read;

  /// Creates the table, or gives it the new columns and types.
  void shape_table() const;
  /// Needs a transaction, since it takes a statement for each piece of the batch.
  void copy_into_table() const;
  /// Copies the batch into a work table, and returns its name. Beside the columns it has `_load_id`, and
  /// `_lauter_order`. That is negative only for rows that are added to it to say that they were deleted.
  std::string stage_batch();
  /// Makes an empty table that lasts until drop_work_tables(). `definitions` is SQL for its columns.
  std::string make_work_table(WorkTable role, std::string_view definitions);
  void drop_work_tables();
  /// Puts the rows of a query in the place of all the table's. The query may read the table, and gives
  /// all_names(). Without a transaction this is one statement.
  void rewrite(std::string_view select);

  /// `pattern` for each column, with `{0}` for its name and `{1}` for its type, each followed by `separator`.
  std::string each(std::string_view pattern, std::string_view separator = ", ") const;
  std::string name_of(std::size_t column) const { return target.quote(columns[column].name); }
  /// The columns that lauter adds.
  std::vector<TypedColumn> own_columns() const;
  /// The names of all the table's columns, with lauter's own at the end.
  std::string all_names() const;
  /// SQL that gives all_names() for the rows of a stage, and then `more`.
  std::string staged_rows(std::string_view stage, std::string_view more = "") const;

  RowIds ids() const { return {load.first_load_id, load.load_id}; }

  // As written in SQL.
  const std::string table = target.table.render();
  const std::string id = target.quote("_load_id");
  const std::string loaded_at = target.quote("_loaded_at");
  const std::string deleted_at = target.quote("_deleted_at");
  const std::string now = timestamp_literal(load.loaded_at);

  std::vector<std::string> work_tables = {};
};

}  // namespace lauter::load
