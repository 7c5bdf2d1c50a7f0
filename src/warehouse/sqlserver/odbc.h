#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/connection.h"

// A thin layer over unixODBC, which is loaded on first use. It sends no SQL of its own. Text crosses as
// UTF-16, so the locale does not matter.

namespace lauter::warehouse::sqlserver {

/// The first of the driver's diagnostics gives the state and the number; the message has them all.
class OdbcError : public SqlError {
 public:
  OdbcError(std::string message, std::string sql_state, int native_number)
      : SqlError(std::move(message)), state(std::move(sql_state)), number(native_number) {}

  std::string state;
  int number;
};

enum class CellKind : std::uint8_t { Text, Boolean, Integer, Float, Decimal, Date, Time, Timestamp };

struct OdbcColumn {
  std::string name;
  /// The server's name for the type, without sizes.
  std::string type;
  CellKind kind;
  /// In characters or digits; 0 for no limit.
  std::int64_t size;
  int scale;
};

/// Values as text; binary ones are in hexadecimal.
using Cells = std::vector<std::optional<std::string>>;

struct Login {
  std::string connection_string;
  /// For Microsoft's driver; empty for none.
  std::string access_token = {};
  /// 0 leaves the driver's limit.
  std::int64_t login_timeout_s = 0;
  std::int64_t query_timeout_s = 0;
};

/// What to do with the results of a batch.
struct ResultReader {
  /// A result with rows begins.
  std::function<void(std::vector<OdbcColumn> columns)> begin = {};
  /// Returns whether it wants another row of this result. If null, no rows are fetched.
  std::function<bool(const Cells& row)> take = {};
};

/// One connection. Only cancel() may be called while another thread uses it. What fails throws OdbcError.
class OdbcLink {
 public:
  explicit OdbcLink(const Login& login);
  ~OdbcLink();

  /// Runs a batch to its end, so that no late failure is missed. Each `?` takes one of `parameters`. Returns
  /// the last count of changed rows.
  std::optional<std::int64_t> run(std::string_view sql, const ResultReader& reader = {},
                                  std::span<const Value> parameters = {});
  /// Runs a statement once for each row, all sent together. Each `?` takes a cell.
  void run_for_each(std::string_view sql, std::span<const Cells> rows);
  /// The columns of a query, which is not run.
  std::vector<OdbcColumn> describe(std::string_view select);

  void begin();
  enum class Ending : std::uint8_t { Commit, Rollback };
  void end(Ending ending);
  void cancel();
  /// What the server calls itself.
  std::string product();
  bool is_dead();

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace lauter::warehouse::sqlserver
