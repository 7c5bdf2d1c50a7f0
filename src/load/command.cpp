#include <fmt/format.h>

#include "base/process.h"
#include "load/json_part.h"
#include "load/placeholders.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

/// The end of what a program wrote to standard error, in whole lines.
std::string last_words(std::string_view errors) {
  constexpr std::size_t shown_lines = 12;
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(errors), '\n')) lines.push_back(printable(line));
  return join(std::span(lines).last(std::min(lines.size(), shown_lines)), "\n");
}

}  // namespace

void run_program(Workspace& work, const ProcessSpec& spec, const PieceSink& on_output) {
  const std::string name = fmt::format("`{}`", join(spec.arguments, " "));
  work.log("Running " + name);
  const ProcessResult result = stream_process(spec, on_output);
  if (!result.errors.empty()) work.log(printable(result.errors));
  if (result.exit_code == 0) return;
  Error error("command-failed",
              fmt::format("{} ended with exit code {}, so nothing was loaded", name, result.exit_code));
  if (!trim(result.errors).empty()) error.note(last_words(result.errors));
  throw error.hint("run it by hand in the project's folder");
}

Parts read_command(Workspace& work, const CommandSource& source, const Cursor& cursor) {
  Placeholders placeholders{.places = work.settings.places, .cursor = cursor.start({})};
  ProcessSpec spec{.arguments = {}, .folder = work.root, .ends_its_children = true};
  for (const Value& argument : source.arguments)
    spec.arguments.push_back(placeholders.fill(argument, "from.command"));
  for (const auto& [name, value] : source.environment)
    spec.environment.emplace_back(name, placeholders.fill(value, "from.env." + name));
  if (placeholders.cursor || get_env("LAUTER_CURSOR"))
    spec.environment.emplace_back("LAUTER_CURSOR", placeholders.cursor.value_or(""));

  auto part = std::make_unique<JsonPart>(work, fmt::format("the output of `{}`", join(spec.arguments, " ")));
  part->add_stream(tables::JsonSplitter::Layout::Lines,
                   [&](const PieceSink& sink) { run_program(work, spec, sink); });
  part->finish();
  return only(std::move(part));
}

}  // namespace lauter::load
