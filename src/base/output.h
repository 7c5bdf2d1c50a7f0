#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lauter {

/// An unbuffered place for text. What cannot be written is dropped: a closed pipe or a full disk must not
/// stop a run halfway.
class Output {
 public:
  static Output standard_output();
  static Output standard_error();
  /// Creates the file and its folders if need be. Throws an "io-error" Error.
  static Output append_to(const std::string& path);

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text) const;
  /// Whether a person is watching, on a terminal that understands control sequences.
  bool is_terminal() const;
  /// The terminal's width in characters, or 80.
  std::size_t columns() const;

 private:
  explicit Output(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

/// Throws an "io-error" Error if any text for standard output was dropped. A pipe that its reader has closed
/// does not count, since `head` and its like do that once they have enough.
void check_standard_output();

/// Makes a write to a closed pipe, or past the limit on file size, fail instead of ending the process.
/// Child processes are not affected. A write to a standard stream that was closed fails too.
void survive_failed_writes();

int process_id();

}  // namespace lauter
