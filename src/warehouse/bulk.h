#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/connection.h"
#include "warehouse/data_type.h"
#include "warehouse/relation.h"

namespace lauter::warehouse {

/// A row as text, valid for the length of a call. NULL is a view without data. Times are in ISO's form,
/// binary values in hexadecimal, and nested values in JSON.
using TextRow = std::span<const std::string_view>;
using RowSink = std::function<void(TextRow row)>;

inline bool is_null(std::string_view cell) { return cell.data() == nullptr; }

class BulkPath;

/// Rows to append to a table.
struct BulkWrite {
  /// As written in SQL, with the columns to fill: `"raw"."people" ("id", "name")`.
  std::string table;
  /// A query in the SQL of the scratch database, which reads only files. Each column has the type of the
  /// one that it fills, or is text that spells a value of that type.
  std::string select;
  /// The scratch database, for an engine that cannot run `select` itself.
  BulkPath& scratch;
  /// Told now and then how many more rows have gone. It may throw, to stop.
  std::function<void(std::int64_t rows)> on_rows;
  /// A query of this engine for the columns to fill, with no rows. With it, an engine may find a quicker way.
  std::string filled = {};
};

/// How many rows at once get into and out of an engine, over one connection and within its transaction.
/// Memory does not grow with the number of rows. What fails throws SqlError.
class BulkPath {
 public:
  virtual ~BulkPath() = default;

  /// The columns of a query, without reading its rows.
  virtual std::vector<TypedColumn> describe(std::string_view select) = 0;
  /// The same with the engine's own names for the types, fit for a `cast`. The query may be run, so it should
  /// give no rows.
  virtual std::vector<ResultColumn> native_columns(std::string_view select) = 0;
  /// Hands each row of a query to `sink`, in order. `columns` are those that describe() gave. If `sink`
  /// throws, the connection is fit only to be rolled back.
  virtual void read(std::string_view select, std::span<const TypedColumn> columns, const RowSink& sink) = 0;
  /// Returns the number of rows.
  virtual std::int64_t write(const BulkWrite& rows) = 0;
  /// Tells the planner of a table that was just filled, if the engine needs that.
  virtual void gather_statistics(std::string_view /*table*/) {}

  /// A statement of the loader's, which is in standard SQL, as this engine spells it.
  virtual std::string respell(std::string_view sql) { return std::string(sql); }
  /// The engine's name for a type; empty if it has none that holds every such value.
  virtual std::string type_name(const DataType& type) const = 0;
  /// Whether text may hold the character U+0000.
  virtual bool holds_nul() const = 0;
  /// Whether its type for JSON compares by value, and not as text.
  virtual bool compares_json() const { return false; }
  /// SQL for the first seven hexadecimal digits of the MD5 of `text` in UTF-8, as a bigint. Empty if the
  /// engine has no way to say that.
  virtual std::string text_hash(std::string_view /*text*/) const { return {}; }
  /// A hidden column by which a table's rows sort as they were written; empty if there is none.
  virtual std::string_view row_position() const { return {}; }
  virtual bool has_temporary_tables() const { return true; }
  /// That of `table`, unless it is there.
  virtual void create_schema(const Relation& table) = 0;
  /// Gives a column another type, and keeps the views on its table. `value` is SQL for each row's new value,
  /// in which `{}` stands for the old.
  virtual void change_type(const Relation& table, std::string_view column, std::string_view type,
                           std::string_view value) = 0;
};

/// "c0, c1, c2": names for columns by position, for when their own may be anything.
std::string numbered_columns(std::size_t count);

}  // namespace lauter::warehouse
