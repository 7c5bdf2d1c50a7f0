#include "jinja/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "jinja/syntax/scanning.h"
#include "jinja/syntax/template_text.h"

namespace lauter::jinja {
namespace {

struct Tag {
  std::string_view word;
  /// The name after `word`, if any.
  std::string_view name;
  /// From `{%` to `%}`.
  Range range;
  /// With the white space that the tag removes.
  Range outer;
};

/// Steps from tag to tag, over text, comments, expressions and raw blocks.
class TagScanner {
 public:
  explicit TagScanner(const TemplateText& source) : source_(source), text_(source.text()) {}

  std::optional<Tag> next() {
    for (std::size_t open = 0; (open = find_delimiter(text_, position_)) != nowhere;) {
      if (text_[open + 1] == '#') {
        const std::size_t close = text_.find("#}", open + 2);
        if (close == nowhere) fail_unclosed(open, "#}");
        position_ = close + 2;
      } else if (text_[open + 1] == '{') {
        position_ = skip_past('}', open);
      } else if (auto tag = read_tag(open)) {
        return tag;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Tag> read_tag(std::size_t open) {
    const std::size_t word_begin = skip_spaces(text_, skip_delimiter(text_, open));
    const std::string_view word = word_at(word_begin);
    if (word.empty() || word == "raw") {
      position_ = word.empty() ? open + 1 : skip_raw(open);
      return std::nullopt;
    }
    const std::size_t begin = text_[open + 2] == '-' ? skip_spaces_back(text_, position_, open) : open;
    const std::size_t end = skip_past('%', open);
    position_ = text_[end - 3] == '-' ? skip_spaces(text_, end) : end;
    return Tag{.word = word,
               .name = word_at(skip_spaces(text_, word_begin + word.size())),
               .range = range_of(open, end),
               .outer = range_of(begin, position_)};
  }

  std::string_view word_at(std::size_t position) const {
    if (is_ascii_digit(byte_at(text_, position))) return {};
    return text_.substr(position, skip_name(text_, position) - position);
  }

  std::size_t skip_raw(std::size_t open) const {
    const auto close = find_endraw(text_, open + 2);
    if (!close) fail_unclosed(open, "{% endraw %}");
    return close->end;
  }

  /// The end of the first `}}` or `%}` that is not in a string.
  std::size_t skip_past(char first, std::size_t open) const {
    for (std::size_t position = open + 2; position < text_.size();) {
      const char c = text_[position];
      if (c == first && byte_at(text_, position + 1) == '}') return position + 2;
      position = c == '\'' || c == '"' ? skip_string(text_, position) : position + 1;
    }
    fail_unclosed(open, first == '%' ? "%}" : "}}");
  }

  [[noreturn]] void fail_unclosed(std::size_t open, std::string_view closer) const {
    source_.fail(range_of(open, open + 2), fmt::format("this '{}' is never closed", text_.substr(open, 2)),
                 fmt::format("end it with '{}', and check the quotes after it", closer));
  }

  const TemplateText& source_;
  std::string_view text_;
  std::size_t position_ = 0;
};

bool closes(const Tag& tag, const Tag& opener) {
  return tag.word.starts_with("end") && tag.word.substr(3) == opener.word;
}

[[noreturn]] void fail_unclosed(const TemplateText& source, const Tag& opener) {
  source.fail(opener.range, fmt::format("this '{}' is never closed", opener.word),
              fmt::format("end it with '{{% end{} %}}'", opener.word));
}

[[noreturn]] void fail_inside(const TemplateText& source, const Tag& tag, const Tag& opener) {
  throw Error("jinja-syntax", fmt::format("'{}' cannot stand inside '{}'", tag.word, opener.word))
      .at(source.span(tag.range))
      .note(fmt::format("this '{}' is still open", opener.word), source.span(opener.range))
      .hint(fmt::format("close it first, with '{{% end{} %}}'", opener.word));
}

/// Keeps `open` as the list of the `if` and `for` tags that await their ends.
void track_control_flow(const TemplateText& source, const Tag& tag, std::vector<Tag>& open) {
  if (tag.word == "if" || tag.word == "for") {
    open.push_back(tag);
  } else if (tag.word == "endif" || tag.word == "endfor") {
    if (open.empty()) {
      source.fail(tag.range, fmt::format("unexpected '{}'", tag.word),
                  "remove it, or add the tag that opens its block");
    }
    if (!closes(tag, open.back())) fail_inside(source, tag, open.back());
    open.pop_back();
  }
}

Block make_block(const TemplateText& source, const Tag& opener, const Tag& closer) {
  return {.tag = opener.word,
          .name = opener.name,
          .whole = source.span({opener.outer.begin, closer.outer.end}),
          .header = source.span(opener.range),
          .body = source.span({opener.outer.end, closer.outer.begin})};
}

}  // namespace

std::vector<Block> find_blocks(Span source, std::initializer_list<std::string_view> tags,
                               std::vector<Span>* stray_tags) {
  const TemplateText text(source);
  std::vector<Block> blocks;
  std::vector<Tag> control_flow;
  std::optional<Tag> opener;
  TagScanner scanner(text);
  while (const auto tag = scanner.next()) {
    track_control_flow(text, *tag, control_flow);
    if (std::ranges::contains(tags, tag->word)) {
      if (opener) fail_inside(text, *tag, *opener);
      if (!control_flow.empty()) fail_inside(text, *tag, control_flow.back());
      if (tag->name.empty()) {
        text.fail(tag->range, fmt::format("this '{}' has no name", tag->word), "write one, without quotes");
      }
      opener = tag;
    } else if (opener && closes(*tag, *opener)) {
      if (!control_flow.empty()) fail_unclosed(text, control_flow.back());
      blocks.push_back(make_block(text, *opener, *tag));
      opener.reset();
    } else if (!opener && stray_tags) {
      stray_tags->push_back(text.span(tag->range));
    }
  }
  if (opener) fail_unclosed(text, *opener);
  return blocks;
}

}  // namespace lauter::jinja
