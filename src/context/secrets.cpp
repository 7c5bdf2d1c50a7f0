#include "context/secrets.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/process.h"
#include "base/text.h"
#include "base/value.h"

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

}  // namespace

void add_secret(std::string_view secret) { secrets().add(secret); }

std::string scrub_secrets(std::string_view text) { return secrets().scrub(text); }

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
