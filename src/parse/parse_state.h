#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "context/invocation.h"
#include "parse/configs.h"
#include "parse/dbt_releases.h"

namespace lauter::parse {

/// What the passes of one parse share. Thread-safe.
class ParseState {
 public:
  /// `invocation.settings` must be complete.
  explicit ParseState(context::Invocation& invocation);

  context::Invocation& invocation;
  const project::Settings& settings;
  /// The release of dbt that the root project requires.
  const Release release;
  const Configs configs;
  ErrorList errors;

  /// Keeps a warning for report(). `event` is dbt's name for it, and must outlive this object.
  void warn(std::string_view event, const Error& warning);
  /// The same for a deprecation, of which only the first of each name is shown unless the user asks for all.
  void deprecate(std::string_view event, const Error& warning);
  /// Sends the warnings in order of file and position, then throws Errors if there were any.
  void report();

 private:
  struct Warning {
    std::string_view event;
    Diagnostic diagnostic;
    bool is_deprecation;
  };

  std::mutex mutex_;
  std::vector<Warning> warnings_;
};

}  // namespace lauter::parse
