#include "context/adapter/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/datetime.h"
#include "base/shared_values.h"
#include "base/text.h"
#include "context/secrets.h"
#include "warehouse/bindings.h"

namespace lauter::context {
namespace {

/// How much of a statement with bindings is logged: a seed's `insert` is megabytes of placeholders.
constexpr std::size_t bound_statement_log_bytes = 512;

std::string_view without_final_semicolon(std::string_view sql) {
  sql = trim(sql);
  return sql.ends_with(';') ? trim(sql.substr(0, sql.size() - 1)) : sql;
}

std::string_view abridged(std::string_view sql) {
  sql = sql.substr(0, bound_statement_log_bytes);
  return sql.substr(0, find_invalid_utf8(sql));
}

/// The offset in `text` of the line and column at which `start` ends.
std::size_t same_place_in(std::string_view text, std::string_view start) {
  std::size_t line = 0;
  for (auto left = std::ranges::count(start, '\n'); left > 0; --left) line = text.find('\n', line) + 1;
  const std::size_t column = start.size() - (start.rfind('\n') + 1);
  return std::min({line + column, text.find('\n', line), text.size()});
}

}  // namespace

Warehouse::Warehouse(const warehouse::Credentials& target_credentials, EventSink& sink)
    : credentials(target_credentials), events(sink), pool(target_credentials) {
  for (const std::string& secret : credentials.secrets()) add_secret(secret);
}

warehouse::QueryResult Session::query(const warehouse::Query& query, AutoBegin begin) {
  if (obey_transaction_word(query.sql) || warehouse::is_blank_sql(query.sql)) return {};
  if (begin == AutoBegin::Yes) this->begin();

  const std::optional<std::string> aliased = shared_.substitutes.with_aliases(query.sql);
  const std::string_view body = aliased ? *aliased : query.sql;
  const std::string sql = with_comment(body);
  const std::size_t offset = comment_.append ? 0 : sql.size() - body.size();
  log_statement(query.bindings.empty() ? sql : abridged(sql));
  const Micros started = now_utc();
  warehouse::QueryResult result;
  attempt(
      query.sql, offset, [&] { result = connection().query({sql, query.bindings, query.max_rows}); },
      aliased);
  const double seconds = static_cast<double>(now_utc() - started) / micros_per_second;
  shared_.events.debug("SQLQueryStatus",
                       fmt::format("{}: {} after {:.3f}s", name_, result.response.message, seconds));
  return result;
}

warehouse::Response Session::execute(std::string_view sql, AutoBegin begin) {
  return query({.sql = sql, .max_rows = 0}, begin).response;
}

warehouse::QueryResult Session::try_query(std::string_view sql) {
  const std::string commented =
      with_comment(shared_.substitutes.with_aliases(sql).value_or(std::string(sql)));
  log_statement(commented);
  const SharedValuesPause pause;
  return connection().query({commented});
}

std::vector<warehouse::ResultColumn> Session::describe(std::string_view select) {
  log_statement(fmt::format("describing {}", select));
  std::vector<warehouse::ResultColumn> columns;
  const std::optional<std::string> aliased = shared_.substitutes.with_aliases(select);
  attempt(select, 0, [&] { columns = connection().describe(aliased ? *aliased : select); }, aliased);
  return columns;
}

std::vector<warehouse::Column> Session::columns_of(const warehouse::Relation& relation) {
  const std::string name = relation.render();
  log_statement("describing " + name);
  std::vector<warehouse::Column> columns;
  attempt(name, 0, [&] { columns = connection().columns_of(relation); });
  return columns;
}

warehouse::Response Session::load_csv(const warehouse::CsvLoad& load) {
  begin();
  warehouse::Response response;
  attempt("", 0, [&] { response = connection().load_csv(load); });
  log_statement(response.message);
  return response;
}

void Session::begin() {
  if (in_transaction_ || !shared_.credentials.uses_transactions()) return;
  log_statement("BEGIN");
  attempt("BEGIN", 0, [&] { connection().begin(); });
  in_transaction_ = true;
}

void Session::commit() {
  if (!in_transaction_) return;
  log_statement("COMMIT");
  attempt("COMMIT", 0, [&] { connection().commit(); });
  in_transaction_ = false;
}

void Session::rollback() noexcept {
  if (!std::exchange(in_transaction_, false)) return;
  log_statement("ROLLBACK");
  try {
    connection_->rollback();
  } catch (const Error& error) {
    shared_.events.debug("RollbackFailed", fmt::format("{}: could not roll back: {}", name_, error.what()));
  }
}

void Session::release() noexcept {
  rollback();
  connection_.reset();
}

warehouse::ConnectionPool::Lease Session::hand_over_connection() noexcept {
  rollback();
  return std::move(connection_);
}

void Session::take_over_connection(warehouse::ConnectionPool::Lease connection) noexcept {
  release();
  connection_ = std::move(connection);
}

void Session::while_closed(const std::function<void()>& work) {
  commit();
  release();
  const SharedValuesPause pause;
  shared_.pool.while_closed(work);
}

warehouse::Connection& Session::connection() {
  if (!connection_) connection_ = shared_.pool.borrow();
  return *connection_;
}

void Session::log_statement(std::string_view sql) const {
  shared_.events.emit({Level::Debug, "SQLQuery", fmt::format("On {}: {}", name_, sql),
                       Value::dict({{"conn_name", name_}, {"sql", sql}})});
}

std::string Session::with_comment(std::string_view sql) const {
  if (comment_.text.empty()) return std::string(sql);
  if (!comment_.append) return fmt::format("/* {} */\n{}", trim(comment_.text), sql);
  const std::string_view body = without_final_semicolon(sql);
  const std::string_view with_margin(sql.data(), body.data() + body.size());
  return fmt::format("{}\n/* {} */{}", with_margin, trim(comment_.text), trim(sql).ends_with(';') ? ";" : "");
}

/// Hooks send these words themselves, so the session must learn of it.
bool Session::obey_transaction_word(std::string_view sql) {
  const std::string_view word = without_final_semicolon(sql);
  if (!shared_.credentials.uses_transactions()) return false;
  if (equals_ignoring_case(word, "begin") || equals_ignoring_case(word, "begin transaction")) {
    begin();
  } else if (equals_ignoring_case(word, "commit")) {
    commit();
  } else if (equals_ignoring_case(word, "rollback")) {
    rollback();
  } else {
    return false;
  }
  return true;
}

void Session::attempt(std::string_view sql, std::size_t offset, const std::function<void()>& work,
                      const std::optional<std::string>& aliased) {
  const SharedValuesPause pause;
  try {
    work();
  } catch (const warehouse::SqlError& error) {
    failure_ = {std::string(sql), std::nullopt};
    const std::string_view sent = aliased ? *aliased : sql;
    if (const auto at = error.position(); at >= offset && *at - offset <= sent.size()) {
      failure_->position = aliased ? same_place_in(sql, sent.substr(0, *at - offset)) : *at - offset;
    }
    shared_.events.debug("SQLQueryFailed", fmt::format("{}: {}", name_, error.what()));
    rollback();
    throw;
  }
}

}  // namespace lauter::context
