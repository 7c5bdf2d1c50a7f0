#include "jinja/syntax/scanning.h"

#include <utf8proc.h>

#include "base/text.h"

namespace lauter::jinja {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
bool is_ascii_space(char c) { return (c >= '\t' && c <= '\r') || (c >= '\x1c' && c <= ' '); }

bool is_ascii_name_part(char c) {
  return (c >= 'a' && c <= 'z') || c == '_' || (c >= 'A' && c <= 'Z') || is_ascii_digit(c);
}

bool is_wide_space(utf8proc_int32_t code) {
  constexpr utf8proc_int32_t next_line = 0x85;
  const auto category = utf8proc_category(code);
  return code == next_line || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool is_wide_name_part(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC) ||
         category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_NL ||
         category == UTF8PROC_CATEGORY_PC;
}

/// The size of the character at `position` if `accepts` takes it, else zero.
std::size_t size_if(bool (*accepts)(utf8proc_int32_t), std::string_view text, std::size_t position) {
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + position),
                                     static_cast<utf8proc_ssize_t>(text.size() - position), &code);
  return size > 0 && accepts(code) ? static_cast<std::size_t>(size) : 0;
}

template <bool (*AcceptsAscii)(char), bool (*AcceptsWide)(utf8proc_int32_t)>
std::size_t skip_while(std::string_view text, std::size_t position) {
  while (position < text.size()) {
    const char c = text[position];
    if (AcceptsAscii(c)) {
      ++position;
      continue;
    }
    const std::size_t size = is_ascii(c) ? 0 : size_if(AcceptsWide, text, position);
    if (size == 0) break;
    position += size;
  }
  return position;
}

}  // namespace

std::size_t skip_spaces(std::string_view text, std::size_t position) {
  return skip_while<is_ascii_space, is_wide_space>(text, position);
}

std::size_t skip_spaces_back(std::string_view text, std::size_t floor, std::size_t end) {
  while (end > floor) {
    std::size_t last = end - 1;
    if (!is_ascii_space(text[last])) {
      while (last > floor && is_continuation_byte(text[last])) --last;
      if (is_ascii(text[last]) || size_if(is_wide_space, text, last) != end - last) break;
    }
    end = last;
  }
  return end;
}

std::size_t skip_name(std::string_view text, std::size_t position) {
  return skip_while<is_ascii_name_part, is_wide_name_part>(text, position);
}

std::size_t skip_string(std::string_view text, std::size_t position) {
  const char quote = text[position];
  for (++position; position < text.size(); ++position) {
    if (text[position] == quote) return position + 1;
    if (text[position] == '\\') ++position;
  }
  return nowhere;
}

std::size_t find_delimiter(std::string_view text, std::size_t position) {
  while ((position = text.find('{', position)) != nowhere) {
    const char second = byte_at(text, position + 1);
    if (second == '{' || second == '%' || second == '#') break;
    ++position;
  }
  return position;
}

std::size_t skip_delimiter(std::string_view text, std::size_t position) {
  const char sign = byte_at(text, position + 2);
  return position + (sign == '-' || sign == '+' ? 3 : 2);
}

std::optional<std::size_t> match_bare_tag(std::string_view text, std::size_t position,
                                          std::string_view word) {
  position = skip_spaces(text, skip_delimiter(text, position));
  if (!text.substr(position).starts_with(word)) return std::nullopt;
  position = skip_spaces(text, position + word.size());
  const std::string_view rest = text.substr(position);
  if (rest.starts_with("%}")) return position + 2;
  if (rest.starts_with("+%}")) return position + 3;
  if (rest.starts_with("-%}")) return skip_spaces(text, position + 3);
  return std::nullopt;
}

std::optional<BareTag> find_endraw(std::string_view text, std::size_t position) {
  for (; (position = text.find("{%", position)) != nowhere; position += 2) {
    if (const auto end = match_bare_tag(text, position, "endraw")) return BareTag{position, *end};
  }
  return std::nullopt;
}

}  // namespace lauter::jinja
