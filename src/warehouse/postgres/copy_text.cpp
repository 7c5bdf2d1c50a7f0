#include "warehouse/postgres/copy_text.h"

#include <algorithm>

namespace lauter::warehouse::postgres {
namespace {

constexpr std::string_view escape_letters = "bfnrtv\\";
constexpr std::string_view escaped_bytes = "\b\f\n\r\t\v\\";

}  // namespace

void split_copy_row(std::span<char> line, std::vector<std::string_view>& cells) {
  cells.clear();
  char* out = line.data();
  char* start = out;
  bool is_null_cell = false;
  for (const char* in = out, *end = in + line.size(); in < end; ++in) {
    if (*in == '\t' || *in == '\n') {
      cells.push_back(is_null_cell ? std::string_view() : std::string_view(start, out));
      start = out;
      is_null_cell = false;
    } else if (*in != '\\') {
      *out++ = *in;
    } else if (*++in == 'N') {
      is_null_cell = true;
    } else {
      const std::size_t known = escape_letters.find(*in);
      *out++ = known == std::string_view::npos ? *in : escaped_bytes[known];
    }
  }
}

char* write_copy_row(TextRow row, std::span<const TypedColumn> columns, char* out) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (is_null(row[column])) {
      out = std::copy_n(R"(\N)", 2, out);
    } else if (columns[column].type.kind == DataType::Kind::Binary) {
      out = std::copy_n(R"(\\x)", 3, out);
    }
    for (const char letter : row[column]) {
      if (letter == '\\' || (letter >= '\b' && letter <= '\r')) {
        *out++ = '\\';
        *out++ = escape_letters[escaped_bytes.find(letter)];
      } else {
        *out++ = letter;
      }
    }
    *out++ = column + 1 == row.size() ? '\n' : '\t';
  }
  return out;
}

}  // namespace lauter::warehouse::postgres
