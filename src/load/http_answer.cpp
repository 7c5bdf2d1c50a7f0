#include "load/http_answer.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/datetime.h"
#include "base/json.h"
#include "base/text.h"
#include "context/secrets.h"
#include "load/part.h"
#include "load/values.h"

namespace lauter::load {
namespace {

/// Services spell these headers in three ways. `ending` is "remaining" or "reset".
std::optional<double> rate_limit_header(const HttpResponse& answer, std::string_view ending) {
  for (const std::string_view start : {"x-ratelimit-", "x-rate-limit-", "ratelimit-"}) {
    const std::string_view text = answer.header(std::string(start).append(ending));
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()) return number;
  }
  return std::nullopt;
}

/// The start of the body in lower case, without what may stand between words.
std::string squeezed_start(std::string_view body) {
  constexpr std::size_t searched_bytes = 2000;
  std::string text = to_lower(body.substr(0, searched_bytes));
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return text;
}

std::string excerpt_of_error(const Value& error) {
  constexpr std::size_t shown_bytes = 300;
  const std::string whole = printable(context::scrub_secrets(error.str()));
  const std::string cut = whole.substr(0, shown_bytes);
  return replace_all(cut.substr(0, find_invalid_utf8(cut)), "\n", " ") +
         (cut.size() < whole.size() ? "…" : "");
}

}  // namespace

std::optional<std::string> stated_error(const HttpResponse& answer, const JsonPath& records) {
  if (!trim(answer.body).starts_with('{') || !answer.body.contains("\"error")) return std::nullopt;
  try {
    for (const std::string key : {"error", "errors"}) {
      if (!records.empty() && records.front() == key) continue;
      const Value error = parse_json(find_json(answer.body, {key}).value_or("null"));
      // In JSON Lines, the one record of a short page may have such a column among its others.
      const bool is_record = has_json_lines(answer, records) && parse_json(answer.body).entries().size() > 1;
      if (error.truthy() && !is_record) return excerpt_of_error(error);
    }
  } catch (const Error&) {
    // It is not one JSON document. Whoever reads its records says what is wrong with it.
    return std::nullopt;
  }
  return std::nullopt;
}

bool is_rate_limit(const HttpResponse& answer) {
  const std::string text = squeezed_start(answer.body);
  return answer.retry_after_seconds || rate_limit_header(answer, "remaining") == 0 ||
         text.contains("ratelimit") || text.contains("toomanyrequests");
}

/// The order, and the minute after a secondary limit, are those of GitHub's "Rate limits for the REST API".
std::optional<double> asked_wait_s(const HttpResponse& answer, std::int64_t attempt) {
  if (answer.retry_after_seconds) return answer.retry_after_seconds;
  if (const auto reset = rate_limit_header(answer, "reset");
      reset && rate_limit_header(answer, "remaining") == 0) {
    // It is a number of seconds to wait, or else a moment in seconds or milliseconds since 1970.
    if (*reset < 1e9) return reset;
    const double wait_s = (*reset < 1e12 ? *reset : *reset / 1000) - (static_cast<double>(now_utc()) / 1e6);
    // If the moment has passed by our clock but not by the server's, the usual pauses make up the difference.
    if (wait_s > 0) return wait_s + 1;
    return std::nullopt;
  }
  if (squeezed_start(answer.body).contains("secondaryratelimit")) return 30 * std::exp2(attempt);
  return std::nullopt;
}

bool has_json_lines(const HttpResponse& answer, const JsonPath& records) {
  const std::string type = to_lower(answer.header("content-type"));
  return records.empty() && (type.contains("ndjson") || type.contains("jsonl"));
}

}  // namespace lauter::load
