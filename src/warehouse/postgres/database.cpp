#include "warehouse/postgres/database.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/files.h"
#include "base/interrupts.h"
#include "base/text.h"
#include "warehouse/bindings.h"
#include "warehouse/bulk.h"
#include "warehouse/postgres/bulk.h"
#include "warehouse/postgres/link.h"
#include "warehouse/postgres/pooled_session.h"
#include "warehouse/postgres/profile.h"

namespace lauter::warehouse::postgres {
namespace {

/// The `(a, b)` of `"my (own) table" (a, b)`.
std::string_view column_list_in(std::string_view table) {
  bool is_quoted = false;
  const auto* open = std::ranges::find_if(table, [&](char letter) {
    is_quoted ^= letter == '"';
    return letter == '(' && !is_quoted;
  });
  return {open, table.end()};
}

/// Gives what `information_schema.columns` does, but faster, and for materialized views too.
constexpr std::string_view columns_query = R"(
select a.attname,
  case when t.typelem <> 0 and t.typlen = -1 then 'ARRAY'
       when t.typnamespace = 'pg_catalog'::regnamespace then format_type(t.oid, null)
       else 'USER-DEFINED' end,
  information_schema._pg_char_max_length(t.oid, base.modifier),
  information_schema._pg_numeric_precision(t.oid, base.modifier),
  information_schema._pg_numeric_scale(t.oid, base.modifier),
  format_type(t.oid, base.modifier)
from pg_attribute a
join pg_type declared on declared.oid = a.atttypid
cross join lateral (
  select case declared.typtype when 'd' then declared.typbasetype else a.atttypid end as type,
         case declared.typtype when 'd' then declared.typtypmod else a.atttypmod end as modifier) base
join pg_type t on t.oid = base.type
where a.attrelid = ({}) and a.attnum > 0 and not a.attisdropped
order by a.attnum)";

/// What `discard all` does, which cannot share a message with other statements.
constexpr std::string_view discard_sql =
    "reset all;set session authorization default;close all;deallocate all;unlisten *;discard temp;"
    "discard sequences;select pg_advisory_unlock_all();";

/// Gives whether the process that runs it is not the one that was announced, which means a pooler, and a
/// value if the server can watch for our death. It then does, for the session if that is ours.
constexpr std::string_view greeting_query = R"(
select is_pooled, case when current_setting('client_connection_check_interval', true) is not null
  then set_config('client_connection_check_interval', '100', is_pooled) end
from (select pg_backend_pid() <> {} as is_pooled) as other_end)";

