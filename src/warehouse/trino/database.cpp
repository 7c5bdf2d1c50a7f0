#include "warehouse/trino/database.h"

#include <fmt/format.h>

#include <cstdlib>
#include <mutex>
#include <set>

#include "base/text.h"
#include "warehouse/trino/bulk.h"
#include "warehouse/trino/client.h"
#include "warehouse/trino/inserts.h"
#include "warehouse/trino/statements.h"
#include "warehouse/trino/values.h"

namespace lauter::warehouse::trino {
namespace {

/// The first release in which Iceberg has `create or replace table`.
constexpr long first_replacing_version = 431;

/// The answer of is_atomic_catalog(), which is asked for once.
struct AtomicCatalogs {
  std::mutex mutex;
  std::optional<std::set<std::string>> names;
};

class TrinoConnection final : public Connection {
 public:
  TrinoConnection(const Profile& profile, AtomicCatalogs& catalogs)
      : profile_(profile), catalogs_(catalogs), client_(profile) {}

  QueryResult query(const Query& query) override {
    client_.resume();
    const std::string sql =
        query.bindings.empty() ? std::string(query.sql) : bind_values(query.sql, query.bindings);
    QueryResult result;
    const RowHandler keep = [&](std::span<const Value> columns, std::span<const Value> cells) {
      std::vector<Value>& row = result.rows.emplace_back();
      for (const Value& cell : cells)
        row.push_back(read_cell(cell, columns[row.size()].get("typeSignature")));
      return result.rows.size() != query.max_rows;
    };
    const std::vector<std::string_view> statements = split_statements(sql);
    Reply reply;
    for (const std::string_view& statement : statements) {
      const bool wants_rows = &statement == &statements.back() && query.max_rows != 0;
      reply = client_.run(statement, wants_rows ? keep : RowHandler(),
                          static_cast<std::size_t>(statement.data() - sql.data()));
    }
    result.response = std::move(reply.response);
    for (const Value& column : reply.columns.items())
      result.columns.push_back({column.get("name").str(), column.get("type").str()});
    return result;
  }

  /// Runs it, as dbt does, since it may follow a header. Sizes are left out, so that a contract's `varchar`
  /// matches the `varchar(3)` of a literal.
  std::vector<ResultColumn> describe(std::string_view select) override {
    std::vector<ResultColumn> columns = query({.sql = select, .max_rows = 0}).columns;
    for (auto& [name, type] : columns) type = to_upper(type.substr(0, type.find('(')));
    return columns;
  }

  /// This is several times quicker than asking the information schema.
  std::vector<Column> columns_of(const Relation& relation) override {
    std::vector<Column> columns;
    try {
      for (const auto& [name, type] :
           query({fmt::format("select * from {} where false", relation.render())}).columns)
        columns.push_back(described_column(name, type));
    } catch (const QueryError& error) {
      if (!is_one_of(error.name, {"TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND", "CATALOG_NOT_FOUND"})) throw;
      // The failure has aborted the transaction.
      if (is_reading_ && reset()) begin_read_only();
    }
    return columns;
  }

  Response load_csv(const CsvLoad& load) override {
    client_.resume();
    return insert_csv(client_, load);
  }

  std::unique_ptr<BulkPath> bulk() override { return bulk_path(*this, client_); }

  void begin() override { execute("start transaction"); }
  void begin_read_only() override {
    execute("start transaction read only");
    is_reading_ = true;
  }
  void cancel() override { client_.cancel(); }

  bool reset() override {
    is_reading_ = false;
    try {
      if (!client_.session.transaction.empty()) rollback();
    } catch (const Error&) {
      return false;
    }
    client_.session = profile_.session;
    return true;
  }

  bool is_atomic(const std::string& catalog) {
    const std::lock_guard lock(catalogs_.mutex);
    if (!catalogs_.names) {
      const QueryResult found = query(
          {"select catalog_name, version() from system.metadata.catalogs where connector_name = 'iceberg'"});
      catalogs_.names.emplace();
      for (const auto& row : found.rows) {
        if (std::strtol(row.at(1).str().c_str(), nullptr, 10) >= first_replacing_version)
          catalogs_.names->insert(row[0].str());
      }
    }
    return catalogs_.names->contains(to_lower(catalog));
  }

 private:
  const Profile& profile_;
  AtomicCatalogs& catalogs_;
  Client client_;
  bool is_reading_ = false;
};

class TrinoDatabase final : public Database {
 public:
  explicit TrinoDatabase(const Profile& profile) : profile_(profile) {}

  std::unique_ptr<Connection> connect() override {
    return std::make_unique<TrinoConnection>(profile_, catalogs_);
  }

 private:
  const Profile& profile_;
  AtomicCatalogs catalogs_;
};

}  // namespace

std::unique_ptr<Database> open_database(const Profile& profile) {
  try {
    Client(profile).run("select 1");
  } catch (const SqlError& error) {
    const std::string& hint = error.diagnostic().hint;
    throw Error("cannot-connect", fmt::format("cannot connect to Trino: {}", error.what()))
        .hint(hint.empty() ? "check the target in profiles.yml, and that the server is running" : hint);
  }
  return std::make_unique<TrinoDatabase>(profile);
}

bool is_atomic_catalog(Connection& connection, const std::string& catalog) {
  return dynamic_cast<TrinoConnection&>(connection).is_atomic(catalog);
}

}  // namespace lauter::warehouse::trino
