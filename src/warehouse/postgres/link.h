#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warehouse/connection.h"
#include "warehouse/postgres/values.h"

struct pg_cancel;
struct pg_conn;
struct pg_result;

namespace lauter::warehouse::postgres {

/// A failure as the server or libpq reported it. The message holds the SQLSTATE, the detail and the hint.
class ServerError : public SqlError {
 public:
  ServerError(std::string message, std::string state, std::optional<std::size_t> position = {})
      : SqlError(std::move(message), position), state_(std::move(state)) {}

  /// The five characters of the SQLSTATE; empty if the server never answered.
  const std::string& state() const { return state_; }

 private:
  std::string state_;
};

struct Reply {
  /// A column whose type has no family_name() has an empty type.
  QueryResult result;
  std::vector<ObjectId> column_types;
  /// Such as the length of a `varchar`, as the catalog encodes it.
  std::vector<int> type_modifiers = {};
};

/// A setting of the server that a session needs.
struct Setting {
  enum class Span : std::uint8_t { Session, Transaction };

  /// In lower case.
  std::string name;
  /// As written in SQL.
  std::string value;

  /// The statement that makes it, without a semicolon.
  std::string sql(Span span) const;
};

class PooledSession;

/// A connection through libpq, which is loaded on first use. Only cancel() may be called while another
/// thread uses it. What fails throws ServerError.
class Link {
 public:
  using Parameter = std::pair<std::string, std::string>;

  /// A `copy ... from stdin` under way, which fails unless it is finished. The link does nothing else
  /// meanwhile.
  class CopyIn {
   public:
    CopyIn(Link& link, std::string sql);
    ~CopyIn();
    CopyIn(const CopyIn&) = delete;
    CopyIn& operator=(const CopyIn&) = delete;

    void send(std::string_view data);
    Response finish();

   private:
    Link& link_;
    pg_conn* connection_;
    std::string sql_;
  };

  Link();
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  /// Ends any earlier connection first.
  void connect(std::vector<Parameter> parameters);
  /// The number that the other end gave for its process. A pooler makes one up.
  int announced_process() const;
  /// Says that the other end is a connection pooler: see PooledSession. It holds until the next connect().
  void go_through_pooler(std::vector<Setting> settings);
  /// Null on a direct connection.
  PooledSession* pooled() const { return pooled_.get(); }

  /// False if the server is known to have hung up. Does not wait.
  bool is_alive();
  /// Counts one that begin() has asked for.
  bool in_transaction() const;
  /// One of the settings that the server reports unasked, such as "DateStyle".
  std::string_view setting(const char* name) const;

  /// Sends statements in one message with the next SQL, which saves a round trip. If they fail, that does.
  void defer(std::string_view statements);
  /// Sends what is deferred now.
  void flush();
  /// Defers the start of a transaction.
  void begin();

  Reply run(const std::string& sql, std::optional<std::size_t> max_rows = {});
  /// Runs a `copy ... from stdin`.
  Response copy_in(const std::string& sql, std::string_view data);
  /// Runs a `copy ... to stdout`.
  std::string copy_out(const std::string& sql);
  /// The same, a row at a time. If `take` throws, the statement is cancelled.
  void copy_out(const std::string& sql, const std::function<void(std::span<char> row)>& take);
  void cancel();

 private:
  friend class PooledSession;

  void reconnect();
  void close();
  void drop_deferred();
  bool server_in_transaction() const;
  bool has_failed_transaction() const;
  /// Like run(), but the SQL goes as it is even to a pooler.
  Reply exchange(const std::string& sql, std::optional<std::size_t> max_rows = {});
  /// Sends two lists of single statements in one go. The second runs even if the first fails, and PgBouncer
  /// keeps the server's connection for us until both are answered. Gives the reply to `first[wanted]`.
  Reply exchange_both(std::span<const std::string> first, std::span<const std::string> second,
                      std::size_t wanted, std::optional<std::size_t> max_rows);
  /// Runs what is deferred and then `sql`, up to the last result or the start of a `copy`.
  pg_result* send(const std::string& sql);

  std::vector<Parameter> parameters_;
  std::unique_ptr<PooledSession> pooled_;
  std::string deferred_;
  bool defers_begin_ = false;
  pg_conn* connection_ = nullptr;
  std::mutex cancel_mutex_;
  pg_cancel* canceller_ = nullptr;
};

}  // namespace lauter::warehouse::postgres
