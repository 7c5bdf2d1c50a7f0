#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/events.h"
#include "warehouse/connection_pool.h"
#include "warehouse/engine.h"
#include "warehouse/relation_cache.h"
#include "warehouse/renaming.h"

namespace lauter::context {

/// What the sessions of one command share. Making it opens nothing; its end closes the warehouse.
struct Warehouse {
  /// Both arguments must outlive it.
  Warehouse(const warehouse::Credentials& target_credentials, EventSink& sink);

  const warehouse::Credentials& credentials;
  EventSink& events;
  warehouse::ConnectionPool pool;
  warehouse::RelationCache relations;
  /// Queries get the aliases that these need. Filled before any session starts.
  warehouse::Substitutes substitutes;
};

/// A statement that the warehouse refused.
struct FailedStatement {
  /// As given to the session, without the query comment.
  std::string sql;
  /// The offset in bytes of the fault within `sql`, if the engine tells.
  std::optional<std::size_t> position;
};

/// Whether a statement first begins a transaction, if none is open.
enum class AutoBegin : std::uint8_t { No, Yes };

struct QueryComment {
  /// Without the comment marks; empty for no comment.
  std::string text = {};
  /// Whether it follows the statement.
  bool append = false;
};

/// One task's dealings with the warehouse. It borrows a connection at its first statement, logs every
/// statement, and at its end rolls back what was not committed. Not thread-safe.
class Session {
 public:
  /// `name` labels the statements in the log: a node's unique id, or "master".
  Session(Warehouse& shared, std::string name) : shared_(shared), name_(std::move(name)) {}
  ~Session() { release(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void set_query_comment(QueryComment comment) { comment_ = std::move(comment); }

  /// A failure throws warehouse::SqlError, after rolling back and setting failure().
  warehouse::QueryResult query(const warehouse::Query& query, AutoBegin begin = AutoBegin::No);
  /// Like query(), but fetches no rows.
  warehouse::Response execute(std::string_view sql, AutoBegin begin = AutoBegin::No);
  /// Like query(), but a failure is left to the caller: it rolls nothing back.
  warehouse::QueryResult try_query(std::string_view sql);
  /// For what only one engine can do. Nothing sent through it is logged.
  warehouse::Connection& connection();
  std::vector<warehouse::ResultColumn> describe(std::string_view select);
  std::vector<warehouse::Column> columns_of(const warehouse::Relation& relation);
  /// Begins a transaction if none is open. See Connection::load_csv().
  warehouse::Response load_csv(const warehouse::CsvLoad& load);

  bool in_transaction() const { return in_transaction_; }
  // Each of these does nothing if the session is already in the state that it leads to.
  void begin();
  void commit();
  void rollback() noexcept;
  /// Rolls back and returns the connection. A later statement borrows another.
  void release() noexcept;
  /// Rolls back, and gives the connection away with its temporary tables and settings. Null if there is none.
  warehouse::ConnectionPool::Lease hand_over_connection() noexcept;
  /// Releases its own, and goes on with one that another session has handed over.
  void take_over_connection(warehouse::ConnectionPool::Lease connection) noexcept;

  /// Commits, releases, and runs `work` while the warehouse is closed: see ConnectionPool::while_closed().
  void while_closed(const std::function<void()>& work);

  /// The latest statement that failed.
  const std::optional<FailedStatement>& failure() const { return failure_; }

  const std::string& name() const { return name_; }
  Warehouse& shared() const { return shared_; }
  warehouse::RelationCache& relations() const { return shared_.relations; }

 private:
  void log_statement(std::string_view sql) const;
  std::string with_comment(std::string_view sql) const;
  bool obey_transaction_word(std::string_view sql);
  /// Runs `work`, which sends `sql`, or `aliased` for it, with `offset` bytes before it.
  void attempt(std::string_view sql, std::size_t offset, const std::function<void()>& work,
               const std::optional<std::string>& aliased = {});

  Warehouse& shared_;
  std::string name_;
  QueryComment comment_;
  warehouse::ConnectionPool::Lease connection_{nullptr, {nullptr}};
  bool in_transaction_ = false;
  std::optional<FailedStatement> failure_;
};

}  // namespace lauter::context
