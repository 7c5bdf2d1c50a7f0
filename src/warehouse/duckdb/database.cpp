#include "warehouse/duckdb/database.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/files.h"
#include "base/interrupts.h"
#include "base/text.h"
#include "warehouse/adbc.h"
#include "warehouse/bindings.h"
#include "warehouse/duckdb/bulk.h"
#include "warehouse/duckdb/errors.h"
#include "warehouse/duckdb/opaque_types.h"
#include "warehouse/duckdb/profile.h"
#include "warehouse/scratch.h"

namespace lauter::warehouse::duckdb {
namespace {

/// Waits 1, 2, 4... seconds between attempts, for the errors that the profile names.
template <typename Work>
auto with_retries(const Retries& retries, std::int64_t attempts, Work work) {
  for (std::int64_t attempt = 1;; ++attempt) {
    try {
      return work();
    } catch (const SqlError& error) {
      if (attempt >= attempts || !std::ranges::contains(retries.exceptions, exception_name(error.what())))
        throw;
      if (!sleep_unless_interrupted(std::chrono::seconds(1 << std::min<std::int64_t>(attempt - 1, 10))))
        throw;
    }
  }
}

/// A run that was killed, or ran out of disk, while it made the file leaves less than its three headers.
bool is_half_created(const std::string& path) {
  constexpr std::uint64_t header_bytes = 3 * 4096ULL;
  if (file_size(path).value_or(header_bytes) >= header_bytes) return false;
  const std::string start = read_file(path);
  return start.empty() || start.find("DUCK") == sizeof(std::uint64_t);
}

/// Gives another program that has the file a few seconds to close it.
std::unique_ptr<adbc::Source> open_when_free(const std::string& path, std::span<const adbc::Option> options) {
  constexpr adbc::DriverSpec driver{"libduckdb.so", "duckdb_adbc_init"};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (true) {
    try {
      return std::make_unique<adbc::Source>(driver, options);
    } catch (const SqlError& error) {
      if (is_file_in_use(error.what())) {
        if (std::chrono::steady_clock::now() > deadline ||
            !sleep_unless_interrupted(std::chrono::milliseconds(50)))
          throw;
        continue;
      }
      if (std::ranges::contains(options, adbc::Option("access_mode", "read_only")) || !is_half_created(path))
        throw;
    }
    remove_all(path);
    return std::make_unique<adbc::Source>(driver, options);
  }
}

void run_step(adbc::Link& link, const SetupStep& step) {
  try {
    link.query(step.sql, 0);
  } catch (const SqlError& error) {
    if (step.remedy.empty()) throw connection_error(step.purpose, error.what());
    run_step(link, {step.purpose, step.remedy + "; " + step.sql});
  }
}

/// Adds the sizes that the information schema reports for the type.
Column sized_column(std::string name, std::string type) {
  constexpr std::pair<std::string_view, int> binary_precisions[] = {
      {"TINYINT", 8},   {"SMALLINT", 16}, {"INTEGER", 32}, {"BIGINT", 64},
      {"HUGEINT", 128}, {"FLOAT", 24},    {"DOUBLE", 53},
  };
  Column column{&engine().dialect(), std::move(name), std::move(type)};
  if (column.dtype.starts_with("DECIMAL(") && column.dtype.ends_with(')')) {
    const Column parts = Column::from_description(*column.dialect, {}, column.dtype);
    column.numeric_precision = parts.numeric_precision;
    column.numeric_scale = parts.numeric_scale;
  }
  for (const auto& [sized_type, bits] : binary_precisions) {
    if (column.dtype != sized_type) continue;
    column.numeric_precision = bits;
    column.numeric_scale = 0;
  }
  return column;
}

std::string stored_columns_sql(const Relation& relation) {
  std::string sql = "select column_name, data_type from duckdb_columns() where true";
  const auto match = [&](std::string_view field, const Relation::Part& part) {
    if (part) sql += fmt::format(" and lower({}) = lower({})", field, string_literal(*part));
  };
  match("database_name", relation.database);
  match("schema_name", relation.schema);
  match("table_name", relation.identifier);
  return sql + " order by column_index";
}

class DuckConnection final : public Connection {
 public:
  DuckConnection(adbc::Source& source, const Profile& profile, ArrowHabits habits)
      : link_(source, habits), retries_(profile.retries) {
    for (const SetupStep& step : profile.connection_steps) run_step(link_, step);
  }

