#include "base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "base/descriptor.h"
#include "base/diagnostic.h"

namespace lauter {
namespace {

[[noreturn]] void cannot_start(std::string_view program, int code) {
  throw Error("cannot-start",
              fmt::format("cannot start {}: {}", program, std::generic_category().message(code)));
}

struct Pipe {
  Descriptor reader{-1};
  Descriptor writer{-1};

  explicit Pipe(std::string_view program) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot_start(program, errno);
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }
};

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> child_variables(const Environment& added) {
  Environment all = environment();
  std::erase_if(all, [&](const auto& own) {
    return std::ranges::contains(added, own.first, &Environment::value_type::first);
  });
  all.append_range(added);
  std::vector<std::string> lines;
  for (const auto& [name, value] : all) lines.push_back(fmt::format("{}={}", name, value));
  return lines;
}

/// A stream that is -1 is /dev/null. `group` is the process group to join: 0 for a new one, nothing for ours.
pid_t spawn(const ProcessSpec& spec, std::array<int, 3> streams, std::optional<pid_t> group) {
  std::vector<std::string> arguments = spec.arguments;
  // posix_spawn has no portable way to change folder, so a shell does it; the arguments pass through unread.
  if (!spec.folder.empty())
    arguments.insert(arguments.begin(), {"sh", "-c", R"(cd -- "$0" && exec "$@")", spec.folder});
  std::vector<std::string> variables = child_variables(spec.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int stream : streams) {
    stream < 0 ? posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0)
               : posix_spawn_file_actions_adddup2(&actions, stream, number);
    ++number;
  }
  // The child must not inherit the signals that this thread blocks.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setpgroup(&attributes, group.value_or(0));
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (group ? POSIX_SPAWN_SETPGROUP : 0));

  pid_t child = 0;
  const int code = posix_spawnp(&child, arguments.front().c_str(), &actions, &attributes,
                                null_terminated(arguments).data(), null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) cannot_start(spec.arguments.front(), code);
  return child;
}

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

void reap(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// A process group that does not outlive this object, or this process. Its leader is a shell that waits for
/// a pipe from us to close, which happens even if we are killed, and then kills the group.
class ProcessGroup {
 public:
  explicit ProcessGroup(std::string_view program)
      : lifeline_(program),
        leader_(spawn({{"/bin/sh", "-c", "trap '' HUP TERM TTIN TTOU; read -r line; kill -s KILL 0"}},
                      {lifeline_.reader.get(), -1, -1}, 0)) {}
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    reap(leader_);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  pid_t id() const { return leader_; }

 private:
  Pipe lifeline_;
  pid_t leader_;
};

/// A running program, which ends with this object at the latest.
class Child {
 public:
  Child(const ProcessSpec& spec, int output, int errors) : name_(spec.arguments.front()) {
    if (spec.ends_its_children) group_.emplace(name_);
    id_ = spawn(spec, {-1, output, errors}, group_ ? std::optional(group_->id()) : std::nullopt);
  }
  ~Child() {
    // A tunnel or a container needs a moment to clean up.
    if (group_) kill(-group_->id(), SIGTERM);
    for (const auto end = Clock::now() + 1s;
         group_ && !has_ended() && !wants_terminal_ && Clock::now() < end;)
      std::this_thread::sleep_for(1ms);
    if (exit_code_) return;
    kill(id_, SIGKILL);
    reap(id_);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Nothing while it runs. Throws if it waits for a terminal that it cannot have.
  std::optional<int> exit_code() {
    if (has_ended() || !wants_terminal_) return exit_code_;
    throw Error("command-failed",
                fmt::format("{} asks for something at the terminal, where it cannot", name_))
        .hint("give it its password or key through a variable, a file or an agent");
  }

 private:
  bool has_ended() {
    if (exit_code_) return true;
    int status = 0;
    const pid_t changed = waitpid(id_, &status, WNOHANG | (group_ ? WUNTRACED : 0));
    if (changed == 0) return false;
    if (WIFSTOPPED(status)) {
      wants_terminal_ = WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU;
      return false;
    }
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return true;
  }

  std::string name_;
  std::optional<ProcessGroup> group_;
  pid_t id_ = 0;
  std::optional<int> exit_code_;
  bool wants_terminal_ = false;
};

/// Reads a pipe a piece at a time.
class PipeReader {
 public:
  explicit PipeReader(const Pipe& pipe) : stream_{pipe.reader.get(), POLLIN, 0} {}

  bool is_at_end() const { return stream_.fd < 0; }
  /// Empty if nothing comes for a moment. The text is valid until the next call.
  std::string_view next() {
    if (poll(&stream_, 1, is_at_end() ? 1 : 100) <= 0) return "";
    const ssize_t count = read(stream_.fd, buffer_.data(), buffer_.size());
    if (count == 0 || (count < 0 && errno != EINTR)) stream_.fd = -1;
    return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  }

 private:
  pollfd stream_;
  std::array<char, 65536> buffer_{};
};

/// On a thread of its own, or a program that logs much would block while its output is being worked on.
void collect_errors(const std::stop_token& ended, const Pipe& pipe, std::string& kept) {
  constexpr std::size_t kept_bytes = 1 << 20;
  PipeReader reader(pipe);
  // Once the program has ended, all that it wrote is in the pipe, which one more piece empties.
  for (bool is_last = false; !is_last && !reader.is_at_end();) {
    is_last = ended.stop_requested();
    kept += reader.next();
    if (kept.size() > 2 * kept_bytes) kept.erase(0, kept.find('\n', kept_bytes));
  }
}

}  // namespace

std::optional<std::string> get_env(std::string_view name) {
  const char* value = std::getenv(std::string(name).c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

Environment environment() {
  Environment variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view line = *entry;
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos)
      variables.emplace_back(line.substr(0, equals), line.substr(equals + 1));
  }
  return variables;
}

ProcessResult run_process(const ProcessSpec& spec) {
  std::string output;
  ProcessResult result = stream_process(spec, [&](std::string_view piece) { output += piece; });
  result.output = std::move(output);
  return result;
}

ProcessResult stream_process(const ProcessSpec& spec,
                             const std::function<void(std::string_view)>& on_output) {
  Pipe output(spec.arguments.front());
  Pipe errors(spec.arguments.front());
  ProcessResult result;
  {
    const std::jthread collector(collect_errors, std::cref(errors), std::ref(result.errors));
    Child child(spec, output.writer.get(), errors.writer.get());
    output.writer.reset();
    errors.writer.reset();

    // What the program has left running holds the pipe open. It may be a filter with the last of the output,
    // so it is given up on only when it has been silent for a while.
    constexpr auto patience = 2s;
    PipeReader reader(output);
    for (auto last_heard = Clock::now(); !reader.is_at_end() || !child.exit_code();) {
      const std::string_view piece = reader.next();
      on_output(piece);
      if (!piece.empty() || !child.exit_code()) last_heard = Clock::now();
      if (spec.ends_its_children && Clock::now() - last_heard > patience) break;
    }
    result.exit_code = child.exit_code().value();
  }
  return result;
}

}  // namespace lauter
