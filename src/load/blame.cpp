#include "load/blame.h"

#include <fmt/format.h>

#include <algorithm>

namespace lauter::load {
namespace {

/// By an error's code. All other errors are put down to where the rows come from.
constexpr std::pair<std::string_view, std::string_view> settings_by_code[] = {
    {"command-failed", "from.http.serve"}, {"endless-paging", "from.http.paging"},
    {"http-error", "from.http.url"},       {"invalid-paging", "from.http.paging"},
    {"no-records", "from.http.records"},   {"no-rows", "mode"},
    {"short-paging", "from.http.paging"},
};

/// These are about the table itself, whose name is the right place.
constexpr std::string_view codes_of_table[] = {"concurrent-load", "foreign-table", "interrupted",
                                               "invalid-state",   "name-too-long", "newer-state"};

std::string origin_setting(const Settings& settings, const Diagnostic& error) {
  if (std::holds_alternative<CommandSource>(settings.from)) return "from.command";
  if (std::holds_alternative<HttpSource>(settings.from)) return "from.http";
  if (const auto* sql = std::get_if<SqlSource>(&settings.from))
    return sql->table.empty() ? "from.sql.query" : "from.sql.table";
  if (error.code == "no-records") return "from.options.records";
  if (error.code == "unknown-format") return "from.files";
  // The readers check their options only when they meet a file, and know nothing of the project's YAML.
  for (const auto& [option, value] : std::get<FilesSource>(settings.from).options.entries()) {
    const auto is_named = [&](std::string_view pattern) {
      return error.message.contains(fmt::format(fmt::runtime(pattern), option.str()));
    };
    const bool is_about_options = error.code == "invalid-config" || error.code == "invalid-file";
    if (is_about_options && (std::ranges::any_of(std::array{"{}`", "'{}'", "\"{}\""}, is_named) ||
                             error.message.contains(fmt::format("'{}'", value.str()))))
      return "from.options." + option.str();
  }
  return "from.files";
}

}  // namespace

void blame_setting(Error& error, const Settings& settings) {
  const Diagnostic& fault = error.diagnostic();
  if (fault.span || std::ranges::contains(codes_of_table, fault.code)) return;
  const auto* known =
      std::ranges::find(settings_by_code, fault.code, &std::pair<std::string_view, std::string_view>::first);
  const bool applies =
      known != std::end(settings_by_code) &&
      (!known->second.starts_with("from.http") || std::holds_alternative<HttpSource>(settings.from));
  error.at(settings.places.of(applies ? std::string(known->second) : origin_setting(settings, fault)));
}

}  // namespace lauter::load
