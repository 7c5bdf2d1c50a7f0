#include <fmt/format.h>

#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>
#include <string>
#include <vector>

#include "base/dotenv.h"
#include "base/files.h"
#include "base/interrupts.h"
#include "base/output.h"
#include "cli/allocation.h"
#include "cli/command_line.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/option_checks.h"
#include "cli/run_reporter.h"
#include "context/secrets.h"
#include "parse/parse.h"

namespace lauter::cli {
namespace {

/// dbt's exit codes.
enum class Exit : std::uint8_t { Success = 0, NodesFailed = 1, CouldNotRun = 2 };

constexpr std::size_t piped_help_columns = 110;

/// Explains the exception that is being handled.
std::vector<Diagnostic> current_diagnostics() {
  try {
    throw;
  } catch (const Errors& errors) {
    return errors.diagnostics();
  } catch (const Error& error) {
    return {error.diagnostic()};
  } catch (const std::bad_alloc&) {
    return {{.code = "out-of-memory", .message = "this needs more memory than the process may have"}};
  } catch (const std::exception& error) {
    return {
        {.code = "internal", .message = error.what(), .hint = "this is a fault in lauter; please report it"}};
  }
}

void print_to_standard_error(const Diagnostic& diagnostic) {
  Output::standard_error().write(context::scrub_secrets(format_diagnostic(diagnostic)) + "\n");
}

/// Reads the nearest .env file at or above the working folder. Its text may be secret, so none is shown.
void load_dotenv() {
  const std::string start = absolute_path(".") + "/";
  for (std::size_t end = start.size(); end-- > 0;) {
    if (start[end] != '/') continue;
    const std::string path = start.substr(0, end) + "/.env";
    if (!is_file(path)) continue;
    for (const std::uint32_t line : apply_dotenv(read_file(path))) {
      print_to_standard_error({.severity = Severity::Warning,
                               .code = "invalid-dotenv",
                               .message = fmt::format("skipped line {} of {}", line, path),
                               .hint = "write it as NAME=value"});
    }
    return;
  }
}

void load_project(context::Invocation& invocation) {
  parse::load_root_project(invocation);
  const project::Package& root = invocation.settings.root();
  const std::string log_path = join_path(root.root, root.config.get("log-path").string_or("logs"));
  invocation.options.set_defaults(Value::dict({{"log_path", log_path}}));
}

Exit run_command(const CommandSpec& command, context::Invocation& invocation, Console& console) {
  try {
    if (command.needs_project == NeedsProject::Yes) load_project(invocation);
    console.start();
    RunReporter reporter(console, invocation);
    return command.run(invocation, reporter) == commands::Outcome::Success ? Exit::Success
                                                                           : Exit::NodesFailed;
  } catch (const std::exception&) {
    for (const Diagnostic& diagnostic : current_diagnostics()) {
      console.info("Formatting", "");
      console.report("MainEncounteredError", diagnostic);
    }
    return Exit::CouldNotRun;
  }
}

void report_completion(const CommandSpec& command, const context::Invocation& invocation, Exit exit) {
  const Micros now = now_utc();
  const double seconds = static_cast<double>(now - invocation.started_at) / micros_per_second;
  invocation.events.emit({Level::Debug, "CommandCompleted",
                          fmt::format("Exit code {} after {:.3f}s", static_cast<int>(exit), seconds),
                          Value::dict({{"command", fmt::format("lauter {}", command.words)},
                                       {"completed_at", format_utc(now)},
                                       {"elapsed", seconds},
                                       {"success", exit == Exit::Success}})});
}

/// A command whose output was lost has failed, whatever else it did.
Exit with_output_checked(Exit exit) {
  try {
    check_standard_output();
    return exit;
  } catch (const Error& error) {
    print_to_standard_error(error.diagnostic());
    return Exit::CouldNotRun;
  }
}

/// Two threads may get here, if the command ends just as it is cut off. The second waits for the end.
[[noreturn]] void end_process(const CommandSpec& command, const context::Invocation& invocation,
                              Console& console, Exit exit) {
  static std::mutex ending;
  ending.lock();
  exit = with_output_checked(exit);
  report_completion(command, invocation, exit);
  console.flush();
  // Freeing a large manifest piece by piece would take as long as reading it did.
  std::_Exit(static_cast<int>(exit));
}

[[noreturn]] void run_and_exit(const CommandLine& line) {
  load_dotenv();
  Console console;
  context::Invocation invocation(options_of(line), console);
  check_options(invocation.options);
  console.attach(invocation);
  const auto end_in_order = [&] {
    console.screen().show_status("");
    console.report(
        "MainEncounteredError",
        {.code = "interrupted",
         .message = "the run was interrupted, and ended without waiting longer for the warehouse",
         .hint = "what was running may still commit; `lauter retry` runs it again with what is left"});
    end_process(*line.command, invocation, console, Exit::CouldNotRun);
  };
  end_when_cut_off(end_in_order, [] { std::_Exit(static_cast<int>(Exit::CouldNotRun)); });
  end_process(*line.command, invocation, console, run_command(*line.command, invocation, console));
}

/// The text that the arguments ask for. If they ask for a command instead, this does not return.
std::string answer_or_run(std::span<const std::string> arguments) {
  if (!arguments.empty() && arguments[0] == "__complete") return completions(arguments.subspan(1));
  const CommandLine line = read_command_line(arguments);
  if (line.request == CommandLine::Request::Version) return version_text();
  if (line.request == CommandLine::Request::Help) {
    const Output screen = Output::standard_output();
    return help_text(line.command_words, screen.is_terminal() ? screen.columns() : piped_help_columns);
  }
  if (line.command->run) run_and_exit(line);
  return std::string(completion_script(line.given.get("shell").string_or("")));
}

Exit run(const std::vector<std::string>& arguments) {
  survive_failed_writes();
  try {
    Output::standard_output().write(answer_or_run(arguments));
    return with_output_checked(Exit::Success);
  } catch (const std::exception&) {
    for (const Diagnostic& diagnostic : current_diagnostics()) print_to_standard_error(diagnostic);
    return Exit::CouldNotRun;
  }
}

}  // namespace
}  // namespace lauter::cli

int main(int count, char** arguments) {
  return static_cast<int>(lauter::cli::run({arguments + 1, arguments + count}));
}
