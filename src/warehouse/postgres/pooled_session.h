#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/postgres/link.h"

namespace lauter::warehouse {
class Tokens;
}

namespace lauter::warehouse::postgres {

/// Makes a link to a connection pooler, such as PgBouncer, behave as a session of its own would.
///
/// A pooler may give the server's connection to another client whenever no transaction is open. So from the
/// first statement until release(), one always is: the message that ends a transaction also begins the next.
/// Temporary tables and settings then stay with us, and if we die the pooler closes that connection. Our own
/// settings are made anew in each transaction, with `set local`, so they can never outlast one.
class PooledSession {
 public:
  /// `link` must outlive the session.
  PooledSession(Link& link, std::vector<Setting> settings) : link_(link), settings_(std::move(settings)) {}

  /// Whether the caller has begun a transaction. The one that only holds the connection does not count.
  bool in_transaction() const { return in_transaction_; }
  /// `statement` is SQL that begins a transaction. It is sent with the next statement.
  void begin(std::string_view statement = "begin");
  Reply run(const std::string& sql, std::optional<std::size_t> max_rows);

  /// These two go around a statement that is sent in another way. Outside a transaction of the caller's,
  /// they give it one of its own. The second is called only if the statement succeeded.
  void before_statement();
  void after_statement();

  /// Gives the server's connection back as we got it. False if that cannot be done: the link must then be
  /// closed, which makes the pooler close that connection too.
  bool release();

 private:
  void open_transaction(std::string_view statement);
  Reply end_transaction(bool commits);
  Reply run_control(const Tokens& tokens, std::size_t first, std::size_t last);
  Reply run_plain(const Tokens& tokens, std::size_t first, std::size_t last,
                  std::optional<std::size_t> max_rows);
  Reply run_unheld(const std::string& sql, std::optional<std::size_t> max_rows);
  Reply run_between_transactions(const std::string& sql, std::optional<std::size_t> max_rows);
  Reply run_and_hold(std::vector<std::string> statements, std::size_t wanted,
                     std::optional<std::size_t> max_rows);
  void note_lasting_changes(const Tokens& tokens, std::size_t first, std::size_t last);

  Link& link_;
  std::vector<Setting> settings_;
  bool in_transaction_ = false;
  /// Whether a statement may have changed the session in a way that release() cannot undo.
  bool is_altered_ = false;
  /// Whether a statement may have made a temporary table or the like, which lasts once it is committed.
  bool made_temporary_objects_ = false;
  /// Whether the session may have something that a rollback would leave, but release() drops.
  bool has_lasting_objects_ = false;
  /// The settings that the caller has made for the session, which ours must no longer hide.
  std::vector<std::string> overridden_;
  /// How many of those a rollback would leave.
  std::size_t committed_overrides_ = 0;
};

}  // namespace lauter::warehouse::postgres
