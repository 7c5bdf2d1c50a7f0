#include "parse/parse_state.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace lauter::parse {

ParseState::ParseState(context::Invocation& invocation)
    : invocation(invocation),
      settings(invocation.settings),
      release(required_release(settings.root())),
      configs(invocation.settings) {}

void ParseState::warn(std::string_view event, const Error& warning) {
  const std::scoped_lock lock(mutex_);
  warnings_.push_back({event, warning.diagnostic(), false});
}

void ParseState::deprecate(std::string_view event, const Error& warning) {
  const std::scoped_lock lock(mutex_);
  warnings_.push_back({event, warning.diagnostic(), true});
}

void ParseState::report() {
  std::ranges::sort(warnings_, {}, [](const Warning& warning) {
    const Span span = warning.diagnostic.span;
    return std::tuple(span ? std::string_view(span.file->path) : "", span.begin,
                      std::string_view(warning.diagnostic.message));
  });
  const bool shows_all = invocation.options.flag("show_all_deprecations");
  std::map<std::string_view, std::size_t> unshown;
  for (const Warning& warning : warnings_) ++unshown[warning.event];

  for (Warning& warning : warnings_) {
    if (warning.is_deprecation && !shows_all) {
      const std::size_t count = std::exchange(unshown[warning.event], 0);
      if (count == 0) continue;
      if (count > 1) {
        warning.diagnostic.notes.push_back(
            {fmt::format("{} more like this; --show-all-deprecations lists them", count - 1)});
      }
    }
    errors.attempt({}, [&] { invocation.events.warn(warning.event, warning.diagnostic); });
  }
  warnings_.clear();
  errors.throw_if_any();
}

}  // namespace lauter::parse
