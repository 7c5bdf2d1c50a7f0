#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lauter {

using Environment = std::vector<std::pair<std::string, std::string>>;

std::optional<std::string> get_env(std::string_view name);
/// Every variable of this process.
Environment environment();

struct ProcessSpec {
  /// The program, which is looked up on PATH, and its arguments. No shell is involved.
  std::vector<std::string> arguments;
  /// The working folder; ours if empty.
  std::string folder = {};
  /// Added to our own variables.
  Environment environment = {};
  /// Whether it gets a process group of its own, all of which ends when it does, when we give up on it, and
  /// when we are killed. Such a program cannot ask anything at the terminal.
  bool ends_its_children = false;
};

struct ProcessResult {
  /// 128 plus the signal's number if one killed it.
  int exit_code = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end, with nothing on its input. Throws a "cannot-start" Error if it does not start;
/// with a `folder`, a missing program shows as exit code 127 instead.
ProcessResult run_process(const ProcessSpec& spec);
/// The same, but `on_output` gets the output as it comes, and empty text now and then while none does. If it
/// throws, the program is killed. Only the last megabyte or so of the errors is kept.
ProcessResult stream_process(const ProcessSpec& spec, const std::function<void(std::string_view)>& on_output);

}  // namespace lauter
