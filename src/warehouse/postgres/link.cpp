#include "warehouse/postgres/link.h"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/shared_library.h"
#include "base/text.h"
#include "warehouse/bindings.h"
#include "warehouse/postgres/pooled_session.h"

/// The function of libpq that has this name.
#define LAUTER_PQ(name)                                                 \
  ([] {                                                                 \
    static auto* const loaded = LAUTER_LIBRARY_FUNCTION(libpq(), name); \
    return loaded;                                                      \
  }())

namespace lauter::warehouse::postgres {
namespace {

const SharedLibrary& libpq() {
  static const SharedLibrary library("libpq.so.5");
  return library;
}

struct ClearResult {
  void operator()(PGresult* result) const { LAUTER_PQ(PQclear)(result); }
};
using OwnedResult = std::unique_ptr<PGresult, ClearResult>;

ExecStatusType status_of(const OwnedResult& result) { return LAUTER_PQ(PQresultStatus)(result.get()); }

std::optional<std::int64_t> read_digits(std::string_view text) {
  std::int64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

/// The server counts characters, from 1.
std::optional<std::size_t> byte_position(std::string_view sql, std::string_view reported) {
  std::optional<std::int64_t> characters = read_digits(reported);
  if (!characters) return std::nullopt;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    const bool starts_character = (static_cast<unsigned char>(sql[at]) & 0xC0) != 0x80;
    if (starts_character && --*characters == 0) return at;
  }
  return sql.size();
}

ServerError client_error(PGconn* connection) {
  return {std::string(trim(LAUTER_PQ(PQerrorMessage)(connection))), {}};
}

/// The first `unseen` bytes of `sql` are not the caller's, and do not count towards the position.
ServerError error_in(const OwnedResult& result, PGconn* connection, std::string_view sql,
                     std::size_t unseen = 0) {
  const auto field = [&](int code) -> std::string_view {
    const char* text = LAUTER_PQ(PQresultErrorField)(result.get(), code);
    return text != nullptr ? text : "";
  };
  const std::string_view state = field(PG_DIAG_SQLSTATE);
  if (state.empty()) return client_error(connection);
  std::string message = fmt::format("{} (SQLSTATE {})", field(PG_DIAG_MESSAGE_PRIMARY), state);
  for (const auto& [label, code] : {std::pair{"DETAIL", PG_DIAG_MESSAGE_DETAIL},
                                    {"HINT", PG_DIAG_MESSAGE_HINT},
                                    {"CONTEXT", PG_DIAG_CONTEXT}}) {
    if (!field(code).empty()) message += fmt::format("\n{}: {}", label, field(code));
  }
  const auto position = byte_position(sql, field(PG_DIAG_STATEMENT_POSITION));
  return {std::move(message), std::string(state),
          position >= unseen ? std::optional(position.value_or(0) - unseen) : std::nullopt};
}

/// Several statements in one message run as a transaction, which `vacuum` and its like refuse.
bool may_follow_others(std::string_view sql) {
  const std::string words = leading_words(sql, 2);
  return is_one_of(words.substr(0, words.find(' ')), {"select", "with"}) ||
         is_one_of(words, {"create table", "create view", "drop table", "drop view"});
}

/// "INSERT 0 3" has the code "INSERT".
Response response_in(const OwnedResult& result) {
  const std::string_view status = LAUTER_PQ(PQcmdStatus)(result.get());
  return {.message = std::string(status),
          .code = std::string(trim(status.substr(0, status.find_first_of("0123456789")))),
          .rows_affected = read_digits(LAUTER_PQ(PQcmdTuples)(result.get())).value_or(-1)};
}

void discard_results(PGconn* connection) {
  while (const OwnedResult later{LAUTER_PQ(PQgetResult)(connection)}) {
    // libpq abandons another copy when the next statement is sent.
    if (status_of(later) == PGRES_COPY_IN || status_of(later) == PGRES_COPY_OUT) break;
  }
}

/// Awaits the end of a `copy`, and of any statements after it.
Response finish_copy(PGconn* connection, std::string_view sql) {
  const OwnedResult result(LAUTER_PQ(PQgetResult)(connection));
  discard_results(connection);
  if (status_of(result) != PGRES_COMMAND_OK) throw error_in(result, connection, sql);
  return response_in(result);
}

void receive_copy(PGconn* connection, const std::function<void(std::span<char>)>& take = {}) {
  char* row = nullptr;
  for (int size = 0; (size = LAUTER_PQ(PQgetCopyData)(connection, &row, 0)) > 0;) {
    const std::unique_ptr<char, void (*)(void*)> owned(row, LAUTER_PQ(PQfreemem));
    if (take) take({row, static_cast<std::size_t>(size)});
  }
}

Reply reply_in(const OwnedResult& owned, std::optional<std::size_t> max_rows) {
  const PGresult* result = owned.get();
  Reply reply{{response_in(owned), {}, {}}, {}};
  const int width = LAUTER_PQ(PQnfields)(result);
  for (int column = 0; column < width; ++column) {
    const ObjectId type = reply.column_types.emplace_back(LAUTER_PQ(PQftype)(result, column));
    reply.type_modifiers.push_back(LAUTER_PQ(PQfmod)(result, column));
    reply.result.columns.push_back({LAUTER_PQ(PQfname)(result, column), std::string(family_name(type))});
  }
  const int height = LAUTER_PQ(PQntuples)(result);
  for (int row = 0; row < height && reply.result.rows.size() != max_rows; ++row) {
    std::vector<Value>& values = reply.result.rows.emplace_back();
    for (const ObjectId type : reply.column_types) {
      const int column = static_cast<int>(values.size());
      const bool is_null = LAUTER_PQ(PQgetisnull)(result, row, column) != 0;
      values.push_back(is_null ? Value::none()
                               : read_value(type, LAUTER_PQ(PQgetvalue)(result, row, column)));
    }
  }
  return reply;
}

}  // namespace

std::string Setting::sql(Span span) const {
  return fmt::format("set {}{} {}{}", span == Span::Transaction ? "local " : "", name,
                     name == "role" ? "" : "= ", value);
}

Link::Link() = default;

Link::~Link() { close(); }

void Link::connect(std::vector<Parameter> parameters) {
  parameters_ = std::move(parameters);
  pooled_.reset();
  reconnect();
}

int Link::announced_process() const { return LAUTER_PQ(PQbackendPID)(connection_); }

void Link::go_through_pooler(std::vector<Setting> settings) {
  pooled_ = std::make_unique<PooledSession>(*this, std::move(settings));
}

void Link::reconnect() {
  close();
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : parameters_) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  connection_ = LAUTER_PQ(PQconnectdbParams)(keywords.data(), values.data(), 0);
  if (LAUTER_PQ(PQstatus)(connection_) != CONNECTION_OK) throw client_error(connection_);
  // Left alone, libpq prints the server's notices.
  LAUTER_PQ(PQsetNoticeProcessor)(connection_, [](void*, const char*) {}, nullptr);
  const std::lock_guard lock(cancel_mutex_);
  canceller_ = LAUTER_PQ(PQgetCancel)(connection_);
}

