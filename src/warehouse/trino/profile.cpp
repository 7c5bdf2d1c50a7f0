#include "warehouse/trino/profile.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/base64.h"
#include "base/text.h"
#include "base/url.h"
#include "base/version.h"
#include "warehouse/profile_fields.h"
#include "warehouse/trino/database.h"

namespace lauter::warehouse::trino {
namespace {

bool is_supported_method(std::string_view method) {
  return is_one_of(method, {"none", "ldap", "jwt", "certificate"});
}

bool may_hold_credentials(std::string_view header) {
  const std::string name = to_lower(header);
  return std::ranges::any_of(Words{"auth", "cookie", "credential", "key", "secret", "token"},
                             [&](std::string_view word) { return name.contains(word); });
}

}  // namespace

Profile::Profile(const Value& output) {
  const ProfileFields fields(output);
  method_ = fields.text("method", "none");
  if (!is_supported_method(method_) && !is_one_of(method_, {"kerberos", "gssapi", "oauth", "oauth_console"}))
    throw fields.invalid("method", "must be none, ldap, jwt or certificate");
  retries = fields.integer("retries", 3);
  if (retries < 0) throw fields.invalid("retries", "must not be negative");
  read_address(fields);
  read_log_in(fields);
  read_session(fields);
  shown_ = Value::dict({{"method", method_}, {"database", session.catalog}, {"schema", session.schema}});
  for (const char* key : {"host", "port", "user", "cert"})
    shown_.as_dict().set(key, fields.get(key).value_or(Value::none()));
  shown_.as_dict().set("prepared_statements_enabled", fields.flag("prepared_statements_enabled", true));
  shown_.as_dict().set("catalog", session.catalog);
}

void Profile::read_address(const ProfileFields& fields) {
  constexpr std::int64_t highest_port = 65535;
  std::string scheme = method_ == "none" ? fields.text("http_scheme", "http") : "https";
  if (scheme != "http" && scheme != "https") throw fields.invalid("http_scheme", "must be http or https");
  std::string host = fields.required_text("host");
  if (host.starts_with("https://")) scheme = "https";
  if (host.starts_with(scheme + "://")) host.erase(0, host.find("//") + 2);
  if (host.empty() || host.find_first_of("/@?# ") != std::string::npos)
    throw fields.invalid("host", "must be only the server's name")
        .hint("a `method` other than none always uses HTTPS");
  if (std::ranges::count(host, ':') > 1 && !host.starts_with('[')) host = "[" + host + "]";

  if (fields.get("port").is_missing())
    throw fields.invalid("port", "is missing").hint("it is usually 443, or 8080 for HTTP");
  const std::int64_t port = fields.integer("port", 0);
  if (port < 1 || port > highest_port)
    throw fields.invalid("port", fmt::format("must be from 1 to {}", highest_port));
  address = fmt::format("{}://{}:{}", scheme, host, port);

  if (fields.get("cert").is_bool()) {
    tls.verifies = fields.flag("cert");
  } else {
    tls.authority_file = fields.text("cert");
  }
}

void Profile::read_log_in(const ProfileFields& fields) {
  const bool needs_user = method_ == "none" || method_ == "ldap";
  std::string user = needs_user ? fields.required_text("user") : fields.text("user");
  if (method_ == "ldap") {
    const std::string password = fields.required_text("password");
    secrets_ = {password, to_base64(user + ":" + password)};
    add_header(fields, "password", "Authorization", "Basic " + secrets_.back());
    user = fields.text("impersonation_user", user);
  } else if (method_ == "jwt") {
    secrets_ = {std::string(trim(fields.required_text("jwt_token")))};
    add_header(fields, "jwt_token", "Authorization", "Bearer " + secrets_.back());
  } else if (method_ == "certificate") {
    tls.certificate_file = fields.required_text("client_certificate");
    tls.key_file = fields.required_text("client_private_key");
  }
  add_header(fields, "user", "X-Trino-User", user);
  for (const auto& [name, value] : fields.mapping("http_headers")) {
    if (may_hold_credentials(name.str())) secrets_.push_back(value.str());
    add_header(fields, "http_headers", name.str(), value.str());
  }
}

void Profile::read_session(const ProfileFields& fields) {
  session.catalog = fields.required_text(fields.spelling("database", "catalog"));
  session.schema = fields.required_text("schema");
  if ((session.catalog + session.schema).find_first_of("\r\n") != std::string::npos)
    throw fields.invalid("schema", "and `database` must each be one line");
  for (const auto& [name, value] : fields.mapping("session_properties"))
    session.properties[url_encode(name.str())] =
        url_encode(value.is_bool() ? to_lower(value.str()) : value.str());
  for (const auto& [catalog, role] : fields.mapping("roles")) {
    const bool is_spelled_out =
        role.str() == "ALL" || role.str() == "NONE" || role.str().starts_with("ROLE{");
    session.roles[url_encode(catalog.str())] =
        url_encode(is_spelled_out ? role.str() : "ROLE{" + role.str() + "}");
  }
  std::vector<std::string> tags;
  for (const Value& tag : fields.list("client_tags")) tags.push_back(tag.str());
  add_header(fields, "client_tags", "X-Trino-Client-Tags", join(tags, ","));
  add_header(fields, "timezone", "X-Trino-Time-Zone", fields.text("timezone"));
  // Resource groups often choose dbt's queries by how this starts.
  add_header(fields, "", "X-Trino-Source", fmt::format("dbt-trino-lauter-{}", lauter_version));
  add_header(fields, "", "X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME,PATH,SESSION_AUTHORIZATION");
}

/// The first header of a name wins.
void Profile::add_header(const ProfileFields& fields, std::string_view key, std::string name,
                         std::string value) {
  if ((name + value).find_first_of("\r\n") != std::string::npos)
    throw fields.invalid(key, "must not hold a line break");
  const auto has_name = [&](const auto& header) { return equals_ignoring_case(header.first, name); };
  if (!value.empty() && std::ranges::none_of(headers, has_name))
    headers.emplace_back(std::move(name), std::move(value));
}

std::unique_ptr<Database> Profile::open() const {
  if (is_supported_method(method_)) return open_database(*this);
  throw Error("unsupported", fmt::format("lauter cannot log in to Trino by the method '{}'", method_))
      .hint("use ldap (a password), jwt or certificate");
}

}  // namespace lauter::warehouse::trino
