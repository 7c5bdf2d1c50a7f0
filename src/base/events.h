#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/value.h"

namespace lauter {

enum class Level : std::uint8_t { Debug, Info, Warn, Error };

/// One line of the log. It borrows everything, for the duration of EventSink::emit().
struct Event {
  Level level = Level::Info;
  /// Stable and in Pascal case, such as "SQLQuery"; JSON logs carry it.
  std::string_view name = {};
  std::string_view message = {};
  /// A dict of details for JSON logs, or undefined.
  Value data = {};
  /// The sender has hidden the secrets in `message`, in a way that keeps it whole for a program.
  bool is_scrubbed = false;
};

/// Where every layer sends what the user may want to read. Thread-safe.
class EventSink {
 public:
  virtual ~EventSink() = default;

  virtual void emit(const Event& event) = 0;
  /// A command's product, such as a listing: printed bare, and even when asked to be quiet.
  virtual void print(const Event& event) = 0;
  /// Reports a warning under the event name `name`. Throws it as an Error instead if the user asked for
  /// that, and drops it if they silenced it.
  virtual void warn(std::string_view name, Diagnostic warning) = 0;
  /// Whether the user asked for warnings of this name to be errors.
  virtual bool is_error(std::string_view name) const = 0;

  void debug(std::string_view name, std::string_view message) { emit({Level::Debug, name, message}); }
  void info(std::string_view name, std::string_view message) { emit({Level::Info, name, message}); }
};

}  // namespace lauter
