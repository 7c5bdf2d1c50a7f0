#include "parse/own_settings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "parse/fields.h"

namespace lauter::parse {
namespace {

/// The first `key` that follows the word `lauter`, from `near` on or else anywhere in its file. Searching the
/// text serves YAML and `config()` calls alike.
Span find_own_key(Span near, std::string_view key) {
  if (!near) return near;
  const std::string_view text = near.file->text;
  for (const std::size_t from : {std::size_t{near.begin}, 0uz}) {
    const std::size_t found = text.find(key, text.find("lauter", from));
    if (found == std::string_view::npos) continue;
    return {near.file, static_cast<std::uint32_t>(found), static_cast<std::uint32_t>(found + key.size())};
  }
  return near;
}

}  // namespace

void check_own_settings(const Value& meta, const std::function<Span()>& place) {
  const Value& settings = meta.get("lauter");
  if (settings.is_missing()) return;
  if (!settings.is_dict()) {
    throw Error("invalid-config",
                fmt::format("`meta.lauter` must be a mapping, but is {}", describe_kind(settings)))
        .at(find_own_key(place(), "lauter"))
        .hint("write its settings as in `lauter: {audit: true}`");
  }
  const Words known = {"audit", "day_first", "decimal_separator", "layers", "load"};
  for (const auto& [key, value] : settings.entries()) {
    const std::string name = key.str();
    if (!is_one_of(name, known)) {
      const std::string guess = did_you_mean(name, known);
      throw Error("invalid-config", fmt::format("`meta.lauter` has no setting '{}'", name))
          .at(find_own_key(place(), name))
          .hint(guess.empty() ? fmt::format("use {}", list_choices(known)) : guess);
    }
    if ((name == "audit" || name == "day_first") && !value.is_bool()) {
      throw Error("invalid-config", fmt::format("`meta.lauter.{}` must be true or false, but is {}", name,
                                                describe_kind(value)))
          .at(find_own_key(place(), name))
          .hint(value.is_string() ? "remove the quotes, or end a Jinja expression with `| as_bool`" : "");
    }
    if (name == "decimal_separator" && value != Value(".") && value != Value(",")) {
      throw Error("invalid-config", R"(`meta.lauter.decimal_separator` must be "." or ",")")
          .at(find_own_key(place(), name));
    }
  }
}

}  // namespace lauter::parse