void Link::drop_deferred() {
  deferred_.clear();
  defers_begin_ = false;
}

void Link::close() {
  drop_deferred();
  const std::lock_guard lock(cancel_mutex_);
  if (canceller_ != nullptr) LAUTER_PQ(PQfreeCancel)(std::exchange(canceller_, nullptr));
  if (connection_ != nullptr) LAUTER_PQ(PQfinish)(std::exchange(connection_, nullptr));
}

bool Link::is_alive() {
  // The first read may find only the server's farewell, and the second the end of the stream.
  for (int read = 0; read < 2; ++read) LAUTER_PQ(PQconsumeInput)(connection_);
  return LAUTER_PQ(PQstatus)(connection_) == CONNECTION_OK;
}

bool Link::server_in_transaction() const {
  return LAUTER_PQ(PQtransactionStatus)(connection_) != PQTRANS_IDLE;
}

bool Link::has_failed_transaction() const {
  return LAUTER_PQ(PQtransactionStatus)(connection_) == PQTRANS_INERROR;
}

bool Link::in_transaction() const {
  return pooled_ ? pooled_->in_transaction() : defers_begin_ || server_in_transaction();
}

void Link::defer(std::string_view statements) { deferred_.append(statements).append(";"); }

void Link::begin() {
  if (pooled_) return pooled_->begin();
  defer("begin");
  defers_begin_ = true;
}

void Link::flush() {
  defers_begin_ = false;
  if (!deferred_.empty()) exchange(std::exchange(deferred_, {}));
}

PGresult* Link::send(const std::string& sql) {
  if (const std::size_t zero = sql.find('\0'); zero != std::string::npos) {
    throw ServerError("Postgres takes no SQL with a zero byte in it", {}, zero);
  }
  const bool was_idle = !server_in_transaction();
  if (!deferred_.empty() && was_idle && !defers_begin_ && !may_follow_others(sql)) flush();
  const std::size_t unseen = deferred_.size();
  const std::string message = deferred_ + sql;
  OwnedResult result(LAUTER_PQ(PQexec)(connection_, message.c_str()));
  const ExecStatusType status = status_of(result);
  const bool has_failed = status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE;
  // After a syntax error anywhere in a message none of it has run, so what was deferred is still due.
  if (!has_failed || !was_idle || server_in_transaction()) drop_deferred();
  if (has_failed) throw error_in(result, connection_, message, unseen);
  return result.release();
}

std::string_view Link::setting(const char* name) const {
  const char* value = LAUTER_PQ(PQparameterStatus)(connection_, name);
  return value != nullptr ? value : "";
}

