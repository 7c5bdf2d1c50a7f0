#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace lauter {

/// While it lives, SIGINT and SIGTERM ask the work to stop, and only a second SIGINT ends the process at
/// once. At most one may exist at a time.
///
/// Work may be stuck where nothing can reach it, as in a driver whose server has gone silent. So if the
/// process still runs three seconds after a signal, with or without the watch, it is cut off.
class InterruptWatch {
 public:
  /// After a signal, another thread calls `on_interrupt` again and again until the watch ends, so that it
  /// also reaches work that had not yet begun.
  /// `on_cut_off` saves what it can before the process is cut off, while the work may still be running.
  explicit InterruptWatch(std::function<void()> on_interrupt, std::function<void()> on_cut_off = {});
  ~InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

 private:
  std::thread watcher_;
};

/// Names the functions that end the process when it is cut off: `in_order` may still write, and `at_once`
/// is called if that or the saving is stuck too. Call this before any watch exists.
void end_when_cut_off(std::function<void()> in_order, std::function<void()> at_once);

/// Whether a watch has caught a signal.
bool was_interrupted();

/// Sleeps, but gives false as soon as a watch has caught a signal.
bool sleep_unless_interrupted(std::chrono::milliseconds duration);

}  // namespace lauter
