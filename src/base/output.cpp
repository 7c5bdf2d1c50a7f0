#include "base/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/process.h"

namespace lauter {
namespace {

/// The `errno` of a failed write to standard output, or 0.
std::atomic<int> standard_output_failure = 0;

}  // namespace

Output Output::standard_output() { return Output(STDOUT_FILENO); }

Output Output::standard_error() { return Output(STDERR_FILENO); }

Output Output::append_to(const std::string& path) {
  make_folders(std::string(parent_path(path)));
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw Error("io-error", fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  }
  return Output(descriptor);
}

Output::~Output() {
  if (descriptor_ > STDERR_FILENO) close(descriptor_);
}

void Output::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      if (descriptor_ == STDOUT_FILENO && errno != EPIPE) standard_output_failure = errno;
      return;
    }
  }
}

bool Output::is_terminal() const { return isatty(descriptor_) == 1 && get_env("TERM") != "dumb"; }

std::size_t Output::columns() const {
  winsize size{};
  return ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void check_standard_output() {
  if (standard_output_failure == 0) return;
  throw Error("io-error",
              "cannot write to standard output: " + std::generic_category().message(standard_output_failure))
      .hint("the output is incomplete; make room for it, or send it elsewhere");
}

// A handler, unlike SIG_IGN, does not outlive exec().
void survive_failed_writes() {
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGXFSZ, [](int) {});
  // The next file that is opened would take the number of a closed stream, and get the text meant for it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int process_id() { return getpid(); }

}  // namespace lauter
