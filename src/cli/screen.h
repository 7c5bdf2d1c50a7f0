#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/output.h"

namespace lauter::cli {

/// Where the log goes, with one line at the bottom that can be redrawn. Thread-safe.
class Screen {
 public:
  bool is_terminal() const { return is_terminal_; }

  /// Chooses between standard error and standard output. Call before anything is written.
  void use_standard_error(bool uses_it);

  /// Adds whole lines above the status line.
  void write(std::string_view lines);
  /// Replaces the status line, or removes it if `text` is empty. Only for a terminal.
  void show_status(std::string_view text);

 private:
  Output standard_output_ = Output::standard_output();
  Output standard_error_ = Output::standard_error();
  const Output* output_ = &standard_output_;
  bool is_terminal_ = output_->is_terminal();
  std::mutex mutex_;
  std::string status_;
};

/// The values are those of ANSI's control sequences.
enum class Tint : std::uint8_t { Dim = 2, Red = 31, Green = 32, Yellow = 33 };

std::string paint(std::string_view text, Tint tint, Colour colour);

/// `text`, cut to `width` columns with an ellipsis if it is longer.
std::string fit(std::string_view text, std::size_t width);

}  // namespace lauter::cli
