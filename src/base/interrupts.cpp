#include "base/interrupts.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <tuple>
#include <utility>

#include "base/diagnostic.h"

namespace lauter {
namespace {

enum class Message : char { Interrupted, Ended };

constexpr int repeat_ms = 25;

// Opened once and never closed, since a handler may still be writing to it when a watch ends.
std::array<int, 2> messages = {-1, -1};

std::atomic<bool> was_signalled = false;

/// Orchestrators commonly send SIGKILL five seconds after SIGTERM, or later.
constexpr std::chrono::milliseconds time_to_stop(3000);
constexpr std::chrono::milliseconds time_to_save(1500);

struct CutOff {
  std::mutex mutex;
  std::function<void()> save;
  std::function<void()> end_in_order = [] {};
  std::function<void()> end_at_once = [] {};
};

/// It is never destroyed, since its threads may outlive main().
CutOff& cut_off() {
  static auto* const state = new CutOff;
  return *state;
}

void start_countdown() {
  std::thread([] {
    std::this_thread::sleep_for(time_to_stop);
    const std::lock_guard lock(cut_off().mutex);
    if (cut_off().save) cut_off().save();
    cut_off().end_in_order();
  }).detach();
  // Saving can be stuck too, on a pipe that nobody reads.
  std::thread([] {
    std::this_thread::sleep_for(time_to_stop + time_to_save);
    cut_off().end_at_once();
  }).detach();
}

void save_when_cut_off(std::function<void()> save) {
  const std::lock_guard lock(cut_off().mutex);
  cut_off().save = std::move(save);
}

void open_messages() {
  if (messages[0] >= 0) return;
  if (pipe(messages.data()) != 0) throw Error("io-error", "cannot open a pipe to watch for signals");
  for (int end : messages) fcntl(end, F_SETFD, FD_CLOEXEC);
}

void send(Message message) { std::ignore = write(messages[1], &message, 1); }

void on_signal(int /*signal*/) {
  int saved_errno = errno;
  send(Message::Interrupted);
  errno = saved_errno;
}

void handle_signals_with(void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  sigemptyset(&action.sa_mask);
  // SIGTERM often comes twice: once for the process, and once for its group.
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
}

void watch(const std::function<void()>& on_interrupt) {
  bool interrupted = false;
  while (true) {
    pollfd source = {.fd = messages[0], .events = POLLIN, .revents = 0};
    Message message = {};
    if (poll(&source, 1, interrupted ? repeat_ms : -1) > 0 && read(messages[0], &message, 1) == 1) {
      if (message == Message::Ended) return;
      if (!std::exchange(interrupted, true)) start_countdown();
    }
    if (!interrupted) continue;
    on_interrupt();
    was_signalled = true;
  }
}

}  // namespace

InterruptWatch::InterruptWatch(std::function<void()> on_interrupt, std::function<void()> on_cut_off) {
  open_messages();
  save_when_cut_off(std::move(on_cut_off));
  watcher_ = std::thread(watch, std::move(on_interrupt));
  handle_signals_with(on_signal);
}

InterruptWatch::~InterruptWatch() {
  if (!was_signalled) handle_signals_with(SIG_DFL);
  send(Message::Ended);
  watcher_.join();
  save_when_cut_off({});
}

void end_when_cut_off(std::function<void()> in_order, std::function<void()> at_once) {
  cut_off().end_in_order = std::move(in_order);
  cut_off().end_at_once = std::move(at_once);
}

bool was_interrupted() { return was_signalled; }

bool sleep_unless_interrupted(std::chrono::milliseconds duration) {
  const auto end = std::chrono::steady_clock::now() + duration;
  while (!was_signalled && std::chrono::steady_clock::now() < end) poll(nullptr, 0, repeat_ms);
  return !was_signalled;
}

}  // namespace lauter
