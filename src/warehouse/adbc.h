#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "warehouse/arrow_column.h"
#include "warehouse/bulk.h"
#include "warehouse/connection.h"

// What engines with an ADBC driver share. Every failure is an SqlError with the driver's own words.

namespace lauter::warehouse::adbc {

struct DriverSpec {
  /// As SharedLibrary takes it.
  const char* library;
  const char* entry_point;
};

using Option = std::pair<std::string, std::string>;

/// An open database, which loads its driver. It must outlive its links. Thread-safe.
class Source {
 public:
  Source(const DriverSpec& driver, std::span<const Option> options);
  ~Source();

 private:
  friend class Link;
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// A connection to a Source. Only cancel() may be called while another thread uses it.
class Link {
 public:
  /// Rewrites the message of a failed statement before anyone sees it.
  using Redaction = std::string (*)(std::string_view message);

  explicit Link(Source& source, ArrowHabits habits = {}, Redaction redaction = nullptr);
  ~Link();

  /// With `max_rows` 0 the statement still runs to its end, so that a late failure is not missed.
  QueryResult query(const std::string& sql, std::optional<std::size_t> max_rows = {});
  /// Hands each row to `sink` as it comes. Every column must be text.
  void stream(const std::string& sql, const RowSink& sink);
  /// Hands each row to `sink` as it comes, as values.
  void each_row(const std::string& sql, const std::function<void(std::span<const Value>)>& sink);
  void cancel();

  /// Set on each statement from now on.
  std::vector<Option> statement_options;

 private:
  struct Handles;
  struct Execution;

  /// Runs `sql`, and has `read` take its result.
  void execute(const std::string& sql, const std::function<void(Execution&)>& read);

  std::unique_ptr<Handles> handles_;
  ArrowHabits habits_;
  Redaction redaction_;
};

}  // namespace lauter::warehouse::adbc
