#include "warehouse/duckdb/profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "warehouse/duckdb/database.h"
#include "warehouse/duckdb/setup_steps.h"
#include "warehouse/profile_fields.h"

namespace lauter::warehouse::duckdb {
namespace {

constexpr std::string_view lake_scheme = "ducklake:";

bool is_in_memory(std::string_view path) { return path.empty() || path.starts_with(":memory:"); }

bool is_motherduck(std::string_view path) {
  return path.starts_with("md:") || path.starts_with("motherduck:");
}

/// What DuckDB calls the database in that file: its name up to the first dot.
std::string database_in(std::string_view path) {
  if (is_in_memory(path)) return "memory";
  if (is_motherduck(path)) {
    const std::string_view name = split(path.substr(path.find(':') + 1), '?').front();
    return std::string(name.empty() ? "my_db" : name);
  }
  if (path.starts_with(lake_scheme)) path.remove_prefix(path.rfind(':') + 1);
  for (const std::string_view part : split(file_name(path.substr(0, path.find('?'))), '.')) {
    if (part.empty()) continue;
    return is_one_of(part, {"main", "temp", "system"}) ? std::string(part) + "_db" : std::string(part);
  }
  return {};
}

void refuse_motherduck(std::string_view path) {
  if (!is_motherduck(path)) return;
  throw Error("unsupported", "lauter does not connect to MotherDuck").hint("point `path` at a local file");
}

void refuse_python_features(const ProfileFields& output) {
  constexpr std::pair<std::string_view, std::string_view> refused[] = {
      {"plugins", "read and write files with `external_location` and the `external` materialization instead"},
      {"filesystems", "use a DuckDB extension for that storage, under `extensions` and `secrets`"},
      {"remote", "point `path` at a local file"},
  };
  for (const auto& [key, advice] : refused) {
    if (!output.get(key).truthy()) continue;
    throw Error("unsupported", fmt::format("the profile's `{}` needs dbt-duckdb's Python code, which lauter "
                                           "does not run",
                                           key))
        .hint(std::string(advice));
  }
}

bool is_lake(const ProfileFields& database) {
  return database.flag("is_ducklake") || to_lower(database.text("path")).contains(lake_scheme);
}

Retries read_retries(const ProfileFields& output) {
  Retries retries;
  if (output.mapping("retries").empty()) return retries;
  const ProfileFields fields(output.get("retries"), "retries.");
  retries.connect_attempts = fields.integer("connect_attempts", 1);
  retries.query_attempts = fields.integer("query_attempts", 1);
  if (!fields.get("retryable_exceptions").is_missing()) retries.exceptions.clear();
  for (const Value& name : fields.list("retryable_exceptions")) retries.exceptions.push_back(name.str());
  return retries;
}

bool names_a_secret(const std::string& key) {
  const std::string name = to_lower(key);
  if (name.ends_with("secrets") || name.ends_with("directory") || name.ends_with("storage")) return false;
  return name.contains("secret") || name.contains("password") || name.contains("token") ||
         name.ends_with("connection_string") || name.ends_with("encryption_key");
}

void collect_secrets(std::span<const DictEntry> fields, std::vector<std::string>& secrets) {
  for (const auto& [key, value] : fields) {
    if (value.is_string() && value.truthy() && names_a_secret(key.str())) secrets.push_back(value.str());
  }
}

/// The password in a connection string or URL; empty if it has none.
std::string_view password_in(std::string_view address) {
  constexpr std::string_view key = "password=";
  if (const std::size_t found = address.find(key); found != std::string_view::npos) {
    address.remove_prefix(found + key.size());
    return address.substr(0, address.find_first_of(" &;"));
  }
  const std::size_t scheme = address.find("://");
  const std::size_t host = address.find('@');
  if (scheme == std::string_view::npos || host == std::string_view::npos) return {};
  const std::size_t colon = address.find(':', scheme + 1);
  return colon < host ? address.substr(colon + 1, host - colon - 1) : std::string_view();
}

/// A copy with stars for each of `secrets`, at any depth.
Value without_secrets(const Value& value, const std::vector<std::string>& secrets) {
  if (value.is_string()) {
    std::string text = value.str();
    for (const std::string& secret : secrets) text = replace_all(text, secret, "*****");
    return text;
  }
  if (!value.is_dict() && !value.is_sequence()) return value.value_or(Value::none());
  Value copy = value.is_dict() ? Value::dict() : Value::list();
  for (const auto& [key, entry] : value.entries()) copy.as_dict().set(key, without_secrets(entry, secrets));
  for (const Value& item : value.items()) copy.as_list().items.push_back(without_secrets(item, secrets));
  return copy;
}

}  // namespace

Profile::Profile(const Value& output) : output_(output) {
  const ProfileFields fields(output);
  path = fields.text("path", ":memory:");
  // What follows the name in an address of MotherDuck may be a token.
  if (is_motherduck(path)) path.resize(std::min(path.size(), path.find('?')));
  external_root = fields.text("external_root", ".");
  disable_transactions = fields.flag("disable_transactions");
  config_options = Value::dict();
  for (const auto& [key, value] : fields.mapping("config_options")) config_options.as_dict().set(key, value);
  database_steps = database_setup(fields);
  connection_steps = connection_setup(fields);
  retries = read_retries(fields);
  schema_ = fields.text("schema", "main");

  std::vector<std::string> databases = {database_in(path)};
  if (databases[0].empty()) throw fields.invalid("path", "must name a file");
  if (is_lake(fields)) lakes.push_back(databases[0]);
  for (std::size_t index = 0; index < fields.list("attach").size(); ++index) {
    const ProfileFields attachment = fields.item("attach", index);
    const std::string address = attachment.text("path");
    databases.push_back(attachment.text("alias", database_in(address)));
    if (is_lake(attachment)) lakes.push_back(databases.back());
    if (const auto password = password_in(address); !password.empty()) secrets_.emplace_back(password);
    // An attachment's `secret` is only the name of one.
    for (const DictEntry& option : attachment.mapping("options")) {
      if (option.key != Value("secret")) collect_secrets({&option, 1}, secrets_);
    }
  }
  database_ = fields.text("database", fields.text("dbname", databases[0]));
  if (!std::ranges::contains(databases, database_)) {
    throw fields
        .invalid("database",
                 fmt::format("is '{}', but `path` holds the database '{}'", database_, databases[0]))
        .hint("remove `database`, or give the alias of an attached database");
  }

  collect_secrets(fields.mapping("settings"), secrets_);
  collect_secrets(config_options.entries(), secrets_);
  for (const Value& secret : fields.list("secrets")) collect_secrets(secret.entries(), secrets_);
}

Value Profile::target_fields() const {
  const auto shown = [&](std::string_view key) { return without_secrets(output_.get(key), secrets_); };
  return Value::dict({
      {"database", database_},
      {"schema", schema_},
      {"path", path},
      {"config_options", shown("config_options")},
      {"extensions", shown("extensions")},
      {"settings", shown("settings").value_or(Value::dict())},
      {"external_root", external_root},
      {"use_credential_provider", shown("use_credential_provider")},
      {"attach", shown("attach")},
      {"filesystems", Value::none()},
      {"remote", Value::none()},
      {"plugins", Value::none()},
      {"disable_transactions", disable_transactions},
  });
}

Value Profile::handover() const {
  std::vector<Value> statements;
  for (const SetupStep& step : database_steps) statements.emplace_back(step.sql);
  for (const SetupStep& step : connection_steps) statements.emplace_back(step.sql);
  return Value::dict({
      {"path", is_in_memory(path) ? "" : path},
      {"config", config_options.deep_copy()},
      {"statements", Value::list(std::move(statements))},
      {"module_paths", output_.get("module_paths").value_or(Value::list()).deep_copy()},
  });
}

std::unique_ptr<Database> Profile::open() const {
  // These are refused only now, so that commands which need no connection work with any profile.
  const ProfileFields fields(output_);
  refuse_python_features(fields);
  refuse_motherduck(path);
  for (const Value& attachment : fields.list("attach"))
    refuse_motherduck(attachment.get("path").string_or(""));
  return open_database(*this);
}

}  // namespace lauter::warehouse::duckdb
