#include "parse/static_models.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "parse/fields.h"

namespace lauter::parse {
namespace {

/// Copies the `{{ }}` tags of a model. Each step gives false at what dbt's static parser turns down.
class StaticTagCopier {
 public:
  explicit StaticTagCopier(std::string_view code) : rest_(code) {}

  std::optional<std::string> copy_tags() {
    while (skip_past("{")) {
      if (rest_.starts_with('%')) return std::nullopt;
      const bool is_static = rest_.starts_with('#') ? skip_past("#}") : !rest_.starts_with('{') || copy_tag();
      if (!is_static) return std::nullopt;
    }
    return std::move(copy_);
  }

 private:
  bool skip_past(std::string_view mark) {
    const std::size_t offset = rest_.find(mark);
    if (offset != std::string_view::npos) rest_.remove_prefix(offset + mark.size());
    return offset != std::string_view::npos;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    copy_ += taken;
    return taken;
  }

  bool copy_tag() {
    copy_ += '{';
    take(1);
    const std::string_view callee = trim(take(rest_.find('(')));
    if (!is_one_of(callee, {"ref", "source", "config"})) return false;
    take(1);
    // That parser takes a config only as keywords, not as a dict.
    if (callee == "config" && trim(rest_).starts_with('{')) return false;
    while (!rest_.starts_with(')')) {
      if (rest_.empty() || !copy_token(callee)) return false;
    }
    take(1);
    return trim(take(rest_.find("}}"))).empty() && !take(2).empty();
  }

  bool copy_token(std::string_view callee) {
    if (rest_[0] == '\'' || rest_[0] == '"') return copy_string();
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin());
    if (length == 0) return std::string_view("[]{},:= \t\r\n").contains(take(1));
    const std::string_view word = take(length);
    if (trim(rest_).starts_with('=')) return !is_one_of(word, {"pre_hook", "post_hook"});
    return is_one_of(word, {"True", "False"}) ||
           (callee == "ref" && std::isdigit(static_cast<unsigned char>(word[0])) != 0);
  }

  /// To that parser, any quote after a backslash is part of the string.
  bool copy_string() {
    const std::string_view quote = take(1);
    for (bool after_backslash = false; !rest_.empty();) {
      if (rest_.starts_with(quote) && !after_backslash) return !take(1).empty();
      after_backslash = rest_.starts_with('\\');
      if (after_backslash || rest_.starts_with(quote)) copy_ += '\\';
      take(1);
    }
    return false;
  }

  std::string_view rest_;
  std::string copy_;
};

}  // namespace

bool is_static_model(std::string_view code) { return StaticTagCopier(code).copy_tags().has_value(); }

std::optional<std::string> keep_backslashes_if_static(std::string_view code) {
  if (!code.contains('\\')) return std::nullopt;
  std::optional<std::string> tags = StaticTagCopier(code).copy_tags();
  return tags && tags->contains('\\') ? tags : std::nullopt;
}

}  // namespace lauter::parse
