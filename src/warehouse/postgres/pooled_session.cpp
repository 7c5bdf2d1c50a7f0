#include "warehouse/postgres/pooled_session.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "warehouse/tokens.h"

namespace lauter::warehouse::postgres {
namespace {

constexpr Lexicon server_lexicon{.dollar_strings = true, .nested_comments = true, .tagged_strings = true};

/// Begins the transaction that holds the server's connection between two of the caller's.
constexpr std::string_view holding_sql = "begin; set local idle_in_transaction_session_timeout = 0";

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

/// A `commit` that fails would skip the `begin` after it, and so lose the connection. Checking deferred
/// constraints first leaves it next to nothing to fail on.
Reply PooledSession::end_transaction(bool commits) {
  in_transaction_ = false;
  commits = commits && !link_.has_failed_transaction();
  if (!commits) link_.drop_deferred();
  link_.exchange(
      fmt::format("{}; {}", commits ? "set constraints all immediate; commit" : "rollback", holding_sql));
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
  if (is_maintenance(tokens, first) || std::ranges::none_of(settings_, is_users))
    return run_unheld(sql, max_rows);
  ServerError refusal(
      "this statement cannot run in a transaction, and through a connection pooler the profile's `role` and "
      "`search_path` hold only within one",
      "25001");
  refusal.hint("connect to Postgres directly, or give the user these settings with `alter role ... set`");
  throw refusal;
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
  for (std::size_t at = first; at < last; ++at) is_altered_ |= tokens.is(at, "set_config");
}

bool PooledSession::release() {
  if (is_altered_ || in_transaction_) return false;
  link_.drop_deferred();
  try {
    if (link_.server_in_transaction()) link_.exchange(std::string(releasing_sql));
  } catch (const ServerError&) {
    return false;
  }
  return true;
}

}  // namespace lauter::warehouse::postgres
