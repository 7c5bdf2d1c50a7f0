#include "cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "base/diagnostic.h"
#include "base/text.h"
#include "cli/flag_table.h"
#include "cli/flag_values.h"

namespace lauter::cli {
namespace {

bool looks_like_flag(std::string_view word) { return word.size() > 1 && word.starts_with('-'); }

std::string hint_or(std::string hint, std::string fallback) {
  return hint.empty() ? std::move(fallback) : std::move(hint);
}

/// Empty if no command is close to what was typed.
std::string suggest_command(std::string_view typed) {
  if (typed == "version") return "did you mean '--version'?";
  const std::string_view first = typed.substr(0, typed.find(' '));
  std::vector<std::string_view> names;
  std::vector<std::string_view> sharing_a_word;
  for (const CommandSpec& command : command_table()) {
    names.push_back(command.words);
    const std::vector<std::string_view> words = split(command.words, ' ');
    if (command.summary.empty() || words.size() == 1) continue;
    if (has_word(command.words, first) || !did_you_mean(first, words).empty()) {
      sharing_a_word.push_back(command.words);
    }
  }
  std::string closest = command_group(typed).empty() ? did_you_mean(typed, names) : "";
  if (!closest.empty() || sharing_a_word.empty()) return closest;
  return fmt::format("did you mean '{}'?", fmt::join(sharing_a_word, "' or '"));
}

class CommandLineReader {
 public:
  explicit CommandLineReader(std::span<const std::string> arguments)
      : words_(arguments.begin(), arguments.end()) {}

  CommandLine read() {
    if (!words_.empty() && words_.front() == "help") {
      words_.pop_front();
      words_.emplace_back("--help");
    }
    bool flags_ended = false;
    while (!words_.empty() && line_.request == CommandLine::Request::Run) {
      const std::string word = take_word();
      if (flags_ended || !looks_like_flag(word)) {
        line_.command ? read_operand(word) : read_command_word(word);
      } else if (word == "--") {
        flags_ended = true;
      } else {
        read_flag(word);
      }
    }
    if (line_.request == CommandLine::Request::Run && !line_.command) {
      if (!line_.command_words.empty()) throw unknown_command();
      line_.request = CommandLine::Request::Help;
    }
    return line_;
  }

 private:
  std::string take_word() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  std::string_view which() const { return line_.command ? line_.command->which : ""; }

  void read_command_word(const std::string& word) {
    line_.command_words += line_.command_words.empty() ? word : " " + word;
    line_.command = find_command(line_.command_words);
    if (line_.command) {
      given_before_command_ = line_.given.as_dict().copy();
    } else if (command_group(line_.command_words).empty()) {
      throw unknown_command();
    }
  }

  Error unknown_command() const {
    return Error("unknown-command", fmt::format("no command named '{}'", line_.command_words))
        .hint(hint_or(suggest_command(line_.command_words), "`lauter --help` lists the commands"));
  }

  void read_operand(const std::string& word) {
    const std::string_view name = line_.command->operand;
    if (name.empty() || line_.given.as_dict().contains(name)) {
      throw Error("unexpected-argument", fmt::format("`{}` does not take '{}'", line_.command->words, word))
          .hint(find_flag("--select", which()) ? fmt::format("to choose nodes, write --select {}", word)
                                               : help_hint());
    }
    line_.given.as_dict().set(name, word);
  }

  /// Takes "--name", "--name=value", "-n", "-nvalue" and runs of short switches such as "-xq".
  void read_flag(const std::string& word) {
    const bool is_long = word.starts_with("--");
    const std::string spelling = word.substr(0, is_long ? word.find('=') : 2);
    if (has_word("--help -h", spelling)) {
      line_.request = CommandLine::Request::Help;
      return;
    }
    if (has_word("--version -V -v", spelling)) {
      line_.request = CommandLine::Request::Version;
      return;
    }
    const Flag* flag = find_flag(spelling, which());
    if (!flag) throw unknown_flag(spelling);
    if (spelling.size() < word.size()) {
      const std::string attached = word.substr(spelling.size() + (is_long ? 1 : 0));
      const bool is_switch = flag->kind == FlagKind::Switch;
      if (is_switch && is_long) throw Error("invalid-option", fmt::format("{} takes no value", spelling));
      words_.push_front(is_switch ? "-" + attached : attached);
    }
    if (!given_before_command_.get(flag->name).is_undefined()) {
      throw Error("invalid-option",
                  fmt::format("{} is given both before and after the command", flag->spelling()))
          .hint("keep one of the two");
    }
    line_.given.as_dict().set(flag->name, read_value(*flag, spelling));
  }

  Value read_value(const Flag& flag, std::string_view spelling) {
    if (flag.kind == FlagKind::Switch) return !flag.is_negated_by(spelling);
    if (words_.empty())
      throw Error("invalid-option", fmt::format("{} needs a value", spelling)).hint(help_hint());
    if (flag.kind != FlagKind::List) return read_flag_value(flag, take_word(), spelling);
    Value list = line_.given.get(flag.name).value_or(Value::list());
    // One word may hold several items, as in `--resource-type "seed model"`. A selection splits its own,
    // and a column's name may hold a space.
    const bool splits_words = !has_word("select models exclude key by sum ignore_columns", flag.name);
    do {
      const Value given = splits_words ? read_whole_value(flag, take_word(), spelling)
                                       : Value::list({read_flag_value(flag, take_word(), spelling)});
      list.as_list().items.append_range(given.items());
    } while (!words_.empty() && !looks_like_flag(words_.front()));
    return list;
  }

  Error unknown_flag(std::string_view spelling) const {
    if (std::ranges::any_of(flag_table(), [&](const Flag& flag) { return flag.answers_to(spelling); })) {
      const std::string message = line_.command
                                      ? fmt::format("`{}` has no flag {}", line_.command->words, spelling)
                                      : fmt::format("{} must follow the command", spelling);
      return Error("unknown-flag", message).hint(help_hint());
    }
    std::vector<std::string> known{"--help", "--version"};
    for (const Flag& flag : flag_table()) {
      if (!flag.belongs_to(which())) continue;
      const bool is_negated = flag.kind == FlagKind::Switch && spelling.starts_with("--no-");
      known.push_back(flag.spelling().insert(2, is_negated ? "no-" : ""));
    }
    const std::vector<std::string_view> candidates(known.begin(), known.end());
    return Error("unknown-flag", fmt::format("no flag named {}", spelling))
        .hint(hint_or(did_you_mean(spelling, candidates), help_hint()));
  }

  std::string help_hint() const {
    if (!line_.command) return "`lauter --help` lists the global flags";
    return fmt::format("`lauter {} --help` lists its flags", line_.command->words);
  }

  std::deque<std::string> words_;
  Value given_before_command_;
  CommandLine line_;
};

}  // namespace

CommandLine read_command_line(std::span<const std::string> arguments) {
  CommandLine line = CommandLineReader(arguments).read();
  line.given.as_dict().set("invocation_command", "lauter " + join(arguments, " "));
  return line;
}

project::Options options_of(const CommandLine& line) {
  const std::string_view which = line.command->which;
  const Value given = options_from_variables(which);
  given.as_dict().update(line.given.as_dict());
  given.as_dict().set("which", which);
  return {given, default_options(which)};
}

}  // namespace lauter::cli
