#pragma once

#include <optional>
#include <string>

#include "base/http.h"
#include "load/settings.h"

// What an answer says of itself, beyond its status.

namespace lauter::load {

/// What stands under a top-level `error` or `errors` that is not null, false, 0 or empty, fit for a message.
/// A key that leads to the `records` holds data, whatever its name.
std::optional<std::string> stated_error(const HttpResponse& answer, const JsonPath& records);

/// For an answer that failed: whether it says that too many requests have come.
bool is_rate_limit(const HttpResponse& answer);

/// How many seconds the service asks for before the next request, which follows `attempt` failed ones.
std::optional<double> asked_wait_s(const HttpResponse& answer, std::int64_t attempt);

/// Whether it has a record on each line.
bool has_json_lines(const HttpResponse& answer, const JsonPath& records);

}  // namespace lauter::load
