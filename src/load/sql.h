#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "load/columns.h"
#include "load/deletions.h"
#include "load/load.h"

namespace lauter::load {

/// Reads a table or a query of another connection. It touches no table of the target.
class SqlReader {
 public:
  /// Connects. `work` and `source` must outlive it.
  SqlReader(Workspace& work, const SqlSource& source, std::function<Upstream()> connect);

  std::span<const TypedColumn> columns() const { return columns_; }
  /// Whether any row up to the cursor's value `reached` has a value in the column.
  bool has_old_values(const TypedColumn& column, const std::string& reached);
  /// Whether the database can leave out the rows before a cursor. If not, all rows come.
  bool filters_by_cursor() const;

  /// The rows from the cursor's start on.
  Parts read(const Cursor& cursor);
  /// Call after read(). `table` is the table's columns. The result must not outlive this reader.
  SourceKeys keys(const Target& target, const Columns& table);
  /// Call before writing, so that the source's locks cannot hold up the target.
  void disconnect();

 private:
  void connect();
  const TypedColumn* find(std::string_view name) const;
  std::string quoted(const TypedColumn& column) const;
  /// What follows `from` for all rows, whatever the cursor.
  std::string all_rows() const;
  /// Whether a row lies before those that read() asked for, though not before the cursor's `initial`.
  std::string is_before_start() const;
  std::optional<KeySum> sum_keys(std::span<const KeyColumn> hashed, const std::string& from);
  /// What follows `from` for a row for each `key` of which read() asked for no version.
  std::string unread_versions(const std::string& key) const;

  Workspace& work_;
  const SqlSource& source_;
  std::function<Upstream()> connect_;
  std::optional<Upstream> upstream_;
  std::unique_ptr<warehouse::BulkPath> bulk_;
  const warehouse::Dialect* dialect_ = nullptr;
  std::string query_;
  std::vector<TypedColumn> columns_;
  /// Null without a cursor, or if the source lacks its column.
  const TypedColumn* cursor_ = nullptr;
  std::optional<std::string> start_;
};

}  // namespace lauter::load
