#include "warehouse/sqlserver/database.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "base/interrupts.h"
#include "base/text.h"
#include "warehouse/sqlserver/bulk.h"
#include "warehouse/sqlserver/cells.h"
#include "warehouse/sqlserver/ctes.h"
#include "warehouse/sqlserver/profile.h"
#include "warehouse/sqlserver/syntax.h"

namespace lauter::warehouse::sqlserver {
namespace {

/// Azure's numbers for a database that is resuming, moving or busy.
constexpr int waking_errors[] = {40613, 42108, 42109, 40197, 40501, 49918, 49919, 49920, 4221};
constexpr std::chrono::seconds longest_waking{120};
constexpr std::chrono::seconds longest_pause{10};

/// Pauses for 1, 2, 4... seconds between attempts. Only those that found no server count as `retries`.
std::unique_ptr<OdbcLink> log_in(const Profile& profile) {
  const Login login = profile.login();
  const auto deadline = std::chrono::steady_clock::now() + longest_waking;
  std::int64_t retries = profile.retries();
  for (std::chrono::seconds pause{1};; pause = std::min(2 * pause, longest_pause)) {
    try {
      auto link = std::make_unique<OdbcLink>(login);
      // Otherwise a batch goes on after an error.
      if (profile.aborts_on_error() && link->product().contains("SQL Server")) link->run("set xact_abort on");
      return link;
    } catch (const OdbcError& error) {
      const bool is_waking =
          std::ranges::contains(waking_errors, error.number) && std::chrono::steady_clock::now() < deadline;
      const bool is_unreached = error.state.starts_with("08") || error.state.starts_with("HYT");
      if (!is_waking && (!is_unreached || retries-- <= 0)) {
        const bool lacks_driver = error.state.starts_with("IM") || error.state == "01000";
        throw Error("cannot-connect", fmt::format("cannot connect to SQL Server: {}", error.what()))
            .hint(
                lacks_driver
                    ? "install Microsoft's ODBC driver, and give its name or its library's path as `driver`"
                    : "check the target in profiles.yml; a self-signed certificate needs `trust_cert: true`");
      }
    }
    if (!sleep_unless_interrupted(pause)) throw Error("interrupted", "the run was interrupted");
  }
}

/// Without `nolock` it would wait for other threads' uncommitted tables.
constexpr std::string_view columns_query =
    R"(select c.name, t.name as type_name, c.max_length, c.[precision], c.scale
from {0}sys.columns as c with (nolock)
inner join {0}sys.types as t with (nolock) on t.user_type_id = c.user_type_id
where c.object_id = object_id({1})
order by c.column_id)";

class OdbcConnection final : public Connection {
 public:
  explicit OdbcConnection(const Profile& profile) : link_(log_in(profile)) {}

  QueryResult query(const Query& query) override {
    const Tokens tokens(query.sql, lexicon);
    for (std::size_t at = 0; at < tokens.size(); at = tokens.find(at, {";"}) + 1)
      is_altered_ |= tokens.is_any(at, {"use", "set"});
    if (tokens.size() == 0 || (tokens.size() == 1 && tokens[0] == ";")) return {};

    QueryResult result;
    std::vector<OdbcColumn> columns;
    const auto begin = [&](std::vector<OdbcColumn> found) {
      columns = std::move(found);
      result.rows.clear();
    };
    const auto take = [&](const Cells& cells) {
      if (result.rows.size() == query.max_rows) return false;
      std::vector<Value>& row = result.rows.emplace_back();
      for (const auto& cell : cells)
        row.push_back(cell ? cell_value(columns[row.size()].kind, *cell) : Value::none());
      return true;
    };
    result.response.rows_affected = link_->run(hoist_ctes(query.sql), {begin, take}, query.bindings);
    for (const OdbcColumn& column : columns) result.columns.push_back({column.name, column.type});
    return result;
  }

  std::vector<ResultColumn> describe(std::string_view select) override {
    std::vector<ResultColumn> columns;
    for (const OdbcColumn& column : link_->describe(hoist_ctes(select)))
      columns.push_back({column.name, column.type});
    return columns;
  }

  std::vector<Column> columns_of(const Relation& relation) override {
    const Dialect& dialect = engine().dialect();
    const std::string identifier = relation.identifier.value_or("");
    const bool is_temporary = identifier.starts_with('#');
    const std::string database = is_temporary        ? "tempdb."
                                 : relation.database ? dialect.quote(*relation.database) + "."
                                                     : "";
    const std::string name = is_temporary ? "tempdb.." + dialect.quote(identifier) : relation.render();
    std::vector<Column> columns;
    for (const auto& row : query({fmt::format(columns_query, database, literal(name))}).rows) {
      const std::string type = row[1].str();
      const std::int64_t bytes = row[2].as_int();
      const std::int64_t size = type.starts_with('n') && bytes > 0 ? bytes / 2 : bytes;
      const bool is_decimal = is_one_of(type, dialect.numeric_types);
      const std::string sized =
          sized_type(type, is_decimal ? row[3].as_int() : size, static_cast<int>(row[4].as_int()));
      // Only text and decimals hold their sizes apart.
      columns.push_back(is_decimal || is_one_of(type, dialect.string_types)
                            ? Column::from_description(dialect, row[0].str(), sized)
                            : Column{&dialect, row[0].str(), sized});
    }
    return columns;
  }

  Response load_csv(const CsvLoad& load) override { return insert_csv(*link_, load); }
  std::unique_ptr<BulkPath> bulk() override { return bulk_path(*this, *link_); }

  void begin() override {
    link_->begin();
    in_transaction_ = true;
  }
  void commit() override { end(OdbcLink::Ending::Commit); }
  void rollback() override { end(OdbcLink::Ending::Rollback); }
  void cancel() override { link_->cancel(); }
  bool reset() override { return !in_transaction_ && !is_altered_ && !link_->is_dead(); }

 private:
  void end(OdbcLink::Ending ending) {
    link_->end(ending);
    in_transaction_ = false;
  }

  std::unique_ptr<OdbcLink> link_;
  bool in_transaction_ = false;
  /// Whether a statement changed the session in a way that only a new one undoes.
  bool is_altered_ = false;
};

class OdbcDatabase final : public Database {
 public:
  explicit OdbcDatabase(const Profile& profile)
      : profile_(profile), first_(std::make_unique<OdbcConnection>(profile)) {}

  std::unique_ptr<Connection> connect() override {
    if (const std::lock_guard lock(mutex_); first_) return std::move(first_);
    return std::make_unique<OdbcConnection>(profile_);
  }

 private:
  const Profile& profile_;
  std::mutex mutex_;
  std::unique_ptr<Connection> first_;
};

}  // namespace

std::unique_ptr<Database> open_database(const Profile& profile) {
  return std::make_unique<OdbcDatabase>(profile);
}

}  // namespace lauter::warehouse::sqlserver
