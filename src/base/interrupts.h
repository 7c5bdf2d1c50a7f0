#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace lauter {

/// While it lives, the first SIGINT or SIGTERM does not end the process; a second of that kind does.
/// At most one may exist at a time.
class InterruptWatch {
 public:
  /// After a signal, another thread calls `on_interrupt` again and again until the watch ends, so that it
  /// also reaches work that had not yet begun.
  explicit InterruptWatch(std::function<void()> on_interrupt);
  ~InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

 private:
  std::thread watcher_;
};

/// Whether a watch has caught a signal.
bool was_interrupted();

/// Sleeps, but gives false as soon as a watch has caught a signal.
bool sleep_unless_interrupted(std::chrono::milliseconds duration);

}  // namespace lauter
