// The one table outside an engine's folders that may name engines.

#include "warehouse/offline_engines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.h"
#include "warehouse/profile_fields.h"

namespace lauter::warehouse {
namespace {

struct OfflineDescription {
  Words dispatch_prefixes;
  char quote = '"';
  NameAliases aliases = {};
  /// For a profile that names none. Without it, a profile must.
  std::optional<std::string_view> default_database = "";
  /// The profile's fields that templates see in `target`, beside the common ones. None is a secret.
  Words shown_fields = {};
  Policy quoting = {};
  /// False where a relation's name has only two parts.
  bool has_databases = true;
};

/// Fields that many adapters have, and none keeps a secret in. Any other field of an unknown adapter might.
constexpr std::string_view common_fields[] = {"host", "server",    "port",    "user",   "username",
                                              "role", "warehouse", "cluster", "region", "location"};

Error cannot_connect(const Engine& engine, std::string code) {
  std::vector<std::string_view> names;
  for (const Engine* other : engines()) names.push_back(other->name());
  const std::string guess = did_you_mean(engine.name(), names);
  return Error(std::move(code),
               fmt::format("lauter cannot connect to a warehouse of type '{}'", engine.name()))
      .hint(!guess.empty()
                ? guess
                : fmt::format("`deps`, `parse`, `ls`, `lineage` and `docs` work with this target; other "
                              "commands need one of the types {}",
                              fmt::join(names, ", ")));
}

/// The parser behind `lineage` quotes names only with double quotes, which these engines use for strings.
std::string with_standard_quotes(std::string_view query) {
  std::string text(query);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = query.substr(at);
    const char quote = rest.front();
    if (rest.starts_with("--") || rest.starts_with("/*")) {
      at = std::min(query.find(quote == '-' ? "\n" : "*/", at + 2), query.size());
    } else if (quote == '`' || quote == '"' || quote == '\'') {
      const char standard = quote == '`' ? '"' : '\'';
      for (text[at++] = standard; at < text.size() && query[at] != quote; ++at) {
        if (query[at] == '\\' && at + 1 < text.size()) text[at++] = ' ';
        if (text[at] == standard) text[at] = ' ';
      }
      if (at < text.size()) text[at] = standard;
    }
  }
  return text;
}

class OfflineCredentials final : public Credentials {
 public:
  OfflineCredentials(const Engine& engine, const OfflineDescription& description, const Value& output)
      : engine_(engine), shown_(Value::dict()) {
    const ProfileFields fields(output);
    const auto [database_alias, schema_alias] = description.aliases;
    const std::string_view database = fields.spelling("database", database_alias);
    database_ =
        description.default_database
            ? fields.text(database,
                          fields.text("dbname", fields.text("catalog", *description.default_database)))
            : fields.required_text(database);
    // Where a warehouse has one level of folders, its profile may call that level either.
    const std::string_view schema = fields.spelling("schema", schema_alias);
    schema_ = fields.text(schema, database_.empty() ? "default" : database_);
    if (!description.has_databases) database_.clear();
    for (const std::string_view key : common_fields) {
      if (fields.get(key).is_string() || fields.get(key).is_number())
        shown_.as_dict().set(key, fields.get(key));
    }
    for (const std::string_view key : description.shown_fields)
      shown_.as_dict().set(key, fields.get(key).value_or(Value::none()));
    for (const std::string_view key : Words{"database", database_alias}) shown_.as_dict().set(key, database_);
    for (const std::string_view key : Words{"schema", schema_alias}) shown_.as_dict().set(key, schema_);
  }

  const Engine& engine() const override { return engine_; }
  const std::string& database() const override { return database_; }
  const std::string& schema() const override { return schema_; }
  Value target_fields() const override { return shown_.deep_copy(); }
  /// Nothing but the shown fields is ever read.
  std::vector<std::string> secrets() const override { return {}; }

  std::unique_ptr<Database> open() const override { throw cannot_connect(engine_, "cannot-connect"); }

 private:
  const Engine& engine_;
  std::string database_;
  std::string schema_;
  Value shown_;
};

class OfflineEngine final : public Engine {
 public:
  explicit OfflineEngine(OfflineDescription description) : description_(std::move(description)) {
    dialect_.quote_open = dialect_.quote_close = description_.quote;
    dialect_.quoting = description_.quoting;
    dialect_.inclusion.database = description_.has_databases;
    if (description_.quote == '`') dialect_.respell_for_parser = with_standard_quotes;
  }

  std::string_view name() const override { return description_.dispatch_prefixes.front(); }
  std::span<const std::string_view> dispatch_prefixes() const override {
    return description_.dispatch_prefixes;
  }
  const Dialect& dialect() const override { return dialect_; }
  NameAliases name_aliases() const override { return description_.aliases; }
  bool can_connect() const override { return false; }

  std::unique_ptr<const Credentials> read_credentials(const Value& output) const override {
    return std::make_unique<OfflineCredentials>(*this, description_, output);
  }

 private:
  OfflineDescription description_;
  Dialect dialect_;
};

/// The types whose names, quotes or dispatch differ from the standard ones.
std::span<const Engine* const> described_engines() {
  static const OfflineEngine bigquery(
      {{"bigquery"},
       '`',
       {"project", "dataset"},
       "",
       {"method", "execution_project", "location", "priority", "maximum_bytes_billed",
        "impersonate_service_account", "job_retries", "job_execution_timeout_seconds", "timeout_seconds",
        "gcs_bucket", "compute_region"}});
  static const OfflineEngine databricks(
      {{"databricks", "spark"}, '`', {"catalog"}, "hive_metastore", {"host", "http_path"}});
  static const OfflineEngine redshift({{"redshift", "postgres"},
                                       '"',
                                       {"dbname"},
                                       std::nullopt,
                                       {"host", "port", "user", "method", "cluster_id", "iam_profile",
                                        "region", "sslmode", "role", "ra3_node", "autocommit", "retries"}});
  static const OfflineEngine athena(
      {.dispatch_prefixes = {"athena"},
       .aliases = {"catalog"},
       .shown_fields = {"region_name", "s3_staging_dir", "s3_data_dir", "s3_data_naming", "s3_tmp_table_dir",
                        "work_group", "spark_work_group", "aws_profile_name"}});
  static const OfflineEngine clickhouse(
      {.dispatch_prefixes = {"clickhouse"},
       .quote = '`',
       .shown_fields = {"driver", "cluster", "cluster_mode", "database_engine", "secure"},
       .has_databases = false});
  static const OfflineEngine spark({.dispatch_prefixes = {"spark"},
                                    .quote = '`',
                                    .shown_fields = {"method"},
                                    .quoting = {false, false, false},
                                    .has_databases = false});
  static const Engine* const all[] = {&bigquery, &databricks, &redshift, &athena, &clickhouse, &spark};
  return all;
}

}  // namespace

const Engine& offline_engine(std::string_view type) {
  for (const Engine* engine : described_engines()) {
    if (engine->name() == type) return *engine;
  }
  static std::mutex mutex;
  static std::map<std::string_view, OfflineEngine> undescribed;
  const std::lock_guard lock(mutex);
  const std::string_view name = intern(type).as_string();
  return undescribed.try_emplace(name, OfflineDescription{.dispatch_prefixes = {name}}).first->second;
}

void require_connection(const Engine& engine) {
  if (!engine.can_connect()) throw cannot_connect(engine, "unsupported");
}

}  // namespace lauter::warehouse
