#include "warehouse/postgres/pooled_session.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "warehouse/tokens.h"

namespace lauter::warehouse::postgres {
namespace {

constexpr Lexicon server_lexicon{.dollar_strings = true, .nested_comments = true, .tagged_strings = true};

/// Follows the `begin` of the transaction that holds the server's connection between two of the caller's.
constexpr std::string_view patience_sql = "set local idle_in_transaction_session_timeout = 0";

/// Settings and prepared statements are left alone, since the pooler has some of its own there.
constexpr std::string_view releasing_sql =
    "rollback; close all; unlisten *; discard temp; discard sequences; select pg_advisory_unlock_all()";

/// The index of the semicolon that ends the statement at `first`, or else the number of tokens. The body of
/// a function in standard SQL has semicolons of its own.
std::size_t end_of_statement(const Tokens& tokens, std::size_t first) {
  bool is_in_body = false;
  std::size_t at = first;
  for (; at < tokens.size() && (is_in_body || tokens[at] != ";"); at = tokens.after(at)) {
    if (tokens.is(at, "begin atomic") && !tokens.is(at + 2, "end")) is_in_body = true;
    if (tokens.is(at, "; end")) is_in_body = false;
  }
  return at;
}

bool controls_transaction(const Tokens& tokens, std::size_t first) {
  if (tokens.is(first, "begin") || tokens.is(first, "start transaction")) return true;
  const std::size_t next = first + (tokens.is_any(first + 1, {"work", "transaction"}) ? 2 : 1);
  return tokens.is_any(first, {"commit", "end", "rollback", "abort"}) &&
         !tokens.is_any(next, {"to", "prepared"});
}

/// The server's answer to `vacuum` and its like, or to a procedure that commits, inside a transaction.
bool needs_no_transaction(const ServerError& error) {
  return error.state() == "25001" || error.state() == "2D000";
}

/// Such a statement changes no rows, and what it makes belongs to the table's owner, whoever runs it.
bool is_maintenance(const Tokens& tokens, std::size_t first) {
  return tokens.is_any(first, {"vacuum", "cluster", "reindex", "discard"}) || tokens.is(first + 1, "index") ||
         tokens.is(first + 1, "unique index");
}

}  // namespace

void PooledSession::begin(std::string_view statement) {
  if (!std::exchange(in_transaction_, true)) open_transaction(statement);
}

void PooledSession::before_statement() {
  if (!in_transaction_) open_transaction("begin");
}

void PooledSession::after_statement() {
  if (!in_transaction_) end_transaction(true);
}

/// The holding transaction is not used for work, as its `now()` is old and a failure may have aborted it.
void PooledSession::open_transaction(std::string_view statement) {
  overridden_.resize(committed_overrides_);
  has_lasting_objects_ |= made_temporary_objects_;
  link_.drop_deferred();
  if (link_.server_in_transaction()) link_.defer("rollback");
  link_.defer(statement);
  link_.defers_begin_ = true;
  for (const Setting& setting : settings_) {
    if (!std::ranges::contains(overridden_, setting.name))
      link_.defer(setting.sql(Setting::Span::Transaction));
  }
  // This setting decides how a message is read, before any of it runs.
  if (link_.setting("standard_conforming_strings") != "on") link_.flush();
}

/// A `commit` that fails skips the `begin` after it, and so gives the connection to the pool. That does no
/// harm unless the session has something in it that the failure does not undo.
Reply PooledSession::end_transaction(bool commits) {
  in_transaction_ = false;
  commits = commits && !link_.has_failed_transaction();
  if (!commits) link_.drop_deferred();
  if (commits && (is_altered_ || has_lasting_objects_)) {
    link_.flush();
    run_and_hold({"set constraints all immediate", "commit"}, 1, 0);
  } else {
    link_.exchange(fmt::format("{}; begin; {}",
                               commits ? "set constraints all immediate; commit" : "rollback", patience_sql));
  }
  if (commits) committed_overrides_ = overridden_.size();
  const std::string word = commits ? "COMMIT" : "ROLLBACK";
  return {{{.message = word, .code = word, .rows_affected = -1}, {}, {}}, {}};
}

/// Statements that begin or end a transaction are taken out, and those between them are sent together.
Reply PooledSession::run(const std::string& sql, std::optional<std::size_t> max_rows) {
  const Tokens tokens(sql, server_lexicon);
  Reply reply;
  std::size_t unsent = 0;
  for (std::size_t at = 0; at < tokens.size();) {
    const std::size_t end = end_of_statement(tokens, at);
    if (controls_transaction(tokens, at)) {
      if (unsent < at) run_plain(tokens, unsent, at, 0);
      reply = run_control(tokens, at, end);
      unsent = end + 1;
    }
    at = end + 1;
  }
  return unsent < tokens.size() ? run_plain(tokens, unsent, tokens.size(), max_rows) : reply;
}

Reply PooledSession::run_control(const Tokens& tokens, std::size_t first, std::size_t last) {
  if (tokens.is_any(first, {"begin", "start"})) {
    begin(tokens.text(first, last));
    return {};
  }
  if (!in_transaction_) return {};
  Reply reply = end_transaction(tokens.is_any(first, {"commit", "end"}));
  if (tokens.is(last - 2, "and chain")) begin();
  return reply;
}

Reply PooledSession::run_plain(const Tokens& tokens, std::size_t first, std::size_t last,
                               std::optional<std::size_t> max_rows) {
  // The comments around the statements go with them, as they label the query in the server's log.
  const std::size_t offset = first == 0 ? 0 : tokens.end_of(first - 1);
  const std::string sql(tokens.sql().substr(offset, tokens.begin_of(last) - offset));
  before_statement();
  note_lasting_changes(tokens, first, last);
  try {
    Reply reply = link_.exchange(sql, max_rows);
    after_statement();
    return reply;
  } catch (const ServerError& error) {
    if (in_transaction_ || !needs_no_transaction(error)) {
      throw ServerError(error.what(), error.state(),
                        error.position().transform([&](std::size_t at) { return at + offset; }));
    }
  }
  const auto is_users = [](const Setting& one) { return one.name == "role" || one.name == "search_path"; };
  if (is_maintenance(tokens, first) || (overridden_.empty() && std::ranges::none_of(settings_, is_users)))
    return run_unheld(sql, max_rows);
  return run_between_transactions(sql, max_rows);
}

/// Our settings must hold while no transaction is open, so they are made for the session. The server's
/// connection is then never given back to the pool.
Reply PooledSession::run_between_transactions(const std::string& sql, std::optional<std::size_t> max_rows) {
  is_altered_ = true;
  overridden_.resize(committed_overrides_);
  std::vector<std::string> statements{"rollback", "begin"};
  for (const Setting& setting : settings_) {
    if (!std::ranges::contains(overridden_, setting.name))
      statements.push_back(setting.sql(Setting::Span::Session));
  }
  statements.emplace_back("commit");
  const std::size_t wanted = statements.size();
  // The `begin` takes over what the statement has left uncommitted.
  statements.insert(statements.end(), {sql, "begin", "commit"});
  return run_and_hold(std::move(statements), wanted, max_rows);
}

/// Runs statements that end with no transaction open, and begins the holding one even if they fail.
Reply PooledSession::run_and_hold(std::vector<std::string> statements, std::size_t wanted,
                                  std::optional<std::size_t> max_rows) {
  // A pooler that does not look ahead to the second list must not find the connection idle after the first.
  statements.emplace_back("begin");
  const std::string afterwards[] = {"rollback", "begin", std::string(patience_sql)};
  link_.drop_deferred();
  return link_.exchange_both(statements, afterwards, wanted, max_rows);
}

/// Runs a statement on whichever connection the pooler has free.
Reply PooledSession::run_unheld(const std::string& sql, std::optional<std::size_t> max_rows) {
  if (!release()) link_.reconnect();
  is_altered_ = false;
  overridden_.clear();
  committed_overrides_ = 0;
  return link_.exchange(sql, max_rows);
}

void PooledSession::note_lasting_changes(const Tokens& tokens, std::size_t first, std::size_t last) {
  for (std::size_t at = first; at < last; at = end_of_statement(tokens, at) + 1) {
    const bool sets = tokens.is_any(at, {"set", "reset"}) &&
                      !tokens.is_any(at + 1, {"local", "transaction", "constraints"});
    if (sets) overridden_.push_back(to_lower(tokens[at + (tokens.is(at + 1, "session") ? 2 : 1)]));
    is_altered_ |= sets || tokens.is_any(at, {"prepare", "load", "do", "call"});
  }
  for (std::size_t at = first; at < last; ++at) {
    is_altered_ |= tokens.is(at, "set_config");
    made_temporary_objects_ |= tokens.is_any(at, {"temp", "temporary", "pg_temp", "listen"});
    has_lasting_objects_ |= tokens.is_any(at, {"pg_advisory_lock", "pg_try_advisory_lock"});
  }
}

bool PooledSession::release() {
  if (is_altered_ || in_transaction_) return false;
  link_.drop_deferred();
  try {
    if (link_.server_in_transaction()) link_.exchange(std::string(releasing_sql));
  } catch (const ServerError&) {
    return false;
  }
  made_temporary_objects_ = has_lasting_objects_ = false;
  return true;
}

}  // namespace lauter::warehouse::postgres
