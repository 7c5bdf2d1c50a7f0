#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/bulk.h"
#include "warehouse/engine.h"

namespace lauter::warehouse {

/// A private database of the embedded engine, which reads files and compares rows. It lives in memory,
/// works in UTC and downloads nothing. Only its connection's cancel() may be called from another thread.
class Scratch {
 public:
  /// `folder` takes its files, and must outlive it.
  explicit Scratch(std::string folder);

  Connection& connection() { return *connection_; }
  BulkPath& bulk() { return *bulk_; }
  const Dialect& dialect() const { return credentials_->engine().dialect(); }
  /// The path for one more file in its folder.
  std::string new_file();

  /// Streams the rows of a query on any engine into a new table here, with their exact types; `table` is as
  /// written in SQL. Decimals too wide for any type here become text. Returns the table's columns.
  /// `rewrite` may give another row for each, which must be valid until its next call.
  std::vector<TypedColumn> import(std::string_view table, Connection& source, std::string_view select,
                                  const std::function<TextRow(TextRow)>& rewrite = {});

 private:
  std::string folder_;
  std::size_t files_ = 0;
  std::unique_ptr<const Credentials> credentials_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<BulkPath> bulk_;
};

/// Those of a new scratch database. The embedded engine defines it.
std::unique_ptr<const Credentials> scratch_credentials(const std::string& folder);

/// A query of the scratch database for the rows of a file with `width` columns, as text.
std::string select_csv_text(const CsvLoad& load, std::size_t width);

/// `path` as a pattern that matches nothing else, since the scratch database takes every path for one.
std::string literal_pattern(std::string_view path);

}  // namespace lauter::warehouse