/// The names of a search path as `set` takes them. The setting itself also takes `$user` without quotes.
std::string search_path_sql(std::string_view search_path) {
  std::vector<std::string> names;
  bool is_quoted = false;
  names.emplace_back();
  for (const char letter : search_path) {
    is_quoted ^= letter == '"';
    letter == ',' && !is_quoted ? void(names.emplace_back()) : names.back().push_back(letter);
  }
  for (std::string& name : names)
    name = trim(name).starts_with('"') ? std::string(trim(name)) : string_literal(to_lower(trim(name)));
  return join(names, ", ");
}

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(const Profile& profile) : profile_(profile) { connect(); }

  /// A connection that the server closed is replaced only while nothing has been done on it.
  Link& link() {
    if (std::exchange(is_unused_, false) && !link_.is_alive()) connect();
    return link_;
  }

  QueryResult query(const Query& query) override {
    const bool is_bound = !query.bindings.empty();
    const std::string sql = is_bound ? bind_percent_marks(query.sql, query.bindings) : std::string(query.sql);
    Reply reply = link().run(sql, query.max_rows);
    for (std::size_t column = 0; column < reply.column_types.size(); ++column) {
      std::string& type = reply.result.columns[column].type;
      if (type.empty()) type = catalog_name(reply.column_types[column]);
    }
    return std::move(reply.result);
  }

  /// Runs it, as dbt does, since it may follow a header. Callers add a condition that no row meets.
  std::vector<ResultColumn> describe(std::string_view select) override {
    return query({.sql = select, .max_rows = 0}).columns;
  }

  std::vector<Column> columns_of(const Relation& relation) override {
    const auto size = [](const Value& value) {
      return value.is_none() ? std::nullopt : std::optional(value.as_int());
    };
    std::vector<Column> columns;
    for (const auto& row : query({fmt::format(columns_query, find_relation_sql(relation))}).rows) {
      columns.push_back({&engine().dialect(), row[0].str(), row[1].str(), size(row[2]), size(row[3]),
                         size(row[4]), row[5].str()});
    }
    return columns;
  }

  Response load_csv(const CsvLoad& load) override {
    const std::string sql =
        fmt::format("copy {} from stdin (format csv, header, delimiter {}, force_null {})", load.table,
                    string_literal(load.delimiter), column_list_in(load.table));
    return {.message = sql, .rows_affected = link().copy_in(sql, read_file(load.path)).rows_affected};
  }

  std::unique_ptr<BulkPath> bulk() override { return bulk_path(*this); }

  void begin() override { link().begin(); }
  void begin_read_only() override {
    is_reading_ = true;
    execute("start transaction isolation level repeatable read, read only");
  }
  void cancel() override { link_.cancel(); }

  bool reset() override {
    if (is_unused_) return true;
    try {
      if (std::exchange(is_reading_, false)) rollback();
    } catch (const Error&) {
      return false;
    }
    if (link_.pooled()) return is_unused_ = link_.pooled()->release();
    // These two settings decide how a message is read, before any of it runs.
    if (link_.in_transaction() || link_.setting("standard_conforming_strings") != "on" ||
        link_.setting("client_encoding") != encoding_) {
      return false;
    }
    link_.defer(fmt::format("begin;{}{}commit", discard_sql, setup_sql_));
    is_unused_ = true;
    return true;
  }

  bool finish_reset() override {
    try {
      link_.flush();
    } catch (const ServerError&) {
      return false;
    }
    return true;
  }

 private:
  /// Waits 1, 4, 9... seconds between attempts, but never long.
  void connect() {
    constexpr std::int64_t longest_pause_s = 30;
    for (std::int64_t attempt = 1;; ++attempt) {
      try {
        log_in();
        break;
      } catch (const ServerError& error) {
        const std::chrono::seconds pause(std::min(attempt * attempt, longest_pause_s));
        if (attempt > profile_.retries || !sleep_unless_interrupted(pause)) throw cannot_connect(error);
      }
    }
    try {
      prepare_session();
    } catch (const ServerError& error) {
      throw cannot_connect(error);
    }
  }

  static Error cannot_connect(const ServerError& cause) {
    const bool is_pool_full = std::string_view(cause.what()).contains("query_wait_timeout");
    return Error("cannot-connect", fmt::format("cannot connect to Postgres: {}", cause.what()))
        .hint(is_pool_full ? "the pooler had no connection free: give its pool one more than `threads`"
                           : "check the target in profiles.yml, and that the server is running");
  }

  /// A pooler may refuse the start-up option that carries the search path, and gets that in another way.
  void log_in() {
    try {
      link_.connect(profile_.parameters);
    } catch (const ServerError& error) {
      if (profile_.search_path.empty() ||
          !std::string_view(error.what()).contains("unsupported startup parameter"))
        throw;
      std::vector<Link::Parameter> parameters = profile_.parameters;
      std::erase_if(parameters, [](const Link::Parameter& one) { return one.first == "options"; });
      link_.connect(std::move(parameters));
    }
  }

  /// Takes the role, and the settings that our literals and our reading of values rely on.
  void prepare_session() {
    std::vector<Setting> settings;
    if (!profile_.role.empty()) settings.push_back({"role", profile_.role});
    if (!link_.setting("DateStyle").starts_with("ISO")) settings.push_back({"datestyle", "iso"});
    if (link_.setting("IntervalStyle") != "postgres") settings.push_back({"intervalstyle", "postgres"});
    if (link_.setting("standard_conforming_strings") != "on")
      settings.push_back({"standard_conforming_strings", "on"});
    const bool has_own_settings = !settings.empty();
    const auto [is_pooled, watches_for_our_death] = greet();
    if (watches_for_our_death) settings.push_back({"client_connection_check_interval", "100"});
    if (is_pooled) return prepare_pooled_session(std::move(settings));

    setup_sql_.clear();
    for (const Setting& setting : settings) setup_sql_ += setting.sql(Setting::Span::Session) + ";";
    if (has_own_settings) link_.run(setup_sql_);
    encoding_ = link_.setting("client_encoding");
  }

  void prepare_pooled_session(std::vector<Setting> settings) {
    if (!profile_.search_path.empty())
      settings.push_back({"search_path", search_path_sql(profile_.search_path)});
    link_.go_through_pooler(std::move(settings));
    if (profile_.role.empty()) return;
    // A role that cannot be taken is a fault of the profile, and not of the first node.
    link_.run("select 1");
    link_.pooled()->release();
  }

  struct OtherEnd {
    bool is_pooled = false;
    /// Whether the server ends our statement soon after we are killed. Those before 14, and those on
    /// Windows, cannot.
    bool watches_for_our_death = false;
  };

  OtherEnd greet() {
    try {
      const Reply reply = link_.run(fmt::format(greeting_query, link_.announced_process()));
      return {reply.result.rows.at(0).at(0).truthy(), reply.result.rows.at(0).at(1).truthy()};
    } catch (const ServerError&) {
      if (!link_.is_alive()) throw;
    }
    const Reply reply = link_.run(fmt::format("select pg_backend_pid() <> {}", link_.announced_process()));
    return {.is_pooled = reply.result.rows.at(0).at(0).truthy()};
  }

  std::string catalog_name(ObjectId type) {
    return link_.run(fmt::format("select upper(format_type({}, null))", type)).result.rows.at(0).at(0).str();
  }

  const Profile& profile_;
  Link link_;
  std::string setup_sql_;
  std::string encoding_;
  bool is_unused_ = true;
  bool is_reading_ = false;
};

