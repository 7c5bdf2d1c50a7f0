#pragma once

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lauter::tables {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// `text` without the byte order marks that it starts with.
std::string_view without_utf8_mark(std::string_view text);

struct CsvDialect {
  /// Never empty.
  std::string delimiter = ",";
  /// Nothing if no field is quoted. Inside a quoted field it is written twice.
  std::optional<char> quote = '"';
};

/// Splits CSV text into rows, and notes what a stricter reader would trip on. It reads as Python's csv module
/// does, except that spaces around a quoted field are not part of the field.
class CsvReader {
 public:
  /// `text` must outlive the reader.
  CsvReader(std::string_view text, CsvDialect dialect);

  /// Moves to the next row; false at the end.
  bool next();
  /// Without their quotes, and valid until next(). An empty field that is not quoted has null data().
  const std::vector<std::string_view>& fields() const { return fields_; }
  /// The row as it stands in the text, without its line ending.
  std::string_view row_text() const { return row_text_; }
  /// The text after the row and its line ending.
  std::string_view rest() const { return {at_, end_}; }
  /// Whether the row has nothing but white space.
  bool is_blank() const;
  /// Whether it has nothing but white space and delimiters.
  bool is_empty() const;
  /// Gives a short row `width` fields, by adding empty ones.
  void pad(std::size_t width) { fields_.resize(width); }
  /// Makes the row `width` empty fields.
  void blank_out(std::size_t width) { fields_.assign(width, {}); }

  // What the rows so far have shown.

  /// A quote that is never closed. The row that holds it is the last.
  std::optional<std::string_view> unclosed_quote() const { return unclosed_quote_; }
  bool has_quoted_fields() const { return has_quoted_fields_; }
  /// Whether a quote stands anywhere but around a whole field.
  bool has_odd_quotes() const { return has_odd_quotes_; }
  bool has_quoted_line_breaks() const { return has_quoted_line_breaks_; }
  /// Whether there are lines that end in a lone CR, or both LF and CRLF.
  bool has_odd_line_ends() const { return has_lone_cr_ || (has_lf_ && has_crlf_); }
  bool has_crlf() const { return has_crlf_; }

 private:
  const char* find_stop(const char* from) const;
  const char* find_field_end(const char* from) const;
  const char* find_closing_quote(const char* open) const;
  bool is_delimiter(const char* at) const;
  std::string_view take_field_with_quote(const char* quote);
  void take_line_end();

  CsvDialect dialect_;
  const char* at_;
  const char* end_;
  /// A scan that starts before this meets a line feed, and so need not watch for the end of the text.
  const char* lines_end_;
  /// True for the bytes that may end a bare field or start a quoted one.
  std::array<bool, 256> is_stop_{};
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
  std::string_view row_text_;
  std::optional<std::string_view> unclosed_quote_;
  bool has_quoted_fields_ = false;
  bool has_odd_quotes_ = false;
  bool has_quoted_line_breaks_ = false;
  bool has_lf_ = false;
  bool has_crlf_ = false;
  bool has_lone_cr_ = false;
};

/// Appends a field, with quotes if it needs them. A row's only field needs them even when it is empty.
void append_csv_field(std::string& out, std::string_view field, std::string_view delimiter, bool is_only);
/// Appends a row and a newline.
void append_csv_row(std::string& out, std::span<const std::string> fields, std::string_view delimiter);

}  // namespace lauter::tables
