#include "cli/screen.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

namespace lauter::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

/// The terminal echoes an interrupt as ^C, which must not push the cursor to the next line.
constexpr std::size_t free_columns = 3;

/// The longest start of `text` that fills at most `width` columns.
std::string_view leading_columns(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  for (std::size_t filled = 0; end < text.size();) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + end),
                                       static_cast<utf8proc_ssize_t>(text.size() - end), &code);
    filled += static_cast<std::size_t>(utf8proc_charwidth(code));
    if (size <= 0 || filled > width) break;
    end += static_cast<std::size_t>(size);
  }
  return text.substr(0, end);
}

}  // namespace

void Screen::use_standard_error(bool uses_it) {
  output_ = uses_it ? &standard_error_ : &standard_output_;
  is_terminal_ = output_->is_terminal();
}

void Screen::write(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  if (status_.empty()) {
    output_->write(lines);
  } else {
    output_->write(fmt::format("{}{}{}", erase_line, lines, status_));
  }
}

void Screen::show_status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (text.empty() && status_.empty()) return;
  status_ = fit(text, std::max(output_->columns(), free_columns) - free_columns);
  output_->write(fmt::format("{}{}", erase_line, status_));
}

std::string paint(std::string_view text, Tint tint, Colour colour) {
  if (colour == Colour::Off) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(tint), text);
}

std::string fit(std::string_view text, std::size_t width) {
  if (leading_columns(text, width).size() == text.size()) return std::string(text);
  return fmt::format("{}…", leading_columns(text, std::max(width, 1uz) - 1));
}

}  // namespace lauter::cli
