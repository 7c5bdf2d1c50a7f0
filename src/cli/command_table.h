#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "commands/commands.h"

namespace lauter::cli {

enum class NeedsProject : std::uint8_t { No, Yes };

struct CommandSpec {
  /// As typed: "build", "docs generate".
  std::string_view words;
  /// dbt's name for it in `flags.WHICH` and run_results.json.
  std::string_view which;
  /// Null for `completion`, which is about the command line itself.
  commands::Command* run;
  /// Empty for another spelling of a command, which help leaves out.
  std::string_view summary;
  /// What follows `words` in a typical use.
  std::string_view example = {};
  /// The option that takes the one word that is not a flag, if the command has one.
  std::string_view operand = {};
  NeedsProject needs_project = NeedsProject::Yes;
};

std::span<const CommandSpec> command_table();
/// The commands of two words whose first is `word`, without their aliases.
std::vector<const CommandSpec*> command_group(std::string_view word);
/// Null if there is none that is typed so.
const CommandSpec* find_command(std::string_view words);

}  // namespace lauter::cli
