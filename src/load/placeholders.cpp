#include "load/placeholders.h"

#include <fmt/format.h>

#include "base/diagnostic.h"
#include "base/process.h"
#include "base/text.h"
#include "base/url.h"
#include "context/secrets.h"

namespace lauter::load {
namespace {

/// Empty for a mapping that is no template.
std::string template_text(const Value& value) {
  if (value.is_bool()) return value.truthy() ? "true" : "false";
  if (!value.is_dict()) return value.str();
  const Value& prefix = value.get("prefix");
  if (value.get("env").is_string() && value.entries().size() == (prefix.is_string() ? 2 : 1))
    return fmt::format("{}{{env: {}}}", prefix.str(), value.get("env").str());
  for (const std::string_view name : {"item", "cursor"}) {
    if (value.get(name).is_none() && value.entries().size() == 1) return fmt::format("{{{}}}", name);
  }
  return {};
}

}  // namespace

bool is_template(const Value& value) {
  return value.is_dict() ? !template_text(value).empty() : !value.is_missing() && !value.is_sequence();
}

bool mentions(const Value& value, std::string_view name) {
  return template_text(value).contains(fmt::format("{{{}}}", name));
}

bool holds_secret(const Value& value) { return template_text(value).contains("{env:"); }

std::string Placeholders::fill(const Value& value, std::string_view setting, bool is_url) {
  const std::string text = template_text(value);
  std::string filled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t close = text[at] == '{' ? text.find('}', at) : std::string::npos;
    const std::string name = close == std::string::npos ? "" : text.substr(at + 1, close - at - 1);
    const bool is_secret = name.starts_with("env:");
    if (!is_secret && name != "item" && name != "cursor") {
      filled += text[at];
      continue;
    }
    const std::string part = is_secret        ? secret(trim(name.substr(4)), setting)
                             : name == "item" ? item
                                              : cursor.value_or("");
    const std::size_t scheme = filled.find("://");
    const bool is_in_host = scheme != std::string::npos &&
                            filled.find_first_of("/?", scheme + 3) == std::string::npos &&
                            !text.substr(close, text.find('/', close) - close).contains('@');
    filled += is_url && at > 0 && !(is_secret && is_in_host) ? url_encode(part) : part;
    at = close;
  }
  return filled;
}

std::string Placeholders::secret(std::string_view variable, std::string_view setting) {
  const std::optional<std::string> value = get_env(variable);
  if (!value) {
    throw Error("missing-secret", fmt::format("the variable {} is not set", variable))
        .at(places.of(setting))
        .hint("set it in the environment, or in the project's .env");
  }
  for (const std::string& form : {*value, url_encode(*value)}) {
    if (form.empty() || std::ranges::contains(secrets, form)) continue;
    context::add_secret(form);
    secrets.push_back(form);
  }
  return *value;
}

}  // namespace lauter::load
