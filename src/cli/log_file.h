#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "base/output.h"
#include "cli/ticker.h"

namespace lauter::cli {

/// dbt.log. Text is gathered and written ten times a second, so that workers never wait for the disk and a
/// slow query can still be seen while it runs. Thread-safe.
class LogFile {
 public:
  /// A file that has reached `max_bytes`, unless that is 0, first makes way as dbt.log.1.
  /// Throws an "io-error" Error.
  LogFile(const std::string& folder, std::uint64_t max_bytes);
  ~LogFile();

  void append(std::string_view text);
  void flush();

 private:
  Output file_;
  std::mutex writing_;
  std::mutex gathering_;
  std::string pending_;
  Ticker flusher_{[this] { flush(); }};
};

}  // namespace lauter::cli
