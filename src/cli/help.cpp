#include "cli/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/version.h"
#include "cli/command_table.h"
#include "cli/flag_table.h"
#include "project/options.h"

namespace lauter::cli {
namespace {

/// Lays out paragraphs, and terms with their meanings.
class HelpPage {
 public:
  explicit HelpPage(std::size_t columns) : columns_(columns), margin_(columns < 80 ? 8 : 36) {}

  void paragraph(std::string_view words) {
    if (!text.empty()) text += '\n';
    wrap("", words, 0);
  }

  void row(std::string_view term, std::string_view meaning) {
    const std::string start = fmt::format("  {}", term);
    if (start.size() >= margin_) text += start + '\n';
    wrap(start.size() >= margin_ ? "" : start, meaning, margin_);
  }

  std::string text;

 private:
  void wrap(std::string_view start, std::string_view words, std::size_t margin) {
    std::string line = fmt::format("{:{}}", start, margin);
    for (const std::string_view word : split(words, ' ')) {
      if (line.size() > margin && count_characters(line) + count_characters(word) >= columns_) {
        text += std::exchange(line, std::string(margin, ' ')) + '\n';
      }
      line.append(line.size() > margin ? " " : "").append(word);
    }
    text += line + '\n';
  }

  std::size_t columns_;
  std::size_t margin_;
};

std::string_view placeholder(FlagKind kind) {
  switch (kind) {
    case FlagKind::Switch:
      return "";
    case FlagKind::Integer:
      return " N";
    case FlagKind::List:
      return " VALUE...";
    case FlagKind::Mapping:
      return " YAML";
    case FlagKind::Time:
      return " TIME";
    case FlagKind::Text:
      break;
  }
  return " VALUE";
}

void add_flag(HelpPage& page, const Flag& flag) {
  const bool has_short_form = flag.aliases.size() > 1 && flag.aliases[1] != '-';
  const bool is_on = flag.kind == FlagKind::Switch && flag.fallback == "true";
  const std::string term =
      fmt::format("{:4}{}{}", has_short_form ? fmt::format("{},", flag.aliases.substr(0, 2)) : "",
                  flag.spelling().insert(2, is_on ? "[no-]" : ""), placeholder(flag.kind));
  std::string meaning(flag.help);
  if (!flag.choices.empty()) meaning += fmt::format(" ({})", replace_all(flag.choices, " ", ", "));
  const std::string_view fallback = flag.kind == FlagKind::Switch ? "" : flag.fallback.value_or("");
  if (!fallback.empty()) meaning += fmt::format(" [{}]", fallback);
  page.row(term, meaning);
}

/// With an empty `which`, the global flags.
void add_flags(HelpPage& page, std::string_view title, std::string_view which) {
  bool is_first = true;
  for (const Flag& flag : flag_table()) {
    const bool is_listed = which.empty() ? flag.commands.empty() : has_word(flag.commands, which);
    if (!is_listed || flag.help.empty()) continue;
    if (std::exchange(is_first, false)) page.paragraph(title);
    add_flag(page, flag);
  }
}

void describe_program(HelpPage& page) {
  page.paragraph("Loads raw data and builds a dbt project.");
  page.paragraph("Usage: lauter [FLAGS] COMMAND [FLAGS]");
  page.paragraph("Commands:");
  for (const CommandSpec& command : command_table()) {
    if (!command.summary.empty()) page.row(command.words, command.summary);
  }
  add_flags(page, "Global flags, before or after the command:", "");
  page.row("-V, --version", "Print the version");
  page.row("-h, --help", "Print this, or a command's own flags and an example");
  page.paragraph("Most flags have a variable, as in dbt: DBT_TARGET or DBT_ENGINE_TARGET for --target.");
}

void describe_group(HelpPage& page, std::string_view word) {
  page.paragraph(fmt::format("Usage: lauter {} COMMAND [FLAGS]", word));
  page.paragraph("Commands:");
  for (const CommandSpec* command : command_group(word)) page.row(command->words, command->summary);
  page.paragraph(fmt::format("`lauter {} COMMAND --help` gives its flags and an example.", word));
}

void describe_command(HelpPage& page, const CommandSpec& command) {
  const CommandSpec& main = *std::ranges::find(command_table(), command.which, &CommandSpec::which);
  const std::string operand = command.operand.empty() ? "" : fmt::format(" [{}]", to_upper(command.operand));
  page.paragraph(fmt::format("{}.", main.summary));
  page.paragraph(fmt::format("Usage: lauter {}{} [FLAGS]", command.words, operand));
  add_flags(page, "Flags:", command.which);
  page.paragraph("Example:");
  page.text += fmt::format("  lauter {} {}\n", command.words, main.example);
  page.paragraph("`lauter --help` lists the global flags.");
}

}  // namespace

std::string help_text(std::string_view command_words, std::size_t columns) {
  HelpPage page(columns);
  if (const CommandSpec* command = find_command(command_words)) {
    describe_command(page, *command);
  } else {
    command_words.empty() ? describe_program(page) : describe_group(page, command_words);
  }
  return std::move(page.text);
}

std::string version_text() {
  return fmt::format("Compatible with dbt-core {}\nlauter {}\n", project::dbt_version, lauter_version);
}

}  // namespace lauter::cli
