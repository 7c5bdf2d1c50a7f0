#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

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
    pg_conn* connection_;
    std::string sql_;
  };

  Link() = default;
  ~Link() { close(); }
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  /// Ends any earlier connection first.
  void connect(std::span<const Parameter> parameters);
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
  void close();
  bool server_in_transaction() const;
  /// Runs what is deferred and then `sql`, up to the last result or the start of a `copy`.
  pg_result* send(const std::string& sql);

  std::string deferred_;
  bool defers_begin_ = false;
  pg_conn* connection_ = nullptr;
  std::mutex cancel_mutex_;
  pg_cancel* canceller_ = nullptr;
};

}  // namespace lauter::warehouse::postgres
