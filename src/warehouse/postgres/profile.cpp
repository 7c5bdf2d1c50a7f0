#include "warehouse/postgres/profile.h"

#include <fmt/format.h>

#include "base/text.h"
#include "warehouse/postgres/database.h"
#include "warehouse/profile_fields.h"

namespace lauter::warehouse::postgres {
namespace {

std::int64_t read_count(const ProfileFields& fields, std::string_view key, std::int64_t fallback) {
  const std::int64_t count = fields.integer(key, fallback);
  if (count < 0) throw fields.invalid(key, "must not be negative");
  return count;
}

std::int64_t read_port(const ProfileFields& fields) {
  constexpr std::int64_t highest_port = 65535;
  if (fields.get("port").is_missing()) throw fields.invalid("port", "is missing").hint("it is usually 5432");
  const std::int64_t port = read_count(fields, "port", 0);
  if (port > highest_port) throw fields.invalid("port", fmt::format("must be at most {}", highest_port));
  return port;
}

/// The server splits its options at spaces, unless a backslash comes first.
std::string search_path_option(std::string_view search_path) {
  if (search_path.empty()) return {};
  return "-c search_path=" + replace_all(replace_all(search_path, "\\", "\\\\"), " ", "\\ ");
}

}  // namespace

Profile::Profile(const Value& output) {
  const ProfileFields fields(output);
  const auto text_or_none = [&](std::string_view key) {
    return fields.get(key).is_missing() ? Value::none() : Value(fields.text(key));
  };
  database_ = fields.required_text(fields.spelling("dbname", "database"));
  schema_ = fields.required_text("schema");
  role = fields.text("role");
  search_path = fields.text("search_path");
  retries = read_count(fields, "retries", 1);
  shown_ = Value::dict({
      {"host", fields.required_text("host")},
      {"port", read_port(fields)},
      {"user", fields.required_text("user")},
      {"database", database_},
      {"schema", schema_},
      {"connect_timeout", read_count(fields, "connect_timeout", 10)},
      {"role", text_or_none("role")},
      {"search_path", text_or_none("search_path")},
      {"keepalives_idle", read_count(fields, "keepalives_idle", 0)},
      {"sslmode", text_or_none("sslmode")},
      {"sslcert", text_or_none("sslcert")},
      {"sslkey", text_or_none("sslkey")},
      {"sslrootcert", text_or_none("sslrootcert")},
      {"application_name", fields.text("application_name", "dbt")},
      {"retries", retries},
      {"dbname", database_},
  });

  parameters = {{"password", fields.text(fields.spelling("password", "pass"))},
                {"options", search_path_option(search_path)},
                {"client_encoding", "UTF8"}};
  for (const char* key : {"host", "port", "user", "dbname", "connect_timeout", "keepalives_idle", "sslmode",
                          "sslcert", "sslkey", "sslrootcert", "application_name"}) {
    if (const Value& value = shown_.get(key); value.truthy()) parameters.emplace_back(key, value.str());
  }
}

std::unique_ptr<Database> Profile::open() const { return open_database(*this); }

}  // namespace lauter::warehouse::postgres
