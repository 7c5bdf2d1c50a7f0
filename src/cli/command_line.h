#pragma once

#include <span>
#include <string>

#include "base/value.h"
#include "cli/command_table.h"
#include "project/options.h"

namespace lauter::cli {

/// What the user typed.
struct CommandLine {
  enum class Request : std::uint8_t { Run, Help, Version };

  Request request = Request::Run;
  /// Null only if the request is not to run.
  const CommandSpec* command = nullptr;
  /// The words of the command, or only the first of them, as in `docs --help`.
  std::string command_words = {};
  /// A dict of options.
  Value given = Value::dict();
};

/// Reads the arguments that follow the program's name. Throws an Error for any that it does not know.
CommandLine read_command_line(std::span<const std::string> arguments);

/// The options of a command line that asks to run: its flags, over the environment, over the defaults.
project::Options options_of(const CommandLine& line);

}  // namespace lauter::cli
