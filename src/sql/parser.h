#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/value.h"
#include "warehouse/engine.h"

namespace lauter::sql {

/// Parses SQL with a scratch database of its own. Thread-safe.
class Parser {
 public:
  Parser();
  ~Parser();

  /// The syntax tree of one query, as nested dicts: what the scratch database's `json_serialize_sql` gives.
  /// Throws an "unreadable-sql" Error, which does not mean that the target engine would refuse the query.
  Value parse(std::string_view query) const;

 private:
  std::unique_ptr<warehouse::Connection> take_connection() const;

  TemporaryFolder folder_;
  std::unique_ptr<const warehouse::Credentials> credentials_;
  std::unique_ptr<warehouse::Database> database_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<warehouse::Connection>> idle_;
};

}  // namespace lauter::sql
