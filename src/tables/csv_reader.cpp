#include "tables/csv_reader.h"

#include <algorithm>

#include "base/text.h"

namespace lauter::tables {
namespace {

bool is_line_break(char letter) { return letter == '\n' || letter == '\r'; }

bool is_all_spaces(std::string_view text) { return text.find_first_not_of(' ') == std::string_view::npos; }

}  // namespace

std::string_view without_utf8_mark(std::string_view text) {
  while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  return text;
}

CsvReader::CsvReader(std::string_view text, CsvDialect dialect)
    : dialect_(std::move(dialect)),
      at_(text.begin()),
      end_(text.end()),
      lines_end_(at_ + (text.rfind('\n') + 1)) {
  for (const char stop : {dialect_.delimiter.front(), dialect_.quote.value_or('\n'), '\n', '\r'})
    is_stop_[static_cast<unsigned char>(stop)] = true;
}

inline const char* CsvReader::find_stop(const char* from) const {
  if (from < lines_end_) {
    while (!is_stop_[static_cast<unsigned char>(*from)]) ++from;
  } else {
    while (from != end_ && !is_stop_[static_cast<unsigned char>(*from)]) ++from;
  }
  return from;
}

inline bool CsvReader::is_delimiter(const char* at) const {
  const std::string& delimiter = dialect_.delimiter;
  return at != end_ && *at == delimiter.front() &&
         (delimiter.size() == 1 || std::string_view(at, end_).starts_with(delimiter));
}

bool CsvReader::next() {
  if (at_ == end_) return false;
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  const char* const start = at_;
  for (const char* begin = start;; begin = at_ + dialect_.delimiter.size()) {
    const char* const stop = find_stop(begin);
    const bool is_last = stop == end_ || is_line_break(*stop);
    if (is_last || is_delimiter(stop)) {
      fields_.emplace_back(stop == begin ? nullptr : begin, static_cast<std::size_t>(stop - begin));
      at_ = stop;
      if (is_last) break;
    } else {
      at_ = begin;
      fields_.push_back(take_field_with_quote(stop));
      if (!is_delimiter(at_)) break;
    }
  }
  row_text_ = {start, at_};
  take_line_end();
  return true;
}

bool CsvReader::is_blank() const { return fields_.size() == 1 && trim(row_text_).empty(); }

bool CsvReader::is_empty() const {
  return std::ranges::all_of(fields_, [](std::string_view field) { return trim(field).empty(); });
}

/// Passes over quotes, and over bytes with which the delimiter only starts.
const char* CsvReader::find_field_end(const char* from) const {
  const char* stop = find_stop(from);
  while (stop != end_ && !is_line_break(*stop) && !is_delimiter(stop)) stop = find_stop(stop + 1);
  return stop;
}

/// The end of the text if there is none.
const char* CsvReader::find_closing_quote(const char* open) const {
  const char* close = std::find(open + 1, end_, *open);
  while (end_ - close > 1 && close[1] == *open) close = std::find(close + 2, end_, *open);
  return close;
}

/// Takes the field at `at_`, whose scan stopped at `quote` before the field's end.
std::string_view CsvReader::take_field_with_quote(const char* quote) {
  const char* const begin = at_;
  const auto take_bare = [&] {
    at_ = find_field_end(quote);
    has_odd_quotes_ = true;
    return std::string_view(begin, at_);
  };
  if (*quote != dialect_.quote || !is_all_spaces({begin, quote})) return take_bare();

  const char* const close = find_closing_quote(quote);
  const std::string_view inside(quote + 1, close);
  const std::string_view after = close == end_ ? "" : std::string_view(close + 1, find_field_end(close + 1));
  const bool has_line_break = inside.contains('\n') || inside.contains('\r');
  // After a space, a quote that does not enclose the field is a letter of it.
  if (quote != begin && (close == end_ || has_line_break || !is_all_spaces(after))) return take_bare();

  has_quoted_fields_ = true;
  has_quoted_line_breaks_ |= has_line_break;
  has_odd_quotes_ |= quote != begin || !after.empty();
  if (close == end_) unclosed_quote_ = std::string_view(quote, 1);
  at_ = close == end_ ? end_ : after.end();
  if (is_all_spaces(after) && !inside.contains(*quote)) return inside;
  std::string& field = unescaped_.emplace_back(replace_all(inside, std::string(2, *quote), {quote, 1}));
  return is_all_spaces(after) ? field : field.append(after);
}

void CsvReader::take_line_end() {
  if (at_ == end_) return;
  if (*at_++ == '\n') {
    has_lf_ = true;
  } else if (at_ != end_ && *at_ == '\n') {
    has_crlf_ = true;
    ++at_;
  } else {
    has_lone_cr_ = true;
  }
}

void append_csv_field(std::string& out, std::string_view field, std::string_view delimiter, bool is_only) {
  // Some warehouses take a line of `\.` for the end of the data.
  const bool would_be_no_row = is_only && (field.empty() || field == "\\.");
  const auto is_special = [&](char letter) {
    return letter == '"' || is_line_break(letter) ||
           (delimiter.starts_with(letter) && field.contains(delimiter));
  };
  if (would_be_no_row || std::ranges::any_of(field, is_special)) {
    out += '"' + replace_all(field, "\"", "\"\"") + '"';
  } else {
    out += field;
  }
}

void append_csv_row(std::string& out, std::span<const std::string> fields, std::string_view delimiter) {
  for (const std::string& field : fields) {
    if (&field != fields.data()) out += delimiter;
    append_csv_field(out, field, delimiter, fields.size() == 1);
  }
  out += '\n';
}

}  // namespace lauter::tables
