#include "base/interrupts.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <tuple>

#include "base/diagnostic.h"

namespace lauter {
namespace {

enum class Message : char { Interrupted, Ended };

constexpr int repeat_ms = 25;

// Opened once and never closed, since a handler may still be writing to it when a watch ends.
std::array<int, 2> messages = {-1, -1};

std::atomic<bool> was_signalled = false;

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
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigemptyset(&action.sa_mask);
  for (int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void watch(const std::function<void()>& on_interrupt) {
  bool interrupted = false;
  while (true) {
    pollfd source = {.fd = messages[0], .events = POLLIN, .revents = 0};
    Message message = {};
    if (poll(&source, 1, interrupted ? repeat_ms : -1) > 0 && read(messages[0], &message, 1) == 1) {
      if (message == Message::Ended) return;
      interrupted = true;
    }
    if (!interrupted) continue;
    on_interrupt();
    was_signalled = true;
  }
}

}  // namespace

InterruptWatch::InterruptWatch(std::function<void()> on_interrupt) {
  open_messages();
  watcher_ = std::thread(watch, std::move(on_interrupt));
  handle_signals_with(on_signal);
}

InterruptWatch::~InterruptWatch() {
  handle_signals_with(SIG_DFL);
  send(Message::Ended);
  watcher_.join();
}

bool was_interrupted() { return was_signalled; }

bool sleep_unless_interrupted(std::chrono::milliseconds duration) {
  const auto end = std::chrono::steady_clock::now() + duration;
  while (!was_signalled && std::chrono::steady_clock::now() < end) poll(nullptr, 0, repeat_ms);
  return !was_signalled;
}

}  // namespace lauter
