#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/value.h"
#include "warehouse/column.h"
#include "warehouse/relation.h"

namespace lauter::warehouse {

class BulkPath;

/// What the engine says about a statement that it ran: dbt's `adapter_response`.
struct Response {
  std::string message = "OK";
  std::optional<std::string> code = {};
  std::optional<std::int64_t> rows_affected = {};
  std::optional<std::string> query_id = {};
};

struct ResultColumn {
  std::string name;
  /// The engine's name for the type.
  std::string type;
};

struct QueryResult {
  Response response;
  std::vector<ResultColumn> columns;
  /// Each row has a value for every column: None, a boolean, an integer, a float, text, a decimal, a date,
  /// a time, a datetime, a timedelta, or a list or dict of these. Any other type comes as its text.
  std::vector<std::vector<Value>> rows;
};

/// A statement to run, or several with semicolons between them; the last one gives the result.
struct Query {
  std::string_view sql;
  /// The values of its placeholders.
  std::span<const Value> bindings = {};
  /// The most rows to fetch; all if absent.
  std::optional<std::size_t> max_rows = {};
};

/// The engine refused a statement. Its code is "database-error".
class SqlError : public Error {
 public:
  explicit SqlError(std::string message, std::optional<std::size_t> position = {})
      : Error("database-error", std::move(message)), position_(position) {}

  /// The offset in bytes of the fault within the SQL that was sent, if the engine tells.
  std::optional<std::size_t> position() const { return position_; }

 private:
  std::optional<std::size_t> position_;
};

/// A UTF-8 CSV file to append to a table. Its first line is the header, its lines all end alike, and every
/// row has a field for each column. An empty field is NULL.
struct CsvLoad {
  /// As written in SQL, with its columns in the order of the file: `"main"."people" (id, name)`.
  std::string table;
  std::string path;
  std::string delimiter = ",";
  /// Whether it is quoted in some way other than with doubled double quotes.
  bool has_odd_quotes = false;
  /// Whether dates may be written in some way other than ISO's.
  bool has_odd_dates = false;
};

/// One session with the warehouse. Only cancel() may be called while another thread uses it.
/// Outside a transaction, each statement commits by itself. What fails throws SqlError.
class Connection {
 public:
  virtual ~Connection() = default;

  /// SQL that is blank or only comments does nothing.
  virtual QueryResult query(const Query& query) = 0;
  Response execute(std::string_view sql) { return query({.sql = sql, .max_rows = 0}).response; }

  virtual void begin() { execute("BEGIN"); }
  /// Begins a transaction that can change nothing, and that reset() ends. Does nothing on an engine that has
  /// no such transactions.
  virtual void begin_read_only() {}
  virtual void commit() { execute("COMMIT"); }
  virtual void rollback() { execute("ROLLBACK"); }

  /// The columns that a `select` would give, without running it.
  virtual std::vector<ResultColumn> describe(std::string_view select) = 0;
  /// The columns of a table or view; none if there is no such relation, which is not a failure.
  virtual std::vector<Column> columns_of(const Relation& relation) = 0;
  /// Loads the file in bulk. The response has the number of rows, and the statement as its message.
  virtual Response load_csv(const CsvLoad& load) = 0;
  /// The way in and out for many rows (warehouse/bulk.h). It must not outlive the connection.
  virtual std::unique_ptr<BulkPath> bulk() = 0;

  /// Makes the running statement fail, if there is one.
  virtual void cancel() = 0;
  /// Forgets temporary tables and settings, for the next user. False if it is better to connect again,
  /// or the attempt failed.
  virtual bool reset() = 0;
  /// reset() may leave its work to the next statement. This does it now, and is false if that failed.
  virtual bool finish_reset() { return true; }
};

/// An open warehouse. It must outlive its connections. Thread-safe.
class Database {
 public:
  /// Lets go of any files.
  virtual ~Database() = default;

  virtual std::unique_ptr<Connection> connect() = 0;
};

}  // namespace lauter::warehouse