  QueryResult query(const Query& query) override {
    if (is_blank_sql(query.sql)) return {};
    const bool is_bound = !query.bindings.empty();
    const std::string sql = is_bound ? bind_placeholders(query.sql, query.bindings) : std::string(query.sql);
    try {
      QueryResult result =
          with_retries(retries_, retries_.query_attempts, [&] { return link_.query(sql, query.max_rows); });
      result.response = {};  // dbt-duckdb reports a bare "OK"
      return result;
    } catch (const SqlError& error) {
      throw located_error(error.what(), query.sql);
    }
  }

  void begin_read_only() override { execute("begin transaction read only"); }
  void commit() override { end_transaction("COMMIT"); }
  void rollback() override { end_transaction("ROLLBACK"); }

  std::vector<ResultColumn> describe(std::string_view select) override {
    constexpr std::string_view prefix = "describe (";
    std::vector<ResultColumn> columns;
    try {
      for (const auto& row : query({fmt::format("{}{}\n)", prefix, select)}).rows) {
        columns.push_back({row[0].str(), row[1].str()});
      }
    } catch (const SqlError& error) {
      if (error.position() < prefix.size()) throw SqlError(error.what());
      throw SqlError(error.what(), *error.position() - prefix.size());
    }
    return columns;
  }

  std::vector<Column> columns_of(const Relation& relation) override {
    if (relation.identifier.value_or("").empty()) return {};
    const auto given = [](const Relation::Part& part) { return part == "" ? std::nullopt : part; };
    const Relation name = Relation::named(engine().dialect(), given(relation.database),
                                          given(relation.schema), relation.identifier, {});
    QueryResult described;
    try {
      described = query({"describe " + name.render()});
    } catch (const SqlError&) {
      // It is absent, or a view on something that is. The catalog knows both, but takes 30 times as long.
      described = query({stored_columns_sql(name)});
    }
    std::vector<Column> columns;
    for (const auto& row : described.rows) columns.push_back(sized_column(row[0].str(), row[1].str()));
    return columns;
  }

  Response load_csv(const CsvLoad& load) override {
    std::string options =
        fmt::format("format csv, header true, delimiter {}", string_literal(load.delimiter));
    if (!load.has_odd_quotes) options += R"(, quote '"', escape '"')";
    options += load.has_odd_quotes || load.has_odd_dates ? ", skip 0, comment ''" : ", auto_detect false";
    const std::string sql =
        fmt::format("copy {} from {} ({})", load.table, string_literal(literal_pattern(load.path)), options);
    try {
      return {.message = sql, .rows_affected = query({sql}).rows.at(0).at(0).as_int()};
    } catch (const SqlError& error) {
      throw csv_error(error.what(), load.path);
    }
  }

  std::unique_ptr<BulkPath> bulk() override { return bulk_path(*this, link_); }

  void cancel() override { link_.cancel(); }
  /// A new connection takes microseconds.
  bool reset() override { return false; }

 private:
  /// A hook's own `commit` may have ended the transaction already.
  void end_transaction(std::string_view word) {
    try {
      execute(word);
    } catch (const SqlError& error) {
      if (!std::string_view(error.what()).contains("no transaction is active")) throw;
    }
  }

  adbc::Link link_;
  const Retries& retries_;
};

std::unique_ptr<adbc::Source> open_file(const Profile& profile) {
  std::vector<adbc::Option> options = {{"path", profile.path}, {"arrow_lossless_conversion", "true"}};
  for (const auto& [key, value] : profile.config_options.entries())
    options.emplace_back(key.str(), value.str());
  try {
    return with_retries(profile.retries, profile.retries.connect_attempts,
                        [&] { return open_when_free(profile.path, options); });
  } catch (const SqlError& error) {
    throw connection_error(fmt::format("open '{}'", profile.path), error.what());
  }
}

class DuckDatabase final : public Database {
 public:
  explicit DuckDatabase(const Profile& profile) : profile_(profile), source_(open_file(profile)) {
    adbc::Link link(*source_);
    // Some releases declare a byte for a nested boolean and write a bit, with the byte's other bits set.
    habits_.packs_nested_booleans = link.query("select [false]").rows.at(0).at(0).items()[0].truthy();
    for (const SetupStep& step : profile.database_steps) run_step(link, step);
  }

  std::unique_ptr<Connection> connect() override {
    return std::make_unique<DuckConnection>(*source_, profile_, habits_);
  }

 private:
  const Profile& profile_;
  std::unique_ptr<adbc::Source> source_;
  ArrowHabits habits_{read_opaque};
};

}  // namespace

std::unique_ptr<Database> open_database(const Profile& profile) {
  return std::make_unique<DuckDatabase>(profile);
}

}  // namespace lauter::warehouse::duckdb
