#include "commands/review/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/decimal.h"
#include "base/json.h"
#include "base/object.h"
#include "context/secrets.h"

namespace lauter::commands {
namespace {

constexpr int report_version = 1;

std::string markdown_text(std::string_view plain) {
  const std::string text = visible(plain);
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '<' || letter == '&') {
      escaped += letter == '<' ? "&lt;" : "&amp;";
      continue;
    }
    const bool is_inside_word = letter == '_' && is_letter(at - 1) && is_letter(at + 1);
    if (std::string_view("\\`*_[]>|~#$").contains(letter) && !is_inside_word) escaped += '\\';
    escaped += letter;
    // A zero-width space keeps a name in the data from notifying its owner.
    if (letter == '@' && !is_letter(at - 1)) escaped += "&#8203;";
  }
  return escaped;
}

/// The code point, if these three bytes of UTF-8 set the direction of writing.
std::optional<unsigned> direction_mark(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != '\xE2') return std::nullopt;
  const auto low_bits = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]) & 0x3FU; };
  const unsigned code = 0x2000U | low_bits(1) << 6U | low_bits(2);
  const bool is_mark = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return is_mark ? std::optional(code) : std::nullopt;
}

bool looks_like_number(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,+-%e") == std::string::npos;
}

/// Keeps every digit of a decimal, and the floats that JSON lacks as text.
void write_exactly(JsonWriter& out, const Value& value) {
  if (value.is_dict()) {
    out.begin_dict();
    for (const auto& [key, item] : value.entries()) {
      out.key(key.str());
      write_exactly(out, item);
    }
    out.end_dict();
  } else if (value.is_sequence()) {
    out.begin_list();
    for (const Value& item : value.items()) write_exactly(out, item);
    out.end_list();
  } else if (is_decimal(value) || value.is_float()) {
    const bool is_finite = std::isfinite(value.is_float() ? value.as_float() : *value.as_object().to_float());
    is_finite ? out.raw(value.str()) : out.text(value.str());
  } else {
    out.value(value);
  }
}

}  // namespace

void Page::leave_gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

void Page::heading(std::string_view text) {
  leave_gap();
  text_ += is_markdown_ ? fmt::format("### {}\n\n", markdown_text(text)) : visible(text) + "\n";
}

void Page::line(std::string_view text) {
  text_ += is_markdown_ ? fmt::format("- {}\n", markdown_text(text)) : fmt::format("  {}\n", visible(text));
}

void Page::table(const std::vector<std::vector<std::string>>& rows) {
  const auto shown = [&](std::string_view cell) {
    return is_markdown_ ? markdown_text(cell) : visible(cell);
  };
  std::vector<std::size_t> widths(rows.front().size());
  std::vector<bool> is_numeric(widths.size(), true);
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], count_characters(shown(row[column])));
      if (&row != &rows.front() && !looks_like_number(row[column])) is_numeric[column] = false;
    }
  }
  leave_gap();
  for (const auto& row : rows) {
    std::string line = is_markdown_ ? "|" : "";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = shown(row[column]);
      const std::string padding(widths[column] - count_characters(cell), ' ');
      line += is_markdown_ ? fmt::format(" {} |", cell)
                           : "  " + (is_numeric[column] ? padding + cell : cell + padding);
    }
    text_ += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    if (!is_markdown_ || &row != &rows.front()) continue;
    for (const bool numeric : is_numeric) text_ += numeric ? "|---:" : "|---";
    text_ += "|\n";
  }
  text_ += '\n';
}

void Page::block(std::string_view lines, std::string_view language) {
  std::string fence = "```";
  while (lines.contains(fence)) fence += '`';
  leave_gap();
  if (is_markdown_) text_ += fmt::format("{}{}\n", fence, language);
  for (const std::string_view one : split(lines.substr(0, lines.find_last_not_of('\n') + 1), '\n')) {
    text_ += replace_all(visible(one), "\\x09", "\t") + "\n";
  }
  text_ += is_markdown_ ? fence + "\n\n" : "\n";
}

std::string visible(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto code = static_cast<unsigned char>(text[at]);
    const std::string_view two = text.substr(at, 2);
    const std::string_view three = text.substr(at, 3);
    // Beyond ASCII there are more controls for terminals, and marks that turn the rest of a line around.
    if (two.size() == 2 && two >= "\u0080" && two <= "\u009f") {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++at]));
    } else if (const std::optional<unsigned> mark = direction_mark(three)) {
      shown += fmt::format("\\u{:04x}", *mark);
      at += 2;
    } else {
      shown += code == '\n'                 ? "\\n"
               : code < ' ' || code == 0x7F ? fmt::format("\\x{:02x}", code)
                                            : std::string{text[at]};
    }
  }
  return shown;
}

void print_report(const context::Invocation& invocation, std::string_view text) {
  invocation.events.print({Level::Info, "LauterReport", text.substr(0, text.find_last_not_of('\n') + 1)});
}

void print_json_report(const context::Invocation& invocation, const Value& report) {
  const Value whole = Value::dict({{"version", report_version}});
  whole.as_dict().update(report.as_dict());
  std::string json;
  JsonWriter out(json);
  write_exactly(out, context::scrub_record(whole));
  invocation.events.print({.name = "LauterReport", .message = json, .is_scrubbed = true});
}

std::string report_name(const project::Node& node) {
  if (node.type == project::ResourceType::Source) return fmt::format("{}.{}", node.source_name, node.name);
  return node.version.is_missing() ? node.name : fmt::format("{}.v{}", node.name, node.version.str());
}

Value report_fields(const project::Node& node) {
  return Value::dict(
      {{"unique_id", node.unique_id}, {"name", report_name(node)}, {"resource_type", to_string(node.type)}});
}

Value report_fields(const Diagnostic& diagnostic) {
  std::vector<Value> notes;
  for (const Note& note : diagnostic.notes) notes.emplace_back(note.message);
  const Span span = diagnostic.span;
  return Value::dict({{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
                      {"code", diagnostic.code},
                      {"message", diagnostic.message},
                      {"hint", diagnostic.hint},
                      {"notes", Value::list(std::move(notes))},
                      {"path", span ? Value(span.file->path) : Value::none()},
                      {"line", span ? Value(locate(span).line) : Value::none()},
                      {"column", span ? Value(locate(span).column) : Value::none()}});
}

}  // namespace lauter::commands