Reply Link::run(const std::string& sql, std::optional<std::size_t> max_rows) {
  return pooled_ ? pooled_->run(sql, max_rows) : exchange(sql, max_rows);
}

Reply Link::exchange(const std::string& sql, std::optional<std::size_t> max_rows) {
  const OwnedResult result(send(sql));
  switch (status_of(result)) {
    case PGRES_EMPTY_QUERY:
      return {};
    case PGRES_COMMAND_OK:
    case PGRES_TUPLES_OK:
      return reply_in(result, max_rows);
    case PGRES_COPY_IN:
      LAUTER_PQ(PQputCopyEnd)(connection_, "lauter has no rows to send");
      break;
    case PGRES_COPY_OUT:
      receive_copy(connection_);
      break;
    default:
      throw error_in(result, connection_, sql);
  }
  return {{finish_copy(connection_, sql), {}, {}}, {}};
}

Reply Link::exchange_both(std::span<const std::string> first, std::span<const std::string> second,
                          std::size_t wanted, std::optional<std::size_t> max_rows) {
  bool is_sent = LAUTER_PQ(PQenterPipelineMode)(connection_) == 1;
  for (const std::span<const std::string> statements : {first, second}) {
    for (const std::string& sql : statements) {
      is_sent = is_sent && LAUTER_PQ(PQsendQueryParams)(connection_, sql.c_str(), 0, nullptr, nullptr,
                                                        nullptr, nullptr, 0) == 1;
    }
    // This does not flush, so the pooler knows of the second list before the server answers the first.
    is_sent = is_sent && LAUTER_PQ(PQsendPipelineSync)(connection_) == 1;
  }
  if (!is_sent) throw client_error(connection_);

  Reply reply;
  std::optional<ServerError> failure;
  std::size_t index = 0;
  for (const std::span<const std::string> statements : {first, second}) {
    for (const std::string& sql : statements) {
      const OwnedResult result(LAUTER_PQ(PQgetResult)(connection_));
      if (status_of(result) == PGRES_FATAL_ERROR && !failure) failure = error_in(result, connection_, sql);
      if (index++ == wanted && !failure) reply = reply_in(result, max_rows);
      discard_results(connection_);
    }
    const OwnedResult end_of_list(LAUTER_PQ(PQgetResult)(connection_));
  }
  const bool is_in_step = LAUTER_PQ(PQexitPipelineMode)(connection_) == 1;
  if (failure) throw *failure;
  if (!is_in_step) throw client_error(connection_);
  return reply;
}

Link::CopyIn::CopyIn(Link& link, std::string sql)
    : link_(link), connection_(link.connection_), sql_(std::move(sql)) {
  if (link.pooled_) link.pooled_->before_statement();
  const OwnedResult result(link.send(sql_));
  if (status_of(result) != PGRES_COPY_IN) throw error_in(result, connection_, sql_);
}

Link::CopyIn::~CopyIn() {
  if (connection_ == nullptr) return;
  LAUTER_PQ(PQputCopyEnd)(connection_, "lauter stopped sending rows");
  discard_results(connection_);
}

void Link::CopyIn::send(std::string_view data) {
  constexpr std::size_t piece_bytes = 1 << 18;
  for (std::size_t at = 0; at < data.size(); at += piece_bytes) {
    const std::string_view piece = data.substr(at, piece_bytes);
    if (LAUTER_PQ(PQputCopyData)(connection_, piece.data(), static_cast<int>(piece.size())) != 1)
      throw client_error(connection_);
  }
}

Response Link::CopyIn::finish() {
  LAUTER_PQ(PQputCopyEnd)(connection_, nullptr);
  Response response = finish_copy(std::exchange(connection_, nullptr), sql_);
  if (link_.pooled_) link_.pooled_->after_statement();
  return response;
}

Response Link::copy_in(const std::string& sql, std::string_view data) {
  CopyIn copy(*this, sql);
  copy.send(data);
  return copy.finish();
}

std::string Link::copy_out(const std::string& sql) {
  std::string data;
  copy_out(sql, [&](std::span<char> row) { data.append(row.data(), row.size()); });
  return data;
}

void Link::copy_out(const std::string& sql, const std::function<void(std::span<char> row)>& take) {
  if (pooled_) pooled_->before_statement();
  const OwnedResult result(send(sql));
  if (status_of(result) != PGRES_COPY_OUT) throw error_in(result, connection_, sql);
  try {
    receive_copy(connection_, take);
  } catch (...) {
    cancel();
    receive_copy(connection_);
    discard_results(connection_);
    throw;
  }
  finish_copy(connection_, sql);
  if (pooled_) pooled_->after_statement();
}

void Link::cancel() {
  const std::lock_guard lock(cancel_mutex_);
  std::array<char, 256> complaint{};
  if (canceller_ != nullptr) LAUTER_PQ(PQcancel)(canceller_, complaint.data(), complaint.size());
}

}  // namespace lauter::warehouse::postgres
