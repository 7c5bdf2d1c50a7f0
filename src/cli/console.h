#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/events.h"
#include "cli/log_file.h"
#include "cli/log_format.h"
#include "cli/screen.h"
#include "context/invocation.h"

namespace lauter::cli {

/// Sends events to the screen and to dbt.log. Thread-safe after start().
///
/// dbt_project.yml has a say in how events are logged, so warnings wait until start() is called.
class Console final : public EventSink {
 public:
  /// Follows the invocation's options as they are now. It must outlive the console's use.
  void attach(const context::Invocation& invocation);
  /// Follows the options as they finally are, opens the log file if there is a project, and greets.
  /// Throws if a warning that waited is an error.
  void start();
  /// Writes out what the log file has gathered.
  void flush() {
    if (file_) file_->flush();
  }

  void emit(const Event& event) override;
  void print(const Event& event) override;
  void warn(std::string_view name, Diagnostic warning) override;
  bool is_error(std::string_view name) const override;

  /// Like emit(), with `painted` in place of the message where colours are on.
  void emit_painted(const Event& event, std::string_view painted);
  /// Logs a diagnostic under the event name `name`. `data` is undefined or a dict, and gains its fields.
  void report(std::string_view name, const Diagnostic& diagnostic, Value data = {});

  Colour colour() const { return colour_; }
  /// Whether any log keeps an event's data, which is otherwise not worth building.
  bool wants_data() const;
  /// Whether a person is following the run, so that a status line can stand in for start lines.
  bool is_live() const { return screen_format_ == LogFormat::Bare && screen_level_ == Level::Info; }
  Screen& screen() { return screen_; }

 private:
  void configure_screen();
  void open_file();
  bool screen_shows(Level level) const { return screen_level_ && level >= *screen_level_; }
  /// Text that has a layout of its own takes no time stamp.
  LogFormat block_format() const {
    return screen_format_ == LogFormat::Json ? LogFormat::Json : LogFormat::Bare;
  }
  void write_screen(Event event, std::string_view painted, LogFormat format);
  void write_log(const Event& event);

  const context::Invocation* invocation_ = nullptr;
  bool started_ = false;
  std::vector<std::pair<std::string, Diagnostic>> waiting_warnings_;

  /// Whether standard output is kept for the command's report, and all else goes to standard error.
  bool keeps_report_apart_ = false;
  Screen screen_;
  Colour colour_ = Colour::Off;
  LogFormat screen_format_ = LogFormat::Text;
  /// Absent if nothing is to be shown.
  std::optional<Level> screen_level_ = Level::Info;

  std::unique_ptr<LogFile> file_;
  LogFormat file_format_ = LogFormat::Debug;
  Level file_level_ = Level::Debug;
};

}  // namespace lauter::cli
