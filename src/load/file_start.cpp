#include "load/file_start.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/decoding.h"
#include "base/text.h"
#include "tables/csv_reader.h"

namespace lauter::load {

std::string first_piece(const std::string& path, const std::string& encoding) {
  struct Enough {};
  std::string start;
  try {
    read_decoded(path, encoding, [&](std::string_view piece) {
      start = piece;
      throw Enough();
    });
  } catch (const Enough&) {
    return start;
  }
  return {};
}

void check_byte_order_mark(const InputFile& file) {
  using namespace std::string_view_literals;
  struct Mark {
    std::string_view bytes;
    std::string_view encoding;
    /// The names that suit it, without their dashes.
    std::string_view names;
  };
  constexpr Mark marks[] = {{tables::utf8_mark, "UTF-8", ""},
                            {"\xFF\xFE\0\0"sv, "UTF-32", "utf32 utf32le ucs4 ucs4le"},
                            {"\0\0\xFE\xFF"sv, "UTF-32", "utf32 utf32be ucs4 ucs4be"},
                            {"\xFF\xFE", "UTF-16", "utf16 utf16le ucs2 ucs2le unicodelittle"},
                            {"\xFE\xFF", "UTF-16", "utf16 utf16be ucs2 ucs2be unicodebig"}};
  const std::string start = first_piece(file.path, {});
  const auto* const mark =
      std::ranges::find_if(marks, [&](const Mark& one) { return start.starts_with(one.bytes); });
  if (mark == std::end(marks) ||
      std::ranges::contains(split(mark->names, ' '), replace_all(file.encoding, "-", "")))
    return;
  throw Error("invalid-encoding",
              fmt::format("{} starts with the byte order mark of {}, but is read as {}", file.name,
                          mark->encoding, file.encoding.empty() ? "UTF-8" : file.encoding))
      .hint(fmt::format(
          "set `encoding` to {}, or save all files of this load in one encoding; nothing was loaded",
          to_lower(mark->encoding)));
}

}  // namespace lauter::load
