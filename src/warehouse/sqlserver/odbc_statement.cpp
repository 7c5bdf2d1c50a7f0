#include "warehouse/sqlserver/odbc_statement.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace lauter::warehouse::sqlserver {
namespace {

// From Microsoft's msodbcsql.h.
constexpr SQLSMALLINT time2_type = -154;
constexpr SQLSMALLINT timestamp_offset_type = -155;

CellKind kind_of(SQLSMALLINT type) {
  switch (type) {
    case SQL_BIT:
      return CellKind::Boolean;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
      return CellKind::Integer;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
      return CellKind::Float;
    case SQL_DECIMAL:
    case SQL_NUMERIC:
      return CellKind::Decimal;
    case SQL_TYPE_DATE:
      return CellKind::Date;
    case SQL_TYPE_TIME:
    case time2_type:
      return CellKind::Time;
    case SQL_TYPE_TIMESTAMP:
    case timestamp_offset_type:
      return CellKind::Timestamp;
    default:
      return CellKind::Text;
  }
}

std::u16string statement_text(std::string_view sql) {
  if (sql.contains('\0')) throw SqlError("the statement holds a NUL character");
  return to_utf16(sql);
}

}  // namespace

void RunningStatement::set(SQLHANDLE statement) {
  const std::lock_guard lock(mutex_);
  statement_ = statement;
}

void RunningStatement::cancel() {
  const std::lock_guard lock(mutex_);
  if (statement_ != nullptr) LAUTER_ODBC(SQLCancel)(statement_);
}

OdbcStatement::OdbcStatement(const OdbcHandle& connection, RunningStatement& running, std::int64_t timeout_s)
    : OdbcHandle(SQL_HANDLE_STMT, connection.get()), running_(running) {
  if (timeout_s > 0) set(SQL_ATTR_QUERY_TIMEOUT, as_attribute(static_cast<std::size_t>(timeout_s)));
  running_.set(get());
}

OdbcStatement::~OdbcStatement() { running_.set(nullptr); }

void OdbcStatement::set(SQLINTEGER attribute, SQLPOINTER value) const {
  check(LAUTER_ODBC(SQLSetStmtAttrW)(get(), attribute, value, 0));
}

void OdbcStatement::bind(std::span<const Cells> rows, std::size_t place, SQLSMALLINT type) {
  constexpr std::size_t longest_sized_text = 4000;
  std::vector<std::u16string> texts;
  std::size_t width = 1;
  for (const Cells& row : rows)
    width = std::max(width, texts.emplace_back(to_utf16(row[place].value_or(""))).size() + 1);
  ParameterColumn& column = parameters_.emplace_back();
  for (const std::u16string& text : texts) {
    column.lengths.push_back(rows[column.lengths.size()][place] ? static_cast<SQLLEN>(2 * text.size())
                                                                : SQL_NULL_DATA);
    column.slots.append(text).append(width - text.size(), u'\0');
  }
  const bool is_long = type == SQL_WVARCHAR && width > longest_sized_text;
  check(LAUTER_ODBC(SQLBindParameter)(get(), static_cast<SQLUSMALLINT>(place + 1), SQL_PARAM_INPUT,
                                      SQL_C_WCHAR, is_long ? SQLSMALLINT{SQL_WLONGVARCHAR} : type,
                                      std::max(width, longest_sized_text), 0, column.slots.data(),
                                      static_cast<SQLLEN>(2 * width), column.lengths.data()));
}

void OdbcStatement::prepare(std::string_view sql) const {
  std::u16string text = statement_text(sql);
  check(LAUTER_ODBC(SQLPrepareW)(get(), wide(text.data()), static_cast<SQLINTEGER>(text.size())));
}

std::optional<std::int64_t> OdbcStatement::execute(std::string_view sql, const ResultReader& reader) const {
  std::u16string text = statement_text(sql);
  check(LAUTER_ODBC(SQLExecDirectW)(get(), wide(text.data()), static_cast<SQLINTEGER>(text.size())));
  std::optional<std::int64_t> changed;
  for (bool has_result = true; has_result; has_result = check(LAUTER_ODBC(SQLMoreResults)(get()))) {
    const std::vector<OdbcColumn> found = columns();
    if (SQLLEN count = -1; found.empty()) {
      if (SQL_SUCCEEDED(LAUTER_ODBC(SQLRowCount)(get(), &count)) && count >= 0) changed = count;
      continue;
    }
    if (reader.begin) reader.begin(found);
    // Rows that nobody wants are fetched too, since an error may stand among them.
    Cells row(found.size());
    for (bool wants = reader.take != nullptr; check(LAUTER_ODBC(SQLFetch)(get()));) {
      for (std::size_t place = 0; wants && place < row.size(); ++place)
        row[place] = cell(place, found[place].kind);
      wants = wants && reader.take(row);
    }
  }
  return changed;
}

std::vector<OdbcColumn> OdbcStatement::columns() const {
  SQLSMALLINT count = 0;
  check(LAUTER_ODBC(SQLNumResultCols)(get(), &count));
  std::vector<OdbcColumn> found;
  for (SQLUSMALLINT number = 1; number <= count; ++number) {
    constexpr SQLSMALLINT longest_name = 512;
    std::array<char16_t, longest_name> name{};
    std::array<char16_t, longest_name> type_name{};
    SQLSMALLINT length = 0;
    SQLSMALLINT type = 0;
    SQLSMALLINT scale = 0;
    SQLSMALLINT nullable = 0;
    SQLULEN size = 0;
    check(LAUTER_ODBC(SQLDescribeColW)(get(), number, wide(name.data()), longest_name, &length, &type, &size,
                                       &scale, &nullable));
    check(LAUTER_ODBC(SQLColAttributeW)(get(), number, SQL_DESC_TYPE_NAME, type_name.data(), longest_name,
                                        &length, nullptr));
    found.push_back({from_utf16(name.data()), replace_all(from_utf16(type_name.data()), " identity", ""),
                     kind_of(type), static_cast<std::int64_t>(size), scale});
  }
  return found;
}

/// A float is fetched as one, since the driver's text for it may drop digits.
std::optional<std::string> OdbcStatement::cell(std::size_t place, CellKind kind) const {
  const auto number = static_cast<SQLUSMALLINT>(place + 1);
  SQLLEN left = 0;
  if (double value = 0; kind == CellKind::Float) {
    check(LAUTER_ODBC(SQLGetData)(get(), number, SQL_C_DOUBLE, &value, sizeof value, &left));
    return left == SQL_NULL_DATA ? std::nullopt : std::optional(fmt::format("{}", value));
  }
  std::u16string text;
  std::array<char16_t, 512> piece{};
  constexpr auto piece_bytes = static_cast<SQLLEN>(sizeof piece);
  while (check(LAUTER_ODBC(SQLGetData)(get(), number, SQL_C_WCHAR, piece.data(), piece_bytes, &left))) {
    if (left == SQL_NULL_DATA) return std::nullopt;
    const bool is_last = left != SQL_NO_TOTAL && left < piece_bytes;
    text.append(piece.data(), is_last ? static_cast<std::size_t>(left / 2) : piece.size() - 1);
    if (is_last) break;
  }
  return from_utf16(text);
}

}  // namespace lauter::warehouse::sqlserver
