#pragma once

#include <string>
#include <string_view>

#include "base/value.h"

namespace lauter::context {

/// Variables with this prefix can be read only from profiles.yml and packages.yml.
inline constexpr std::string_view secret_prefix = "DBT_ENV_SECRET";

/// Has scrub_secrets() hide one more text, such as a password. Thread-safe.
void add_secret(std::string_view secret);

/// `text` with stars for the value of each secret variable and for all that add_secret() got. Thread-safe.
std::string scrub_secrets(std::string_view text);
/// A copy of `value` with each of its strings scrubbed.
Value scrub_strings(const Value& value);

/// For the project's own names, which programs read: stars for secret variables alone. A password such as
/// `dbt` or `test` is in them only by chance, and stars there would give it away.
std::string scrub_names(std::string_view text);
/// A copy of a JSON event or report, with scrub_names() for its keys and the fields that hold names, and
/// scrub_secrets() for the rest.
Value scrub_record(const Value& record);

/// Notes the secret variables in `fields`, the text of what templates may read of the target, unless they are
/// also in `names`, which artifacts must keep. Call before other threads scrub.
void note_readable_secrets(std::string_view fields, std::string_view names);
bool has_readable_secrets();
/// For SQL that is written to a file: stars for those secrets alone, and only as whole words, so that a short
/// password does not spoil the rest.
std::string scrub_readable_secrets(std::string_view sql);

}  // namespace lauter::context
