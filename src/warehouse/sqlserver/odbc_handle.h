#pragma once

#include <sql.h>
#include <sqlext.h>

#include <bit>
#include <string>
#include <string_view>

#include "base/shared_library.h"
#include "warehouse/sqlserver/odbc.h"

// The way to unixODBC's functions. Only the files behind odbc.h include this.

/// Calls the driver manager's function `name`.
#define LAUTER_ODBC(name)                                                          \
  [] {                                                                             \
    static auto* const function = LAUTER_LIBRARY_FUNCTION(driver_manager(), name); \
    return function;                                                               \
  }()

namespace lauter::warehouse::sqlserver {

/// Loaded on first use.
const SharedLibrary& driver_manager();

/// These throw SqlError for text that is not valid.
std::u16string to_utf16(std::string_view text);
std::string from_utf16(std::u16string_view text);

inline SQLWCHAR* wide(char16_t* text) { return reinterpret_cast<SQLWCHAR*>(text); }
inline SQLPOINTER as_attribute(std::size_t number) { return std::bit_cast<SQLPOINTER>(number); }

/// An environment, a connection or a statement, which frees itself.
class OdbcHandle {
 public:
  OdbcHandle(SQLSMALLINT type, SQLHANDLE parent);
  ~OdbcHandle();
  OdbcHandle(const OdbcHandle&) = delete;
  OdbcHandle& operator=(const OdbcHandle&) = delete;

  SQLHANDLE get() const { return handle_; }

  /// Throws the diagnostics of a call on this handle that failed. False for "no data".
  bool check(SQLRETURN status) const;

 private:
  OdbcError diagnostics() const;

  SQLSMALLINT type_;
  SQLHANDLE handle_ = nullptr;
};

}  // namespace lauter::warehouse::sqlserver
