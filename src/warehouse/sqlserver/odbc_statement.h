#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/sqlserver/odbc_handle.h"

namespace lauter::warehouse::sqlserver {

/// A connection's current statement, for another thread to cancel.
class RunningStatement {
 public:
  /// Null for none.
  void set(SQLHANDLE statement);
  void cancel();

 private:
  std::mutex mutex_;
  SQLHANDLE statement_ = nullptr;
};

/// One statement's parameters and results. It stands in `running` while it lives.
class OdbcStatement : private OdbcHandle {
 public:
  /// A `timeout_s` of 0 leaves the driver's limit.
  OdbcStatement(const OdbcHandle& connection, RunningStatement& running, std::int64_t timeout_s);
  ~OdbcStatement();
  OdbcStatement(const OdbcStatement&) = delete;
  OdbcStatement& operator=(const OdbcStatement&) = delete;

  void set(SQLINTEGER attribute, SQLPOINTER value) const;
  /// Copies the cells at `place`, for the `?` there. `type` is what the server is to make of the text.
  void bind(std::span<const Cells> rows, std::size_t place, SQLSMALLINT type);
  void prepare(std::string_view sql) const;
  /// As OdbcLink::run().
  std::optional<std::int64_t> execute(std::string_view sql, const ResultReader& reader) const;
  /// Those of the current result, or of the prepared query.
  std::vector<OdbcColumn> columns() const;

 private:
  /// The values of one parameter, for one row or many, each in a slot of the same width.
  struct ParameterColumn {
    std::u16string slots;
    std::vector<SQLLEN> lengths;
  };

  std::optional<std::string> cell(std::size_t place, CellKind kind) const;

  RunningStatement& running_;
  /// The driver keeps their addresses.
  std::deque<ParameterColumn> parameters_;
};

}  // namespace lauter::warehouse::sqlserver
