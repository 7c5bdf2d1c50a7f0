#include "warehouse/sqlserver/odbc.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "warehouse/sqlserver/odbc_statement.h"

namespace lauter::warehouse::sqlserver {
namespace {

// From Microsoft's msodbcsql.h.
constexpr SQLINTEGER access_token_attribute = 1256;

}  // namespace

struct OdbcLink::Handles {
  ~Handles() {
    if (!is_connected) return;
    LAUTER_ODBC(SQLEndTran)(SQL_HANDLE_DBC, connection->get(), SQL_ROLLBACK);
    LAUTER_ODBC(SQLDisconnect)(connection->get());
  }

  void set(SQLINTEGER attribute, SQLPOINTER value, SQLINTEGER kind = SQL_IS_UINTEGER) const {
    connection->check(LAUTER_ODBC(SQLSetConnectAttrW)(connection->get(), attribute, value, kind));
  }

  OdbcStatement statement() { return {*connection, running, query_timeout_s}; }

  OdbcHandle environment{SQL_HANDLE_ENV, nullptr};
  /// The driver reads it for as long as the connection lasts.
  std::u16string token;
  std::unique_ptr<OdbcHandle> connection;
  bool is_connected = false;
  std::int64_t query_timeout_s = 0;
  RunningStatement running;
};

OdbcLink::OdbcLink(const Login& login) : handles_(std::make_unique<Handles>()) {
  Handles& link = *handles_;
  link.query_timeout_s = login.query_timeout_s;
  link.environment.check(LAUTER_ODBC(SQLSetEnvAttr)(link.environment.get(), SQL_ATTR_ODBC_VERSION,
                                                    as_attribute(SQL_OV_ODBC3), 0));
  link.connection = std::make_unique<OdbcHandle>(SQL_HANDLE_DBC, link.environment.get());
  if (login.login_timeout_s > 0)
    link.set(SQL_ATTR_LOGIN_TIMEOUT, as_attribute(static_cast<std::size_t>(login.login_timeout_s)));
  if (!login.access_token.empty()) {
    // Its length in bytes comes first, in 32 bits.
    const std::size_t bytes = 2 * login.access_token.size();
    link.token = std::u16string{static_cast<char16_t>(bytes), static_cast<char16_t>(bytes >> 16)} +
                 to_utf16(login.access_token);
    link.set(access_token_attribute, link.token.data(), SQL_IS_POINTER);
  }
  std::u16string text = to_utf16(login.connection_string);
  link.connection->check(LAUTER_ODBC(SQLDriverConnectW)(link.connection->get(), nullptr, wide(text.data()),
                                                        SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
  link.is_connected = true;
}

OdbcLink::~OdbcLink() = default;

std::optional<std::int64_t> OdbcLink::run(std::string_view sql, const ResultReader& reader,
                                          std::span<const Value> parameters) {
  OdbcStatement statement = handles_->statement();
  Cells row;
  for (const Value& value : parameters) {
    row.push_back(value.is_missing()
                      ? std::nullopt
                      : std::optional(value.is_bool() ? fmt::format("{:d}", value.as_bool()) : value.str()));
    statement.bind({&row, 1}, row.size() - 1, value.is_int() ? SQL_BIGINT : SQL_WVARCHAR);
  }
  return statement.execute(sql, reader);
}

void OdbcLink::run_for_each(std::string_view sql, std::span<const Cells> rows) {
  if (rows.empty()) return;
  std::vector<SQLUSMALLINT> outcomes(rows.size(), SQL_PARAM_SUCCESS);
  OdbcStatement statement = handles_->statement();
  statement.set(SQL_ATTR_PARAMSET_SIZE, as_attribute(rows.size()));
  statement.set(SQL_ATTR_PARAM_STATUS_PTR, outcomes.data());
  for (std::size_t place = 0; place < rows[0].size(); ++place) statement.bind(rows, place, SQL_WVARCHAR);
  statement.execute(sql, {});
  // A driver may call the whole a success, with a warning, when only some rows failed.
  const auto failed = std::ranges::find(outcomes, SQLUSMALLINT{SQL_PARAM_ERROR});
  if (failed == outcomes.end()) return;
  std::vector<std::string> cells;
  for (const auto& cell : rows[static_cast<std::size_t>(failed - outcomes.begin())])
    cells.push_back(cell.value_or("NULL").substr(0, 80));
  throw OdbcError(fmt::format("the server refused the row ({})", join(cells, ", ")), "22000", 0);
}

std::vector<OdbcColumn> OdbcLink::describe(std::string_view select) {
  const OdbcStatement statement = handles_->statement();
  statement.prepare(select);
  return statement.columns();
}

void OdbcLink::begin() { handles_->set(SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_OFF)); }

void OdbcLink::end(Ending ending) {
  const OdbcHandle& connection = *handles_->connection;
  connection.check(LAUTER_ODBC(SQLEndTran)(SQL_HANDLE_DBC, connection.get(),
                                           ending == Ending::Commit ? SQL_COMMIT : SQL_ROLLBACK));
  handles_->set(SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_ON));
}

void OdbcLink::cancel() { handles_->running.cancel(); }

std::string OdbcLink::product() {
  std::array<char16_t, 128> name{};
  const OdbcHandle& connection = *handles_->connection;
  connection.check(
      LAUTER_ODBC(SQLGetInfoW)(connection.get(), SQL_DBMS_NAME, name.data(), sizeof name, nullptr));
  return from_utf16(name.data());
}

bool OdbcLink::is_dead() {
  SQLULEN dead = SQL_CD_FALSE;
  LAUTER_ODBC(SQLGetConnectAttrW)(handles_->connection->get(), SQL_ATTR_CONNECTION_DEAD, &dead, 0, nullptr);
  return dead == SQL_CD_TRUE;
}

}  // namespace lauter::warehouse::sqlserver
