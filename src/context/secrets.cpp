#include "context/secrets.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/process.h"
#include "base/text.h"

namespace lauter::context {
namespace {

class Secrets {
 public:
  Secrets() {
    for (const auto& [name, value] : environment()) {
      if (name.starts_with(secret_prefix)) add(value);
    }
  }

  void add(std::string_view secret) {
    if (trim(secret).empty()) return;
    const std::scoped_lock lock(mutex_);
    // As it is, and as a SQL string or Python's repr() would spell it.
    const std::string repr = Value(secret).repr();
    for (const std::string& spelling :
         {std::string(secret), replace_all(secret, "'", "''"), repr.substr(1, repr.size() - 2)}) {
      if (!std::ranges::contains(longest_first_, spelling)) longest_first_.push_back(spelling);
    }
    std::ranges::sort(longest_first_, std::greater(), &std::string::size);
  }

  std::string scrub(std::string_view text) {
    std::string scrubbed(text);
    const std::shared_lock lock(mutex_);
    for (const std::string& secret : longest_first_) scrubbed = replace_all(scrubbed, secret, "*****");
    return scrubbed;
  }

 private:
  std::shared_mutex mutex_;
  std::vector<std::string> longest_first_;
};

Secrets& secrets() {
  static Secrets all;
  return all;
}

std::vector<std::string> readable_secrets;

/// Fields that hold names, times or words of lauter's own, at any depth.
constexpr auto naming_fields = std::to_array<std::string_view>(
    {"alias",        "attached_node", "code",          "column",    "depends_on",  "fqn",
     "from",         "materialized",  "name",          "node_info", "node_name",   "original_file_path",
     "package_name", "path",          "resource_type", "schema",    "source_name", "status",
     "table_name",   "tags",          "timing_info",   "to",        "unique_id"});
/// Fields under which the user's data chooses the keys, so that one of the above means nothing.
constexpr auto data_fields = std::to_array<std::string_view>({"groups", "meta", "samples"});

enum class Content : std::uint8_t { Record, Names, Data };

Value scrubbed(const Value& value, Content content) {
  if (value.is_string())
    return content == Content::Names ? scrub_names(value.as_string()) : scrub_secrets(value.as_string());
  if (value.is_dict()) {
    Value dict = Value::dict();
    for (const auto& [key, entry] : value.entries()) {
      const std::string name = key.str();
      Content inner = content;
      if (content == Content::Record && std::ranges::contains(naming_fields, name)) inner = Content::Names;
      if (std::ranges::contains(data_fields, name)) inner = Content::Data;
      dict.as_dict().set(scrubbed(key, Content::Names), scrubbed(entry, inner));
    }
    return dict;
  }
  if (!value.is_sequence()) return value;
  std::vector<Value> items;
  for (const Value& item : value.items()) items.push_back(scrubbed(item, content));
  return Value::list(std::move(items));
}

}  // namespace

void add_secret(std::string_view secret) { secrets().add(secret); }

std::string scrub_secrets(std::string_view text) { return secrets().scrub(text); }

Value scrub_strings(const Value& value) { return scrubbed(value, Content::Data); }

std::string scrub_names(std::string_view text) {
  static Secrets variables;
  return variables.scrub(text);
}

Value scrub_record(const Value& record) { return scrubbed(record, Content::Record); }

void note_readable_secrets(std::string_view fields, std::string_view names) {
  readable_secrets.clear();
  for (const auto& [name, value] : environment()) {
    if (name.starts_with(secret_prefix) && !trim(value).empty() && fields.contains(value) &&
        !names.contains(value))
      readable_secrets.push_back(value);
  }
}

bool has_readable_secrets() { return !readable_secrets.empty(); }

std::string scrub_readable_secrets(std::string_view sql) {
  std::string text(sql);
  for (const std::string& secret : readable_secrets) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos;) {
      const bool is_inside_word =
          (at > 0 && is_word_letter(text[at - 1])) || is_word_letter(text[at + secret.size()]);
      if (!is_inside_word) text.replace(at, secret.size(), "*****");
      at += is_inside_word ? 1 : 5;
    }
  }
  return text;
}

}  // namespace lauter::context
