#include "cli/console.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/process.h"
#include "base/version.h"
#include "cli/flag_table.h"
#include "cli/warning_policy.h"

namespace lauter::cli {
namespace {

using project::Options;

/// Whether a program is to read standard output whole. With JSON logs, dbt's commands print their product as
/// one of the events, where orchestrators look for it.
bool prints_only_its_report(const Options& options) {
  return has_word("validate lineage diff drift", options.which()) ||
         (has_word("list show compile", options.which()) && options.text("output") == "json" &&
          options.text("log_format") != "json");
}

/// A listing shares its event's name with what templates print, but comes with its secrets already hidden.
bool is_part_of_report(const Event& event) { return event.name != "PrintEvent" || event.is_scrubbed; }

std::optional<Level> level_named(std::string_view name) {
  if (name == "none") return std::nullopt;
  if (name == "debug") return Level::Debug;
  if (name == "warn") return Level::Warn;
  return name == "error" ? Level::Error : Level::Info;
}

LogFormat format_named(std::string_view name, LogFormat usual) {
  if (name == "json") return LogFormat::Json;
  return name == "debug" ? LogFormat::Debug : usual;
}

/// A setting of the screen holds for the file too, unless the file has its own.
std::string file_setting(const Options& options, const std::string& name) {
  const std::string own_name = name + "_file";
  return options.text(options.was_given(name) && !options.was_given(own_name) ? name : own_name);
}

Colour chosen_colour(const Options& options, bool is_terminal) {
  const bool suits = is_terminal && get_env("NO_COLOR").value_or("").empty();
  return options.flag("use_colors") && (suits || options.was_given("use_colors")) ? Colour::On : Colour::Off;
}

void add_fields(Dict& data, const Diagnostic& diagnostic) {
  data.set("code", diagnostic.code);
  data.set("msg", diagnostic.message);
  data.set("hint", diagnostic.hint);
  if (!diagnostic.span) return;
  const Location location = locate(diagnostic.span);
  data.set("path", diagnostic.span.file->path);
  data.set("line", location.line);
  data.set("column", location.column);
}

}  // namespace

void Console::attach(const context::Invocation& invocation) {
  invocation_ = &invocation;
  configure_screen();
}

void Console::start() {
  configure_screen();
  started_ = true;
  if (!invocation_->settings.packages.empty()) open_file();
  emit({Level::Info, "MainReportVersion",
        fmt::format("lauter {}, for dbt {}", lauter_version, project::dbt_version),
        Value::dict({{"log_version", 3}, {"version", fmt::format("={}", project::dbt_version)}})});
  debug("MainReportArgs", invocation_->options.text("invocation_command"));
  const WarningPolicy checked_up_front(invocation_->options);
  for (auto& [name, warning] : std::exchange(waiting_warnings_, {})) warn(name, std::move(warning));
}

void Console::configure_screen() {
  const Options& options = invocation_->options;
  keeps_report_apart_ = prints_only_its_report(options);
  screen_.use_standard_error(keeps_report_apart_);
  screen_format_ =
      format_named(options.text("log_format"), screen_.is_terminal() ? LogFormat::Bare : LogFormat::Text);
  screen_level_ = level_named(options.text("log_level"));
  if (screen_level_ && options.flag("debug")) screen_level_ = Level::Debug;
  if (screen_level_ && options.flag("quiet")) screen_level_ = Level::Error;
  colour_ = screen_format_ == LogFormat::Json ? Colour::Off : chosen_colour(options, screen_.is_terminal());
}

void Console::open_file() {
  const Options& options = invocation_->options;
  const auto level = level_named(file_setting(options, "log_level"));
  if (!level) return;
  file_level_ = options.flag("debug") ? Level::Debug : *level;
  const std::string format = file_setting(options, "log_format");
  file_format_ = format_named(format, format == "text" ? LogFormat::Text : LogFormat::Debug);
  try {
    file_ = std::make_unique<LogFile>(options.text("log_path"), options.get("log_file_max_bytes").as_int());
  } catch (Error& error) {
    throw error.hint("choose another folder with --log-path, or keep no log with --log-level-file none");
  }
  if (file_format_ != LogFormat::Json) file_->append(log_heading(invocation_->id));
}

void Console::emit(const Event& event) { emit_painted(event, event.message); }

void Console::emit_painted(const Event& event, std::string_view painted) {
  if (screen_shows(event.level)) write_screen(event, painted, screen_format_);
  write_log(event);
}

void Console::print(const Event& event) {
  if (keeps_report_apart_ && is_part_of_report(event)) {
    std::string text;
    append_event(text, event, LogFormat::Bare, invocation_->id);
    Output::standard_output().write(text);
  } else {
    write_screen(event, event.message, block_format());
  }
  // A review's report may hold rows.
  if (event.name != "LauterReport") write_log(event);
}

void Console::report(std::string_view name, const Diagnostic& diagnostic, Value data) {
  const std::string text = format_diagnostic(diagnostic);
  const Level level = diagnostic.severity == Severity::Error ? Level::Error : Level::Warn;
  const Event event{level, name, text, std::move(data).value_or(Value::dict())};
  add_fields(event.data.as_dict(), diagnostic);
  if (screen_shows(level)) write_screen(event, format_diagnostic(diagnostic, colour_), block_format());
  write_log(event);
}

void Console::warn(std::string_view name, Diagnostic warning) {
  if (!started_) {
    waiting_warnings_.emplace_back(name, std::move(warning));
    return;
  }
  const auto verdict = WarningPolicy(invocation_->options).verdict(name);
  if (verdict == WarningPolicy::Verdict::Error) {
    warning.severity = Severity::Error;
    throw Error(std::move(warning)).note(fmt::format("the warn-error settings make {} an error", name));
  }
  warning.severity = Severity::Warning;
  if (verdict == WarningPolicy::Verdict::Warn) report(name, warning);
}

bool Console::is_error(std::string_view name) const {
  return WarningPolicy(invocation_->options).verdict(name) == WarningPolicy::Verdict::Error;
}

bool Console::wants_data() const {
  return screen_format_ == LogFormat::Json || (file_ && file_format_ == LogFormat::Json);
}

void Console::write_screen(Event event, std::string_view painted, LogFormat format) {
  if (colour_ == Colour::On) event.message = painted;
  std::string text;
  append_event(text, event, format, invocation_->id);
  screen_.write(text);
}

void Console::write_log(const Event& event) {
  if (!file_ || event.level < file_level_) return;
  std::string text;
  append_event(text, event, file_format_, invocation_->id);
  file_->append(text);
}

}  // namespace lauter::cli