class PostgresDatabase final : public Database {
 public:
  explicit PostgresDatabase(const Profile& profile)
      : profile_(profile), first_(std::make_unique<PostgresConnection>(profile)) {}

  std::unique_ptr<Connection> connect() override {
    if (const std::lock_guard lock(mutex_); first_) return std::move(first_);
    return std::make_unique<PostgresConnection>(profile_);
  }

 private:
  const Profile& profile_;
  std::mutex mutex_;
  std::unique_ptr<Connection> first_;
};

/// The spellings that the catalog may have for a name.
std::string spellings_of(const std::string& name, bool is_quoted) {
  const std::string exact = string_literal(name) + "::name";
  return is_quoted ? exact : fmt::format("{}, {}::name", exact, string_literal(to_lower(name)));
}

}  // namespace

std::unique_ptr<Database> open_database(const Profile& profile) {
  return std::make_unique<PostgresDatabase>(profile);
}

Link& link_of(Connection& connection) { return dynamic_cast<PostgresConnection&>(connection).link(); }

std::string find_relation_sql(const Relation& relation) {
  const std::string place =
      relation.schema.value_or("").empty()
          ? "pg_table_is_visible(oid)"
          : fmt::format("relnamespace in (select oid from pg_namespace where nspname in ({}))",
                        spellings_of(*relation.schema, relation.quoting.schema));
  return fmt::format("select oid from pg_class where relname in ({}) and {} order by relname desc limit 1",
                     spellings_of(relation.identifier.value_or(""), relation.quoting.identifier), place);
}

}  // namespace lauter::warehouse::postgres
