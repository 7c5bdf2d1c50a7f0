#include "tables/json_splitter.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "tables/csv_reader.h"

namespace lauter::tables {

void JsonSplitter::add(std::string_view piece) {
  constexpr std::size_t largest_record_bytes = std::size_t{256} << 20U;
  if (std::exchange(is_at_start_, false)) piece = without_utf8_mark(piece);
  if (layout_ == Layout::Lines) {
    add_lines(piece);
  } else {
    for (const char letter : piece) add_letter(letter);
  }
  if (record_.size() > largest_record_bytes) throw Error("invalid-json", "a record is larger than 256 MB");
}

void JsonSplitter::finish() {
  if (is_in_list_ || depth_ > 0 || is_in_string_)
    throw Error("invalid-json", "the JSON breaks off before its end");
  end_record();
}

void JsonSplitter::add_lines(std::string_view piece) {
  for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;
       piece.remove_prefix(end + 1)) {
    if (!record_.empty()) {
      record_ += piece.substr(0, end);
      end_record();
    } else if (const std::string_view record = trim(without_utf8_mark(piece.substr(0, end)));
               !record.empty()) {
      sink_(record, line_);
    }
    record_line_ = ++line_;
  }
  record_ += piece;
}

void JsonSplitter::add_letter(char letter) {
  if (record_.empty()) record_line_ = line_;
  if (letter == '\n') ++line_;
  if (is_in_string_) {
    if (letter == '\n') throw Error("invalid-json", "a JSON string does not end on its line");
    is_in_string_ = is_escaped_ || letter != '"';
    is_escaped_ = !is_escaped_ && letter == '\\';
  } else if (depth_ == 0 && letter == (is_in_list_ ? ']' : '[')) {
    is_in_list_ = !is_in_list_;
    return end_record();
  } else if (depth_ == 0 && (letter == ',' || (letter >= '\0' && letter <= ' '))) {
    return end_record();
  } else if (letter == '{' || letter == '[') {
    ++depth_;
  } else if (letter == '}' || letter == ']') {
    if (--depth_ < 0) throw Error("invalid-json", "a bracket closes that was not opened");
    if (depth_ == 0) {
      record_ += letter;
      return end_record();
    }
  } else {
    is_in_string_ = letter == '"';
  }
  record_ += letter;
}

void JsonSplitter::end_record() {
  // Files that were joined keep their byte order marks.
  if (const std::string_view record = trim(without_utf8_mark(record_)); !record.empty())
    sink_(record, record_line_);
  record_.clear();
}

}  // namespace lauter::tables
