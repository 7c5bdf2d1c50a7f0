#include "parse/dbt_releases.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/version.h"

namespace lauter::parse {
namespace {

constexpr std::string_view requirement_key = "require-dbt-version";

std::string requirement_of(const Fields& project) { return join(project.texts(requirement_key), ","); }

/// Nothing if no version from 1.11 to 2.x meets every bound. Throws for a bound that cannot be read.
std::optional<Release> oldest_admitted(std::string_view requirement) {
  const Version oldest{{1, 11, 0}};
  if (requirement.empty()) return Release::Dbt111;
  // The oldest version in a range is one of its bounds or comes just after one.
  std::vector<Version> candidates{oldest};
  std::vector<VersionBound> bounds;
  for (const std::string_view text : split(requirement, ',')) {
    const Version& named = bounds.emplace_back(text).version();
    const auto [major, minor, patch] = named.numbers;
    candidates.insert(candidates.end(), {named, {named.numbers}, {{major, minor, patch + 1}}});
  }
  std::ranges::sort(candidates);
  for (const Version& candidate : candidates) {
    const auto admits = [&](const VersionBound& bound) { return bound.admits(candidate); };
    if (candidate.numbers < oldest.numbers || candidate.numbers[0] > 2 ||
        !std::ranges::all_of(bounds, admits))
      continue;
    if (candidate.numbers[0] == 2) return Release::Dbt2;
    return candidate.numbers[1] == 11 ? Release::Dbt111 : Release::Dbt112;
  }
  return std::nullopt;
}

}  // namespace

void check_dbt_version(const Fields& project) {
  const std::string wanted = requirement_of(project);
  try {
    if (oldest_admitted(wanted)) return;
    throw Error("dbt-version",
                fmt::format("'{}' asks for dbt {}, and lauter runs projects for dbt 1.11 to 2.x",
                            project["name"].str(), wanted))
        .hint("use another version of that project, or pass --no-version-check");
  } catch (Error& error) {
    throw error.at(project.span(requirement_key));
  }
}

Release required_release(const project::Package& package) {
  try {
    return oldest_admitted(requirement_of({*package.document, package.config, "project"}))
        .value_or(Release::Dbt111);
  } catch (const Error&) {
    return Release::Dbt111;  // Only --no-version-check lets a faulty requirement get this far.
  }
}

Value changed_flag_defaults(Release release) {
  Value defaults = Value::dict();
  if (release == Release::Dbt111) return defaults;
  for (const char* name :
       {"require_all_warnings_handled_by_warn_error",
        "require_batched_execution_for_custom_microbatch_strategy", "require_nested_cumulative_type_params",
        "require_yaml_configuration_for_mf_time_spines", "skip_nodes_if_on_run_start_fails",
        "state_modified_compare_more_unrendered_values", "validate_macro_args"}) {
    defaults.as_dict().set(name, true);
  }
  if (release == Release::Dbt2) defaults.as_dict().set("latest_version_pointer_enabled_by_default", true);
  return defaults;
}

}  // namespace lauter::parse
