#include "warehouse/trino/errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace lauter::warehouse::trino {
namespace {

/// Lines and characters count from 1.
std::optional<std::size_t> byte_offset(std::string_view text, const Value& line, const Value& column) {
  if (!line.is_int() || !column.is_int()) return std::nullopt;
  std::size_t at = 0;
  for (std::int64_t passed = 1; passed < line.as_int(); ++passed) {
    at = text.find('\n', at);
    if (at++ == std::string_view::npos) return std::nullopt;
  }
  for (std::int64_t passed = 1; passed < column.as_int() && at < text.size(); ++passed) {
    ++at;
    while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
  }
  return at;
}

}  // namespace

QueryError query_error(const Value& error, std::string_view statement, std::size_t offset) {
  const Value& line = error.get("errorLocation").get("lineNumber");
  const Value& column = error.get("errorLocation").get("columnNumber");
  std::string message(error.get("message").string_or("the statement failed"));
  // That place is in the statement that was sent, and not in the user's file.
  if (const std::string place = fmt::format("line {}:{}: ", line.str(), column.str());
      message.starts_with(place))
    message.erase(0, place.size());
  const std::string name(error.get("errorName").string_or("UNKNOWN"));
  return {fmt::format("{}: {}", name, message),
          byte_offset(statement, line, column).transform([&](std::size_t at) { return offset + at; }), name};
}

bool is_commit_conflict(const Value& error) {
  for (Value failure = error.get("failureInfo"); failure.is_dict(); failure = failure.get("cause")) {
    const std::string_view type = failure.get("type").string_or("");
    if (type == "org.apache.iceberg.exceptions.CommitStateUnknownException") return false;
    if (type == "org.apache.iceberg.exceptions.CommitFailedException") return true;
    if (type == "org.apache.iceberg.exceptions.ValidationException")
      return failure.get("message").string_or("").contains("conflicting");
  }
  return false;
}

SqlError network_error(const Error& cause, const HttpRequest& request, const std::string& address) {
  SqlError error(fmt::format("no answer from {}: {}", address, cause.what()));
  if (request.method != "POST") error.hint("the statement may have ended on the server all the same");
  if (std::string_view(cause.what()).contains("cert"))
    error.hint("set `cert` in the profile to the file of the authority that signed the server's certificate");
  return error;
}

SqlError status_error(const HttpResponse& response, const std::string& address) {
  constexpr std::size_t shown_bytes = 300;
  std::string_view reason = trim(response.body).substr(0, shown_bytes);
  reason =
      reason.starts_with('<') ? "" : reason.substr(0, std::min(reason.find('\n'), find_invalid_utf8(reason)));
  SqlError error(fmt::format("{} answered with HTTP {}{}{}", address, response.status,
                             reason.empty() ? "" : ": ", reason));
  if (response.status == 401 || response.status == 403)
    error.hint("check the profile's `method`, its `user`, and its password, token or certificate");
  return error;
}

}  // namespace lauter::warehouse::trino
