#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"

// For files that are too large to hold. What fails throws an "io-error" Error that names the path.

namespace lauter {

/// Writes a new file through a buffer. Not thread-safe.
class FileWriter {
 public:
  explicit FileWriter(std::string path);

  /// Room for that many bytes, of which advance() then keeps the first few.
  char* reserve(std::size_t bytes) {
    if (buffer_.size() - used_ < bytes) make_room(bytes);
    return buffer_.data() + used_;
  }
  void advance(std::size_t bytes) { used_ += bytes; }
  void write(std::string_view bytes) { advance(bytes.copy(reserve(bytes.size()), bytes.size())); }
  /// Without it, the file lacks its end.
  void close();

 private:
  void make_room(std::size_t bytes);

  std::string path_;
  Descriptor file_;
  std::string buffer_;
  std::size_t used_ = 0;
};

using PieceSink = std::function<void(std::string_view piece)>;

/// Hands a file's bytes from `begin` up to `end` to `sink`, in pieces.
void read_pieces(const std::string& path, const PieceSink& sink, std::uint64_t begin = 0,
                 std::uint64_t end = UINT64_MAX);

/// At most that many bytes from its start.
std::string read_file_start(const std::string& path, std::size_t bytes);

/// Text that changes whenever the file may have: its size and its times.
std::string file_stamp(const std::string& path);
/// A quick digest of the content, which is not meant to resist attack.
std::string file_digest(const std::string& path);
/// What file_digest() would give if the file ended after each of these lengths, which must not descend.
std::vector<std::string> digests_of_starts(const std::string& path, std::span<const std::uint64_t> lengths);

}  // namespace lauter
