#include "cli/log_format.h"

#include <fmt/format.h>

#include <atomic>
#include <iterator>
#include <thread>

#include "base/json.h"
#include "base/output.h"
#include "context/custom_variables.h"
#include "context/secrets.h"

namespace lauter::cli {
namespace {

/// dbt's codes for the events that other programs follow.
constexpr std::pair<std::string_view, std::string_view> event_codes[] = {
    {"CommandCompleted", "Q039"},
    {"CompiledNode", "Q042"},
    {"ConcurrencyLine", "Q027"},
    {"EndOfRunSummary", "Z030"},
    {"FoundStats", "W006"},
    {"JinjaLogDebug", "I063"},
    {"JinjaLogInfo", "I062"},
    {"JinjaLogWarning", "I061"},
    {"ListCmdOut", "Z049"},
    {"LogFreshnessResult", "Q018"},
    {"LogFunctionResult", "Q047"},
    {"LogHookEndLine", "Q033"},
    {"LogModelResult", "Q012"},
    {"LogNodeResult", "Q008"},
    {"LogSeedResult", "Q016"},
    {"LogSnapshotResult", "Q015"},
    {"LogStartLine", "Q011"},
    {"LogTestResult", "Q007"},
    {"MainEncounteredError", "Z002"},
    {"MainReportVersion", "A001"},
    {"NoNodesForSelectionCriteria", "M030"},
    {"NodeFinished", "Q025"},
    {"NodeStart", "Q024"},
    {"NothingToDo", "Q035"},
    {"PrintEvent", "Z052"},
    {"RunResultError", "Z024"},
    {"RunResultFailure", "Z022"},
    {"RunResultWarning", "Z021"},
    {"RunResultWarningMessage", "Z046"},
    {"SQLCompiledPath", "Z026"},
    {"SQLQuery", "E016"},
    {"SQLQueryStatus", "E017"},
    {"ShowNode", "Q041"},
    {"SkippingDetails", "Q034"},
    {"StatsLine", "Z023"},
};

const std::thread::id main_thread = std::this_thread::get_id();

std::string_view event_code(std::string_view name) {
  for (const auto& [known, code] : event_codes) {
    if (known == name) return code;
  }
  return "";
}

std::string_view level_name(Level level) {
  constexpr std::string_view names[] = {"debug", "info", "warn", "error"};
  return names[static_cast<std::size_t>(level)];
}

std::string_view thread_name() {
  static std::atomic<int> count = 0;
  thread_local const std::string name =
      std::this_thread::get_id() == main_thread ? "MainThread" : fmt::format("Thread-{}", ++count);
  return name;
}

void append_json(std::string& out, const Event& event, std::string_view message,
                 std::string_view invocation_id) {
  JsonWriter json(out);
  json.begin_dict();
  // Secrets are hidden before the text is escaped, or they would no longer be recognized.
  json.key("data").value(event.data.is_undefined() ? Value::dict({{"msg", message}})
                                                   : context::scrub_record(event.data));
  json.key("info").begin_dict();
  json.key("category").text("");
  json.key("code").text(event_code(event.name));
  json.key("extra").value(context::scrub_strings(context::custom_variables()));
  json.key("invocation_id").text(invocation_id);
  json.key("level").text(level_name(event.level));
  json.key("msg").text(message);
  json.key("name").text(event.name);
  json.key("pid").value(process_id());
  json.key("thread").text(thread_name());
  json.key("ts").text(format_utc(now_utc()));
  json.end_dict();
  json.end_dict();
}

void append_prefix(std::string& out, Level level, LogFormat format) {
  const CivilTime now = to_civil(now_utc());
  const auto end =
      fmt::format_to(std::back_inserter(out), "{:02}:{:02}:{:02}", now.hour, now.minute, now.second);
  if (format == LogFormat::Debug) {
    fmt::format_to(end, ".{:06} [{:5}] [{:10}]: ", now.microsecond, level_name(level), thread_name());
  } else {
    out += "  ";
  }
}

}  // namespace

void append_event(std::string& out, const Event& event, LogFormat format, std::string_view invocation_id) {
  const std::string message =
      event.is_scrubbed ? std::string(event.message) : context::scrub_secrets(event.message);
  if (format == LogFormat::Json) {
    append_json(out, event, message, invocation_id);
  } else if (!message.empty()) {
    if (format != LogFormat::Bare) append_prefix(out, event.level, format);
    out += message;
  }
  out += '\n';
}

std::string log_heading(std::string_view invocation_id) {
  return fmt::format("\n{:=^100}\n", fmt::format(" {} | {} ", format_utc(now_utc()), invocation_id));
}

}  // namespace lauter::cli
