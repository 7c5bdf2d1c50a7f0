#include "warehouse/sqlserver/odbc_handle.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "base/text.h"

namespace lauter::warehouse::sqlserver {

const SharedLibrary& driver_manager() {
  static const SharedLibrary library("libodbc.so.2");
  return library;
}

std::u16string to_utf16(std::string_view text) {
  if (find_invalid_utf8(text) != std::string_view::npos) throw SqlError("the text is not UTF-8");
  return std::filesystem::path(std::u8string(text.begin(), text.end())).u16string();
}

std::string from_utf16(std::u16string_view text) {
  try {
    return std::filesystem::path(text).string();
  } catch (const std::filesystem::filesystem_error&) {
    throw SqlError("the server sent text with half of a surrogate pair");
  }
}

OdbcHandle::OdbcHandle(SQLSMALLINT type, SQLHANDLE parent) : type_(type) {
  if (!SQL_SUCCEEDED(LAUTER_ODBC(SQLAllocHandle)(type, parent, &handle_)))
    throw OdbcError("the ODBC driver cannot start a statement, so the connection may be lost", "08S01", 0);
}

OdbcHandle::~OdbcHandle() { LAUTER_ODBC(SQLFreeHandle)(type_, handle_); }

bool OdbcHandle::check(SQLRETURN status) const {
  if (status != SQL_NO_DATA && !SQL_SUCCEEDED(status)) throw diagnostics();
  return status != SQL_NO_DATA;
}

OdbcError OdbcHandle::diagnostics() const {
  std::optional<OdbcError> first;
  std::array<char16_t, 6> state{};
  std::vector<char16_t> text(8192);
  SQLINTEGER number = 0;
  SQLSMALLINT length = 0;
  for (SQLSMALLINT record = 1; SQL_SUCCEEDED(
           LAUTER_ODBC(SQLGetDiagRecW)(type_, handle_, record, wide(state.data()), &number, wide(text.data()),
                                       static_cast<SQLSMALLINT>(text.size()), &length));
       ++record) {
    std::string message = from_utf16(text.data());
    // Each layer that it passed has put its name in front.
    while (message.starts_with('[') && message.contains(']')) message.erase(0, message.find(']') + 1);
    if (number != 0) message += fmt::format(" ({})", number);
    if (!first) {
      first.emplace(std::move(message), from_utf16(state.data()), number);
    } else {
      first->diagnostic().message += "\n" + message;
    }
  }
  return first.value_or(OdbcError("the ODBC driver failed without saying why", "HY000", 0));
}

}  // namespace lauter::warehouse::sqlserver
