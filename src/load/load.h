#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "load/settings.h"
#include "warehouse/connection_pool.h"
#include "warehouse/relation.h"

namespace lauter::load {

/// A connection that `sql` reads from, and the schema of its output. It is in a read-only transaction, if its
/// engine has them, so let go of it before writing.
struct Upstream {
  warehouse::ConnectionPool::Lease connection;
  warehouse::Relation schema;
};

/// One load of one table.
struct Request {
  Settings settings;
  warehouse::Relation table;
  bool has_transactions = true;
  std::string target_name;
  /// The project's folder, and one in which rows may wait.
  std::string root;
  std::string work_folder;
  bool reloads = false;
  bool takes_over = false;

  std::function<Upstream(const std::string& output)> connect;
  std::function<bool()> is_stopping;
  /// `step` is "read" or "written". `total` is 0 while unknown.
  std::function<void(std::string_view step, std::int64_t rows, std::int64_t total)> on_progress;
  std::function<void(std::string_view message)> log;
};

struct Outcome {
  std::string load_id;
  /// Those that were added or changed.
  std::int64_t rows = 0;
  /// Those that the table had already, or that a later row with their key replaced.
  std::int64_t repeated_rows = 0;
  std::int64_t older_rows = 0;
  /// Those that the source no longer has, and those that a file's new rows took the place of.
  std::int64_t deleted_rows = 0;
  std::int64_t replaced_rows = 0;
  /// Files that were not loaded again, since they only have a new name.
  std::int64_t moved_files = 0;
  /// Why the history was read again; empty if it was not.
  std::string reread_reason;
  std::int64_t bad_rows = 0;
  /// Where the bad rows are, and what is wrong with the first.
  std::string side_table;
  std::string first_fault;
  /// A sentence for each new column of text whose values may be dates or numbers in another spelling.
  std::vector<std::string> doubts;
  /// Signs that the source may have more rows than were read.
  std::vector<std::string> warnings;
};

/// All or nothing: if it throws, or the process dies, the table's rows and state still agree. `connection`
/// must be outside any transaction.
Outcome load_table(const Request& request, warehouse::Connection& connection);

/// A table beside the real one, on which a load is tried out so that it can be tested.
struct Rehearsal {
  enum class Start : std::uint8_t { Absent, Empty, WithRows };

  warehouse::Relation copy;
  /// Drops any earlier copy, and makes a new one of the real table unless it is to be absent. It may be
  /// called again, if the load starts anew.
  std::function<void(Start start)> prepare;
};

/// A load that has read its source, and whose rows wait in the work folder. It holds no connection.
class HeldLoad {
 public:
  virtual ~HeldLoad() = default;

  /// Whether the copy was made, which it is not for a load that plainly changes nothing.
  virtual bool has_copy() const = 0;
  /// Writes the same rows to the real table, as load_table() would, without asking the source again. Call it
  /// at most once.
  virtual Outcome publish(warehouse::Connection& connection) = 0;
};

/// Reads the source, and makes the rehearsal's copy what the table would be after the load. The table, its
/// state and its bad rows stay as they are.
std::unique_ptr<HeldLoad> rehearse_load(const Request& request, warehouse::Connection& connection,
                                        const Rehearsal& rehearsal);

}  // namespace lauter::load
