#include "cli/node_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "context/secrets.h"

namespace lauter::cli {
namespace {

using project::ResourceType;
using project::Status;

constexpr std::size_t widest_cell = 40;

std::string count_of(std::size_t count, ResourceType type) {
  if (count != 1 && type == ResourceType::Analysis) return fmt::format("{} analyses", count);
  if (count != 1 && type == ResourceType::SavedQuery) return fmt::format("{} saved queries", count);
  return plural(count, kind_name(type));
}

std::string_view success_verb(ResourceType type) {
  switch (type) {
    case ResourceType::Seed:
    case ResourceType::Source:
      return "loaded";
    case ResourceType::Snapshot:
      return "taken";
    case ResourceType::Model:
    case ResourceType::Function:
      return "built";
    default:
      return "ran";
  }
}

std::string_view verb(ResourceType type, Status status) {
  switch (status) {
    case Status::Success:
      return success_verb(type);
    case Status::Pass:
      return type == ResourceType::Source ? "fresh" : "passed";
    case Status::Warn:
      return "warned";
    case Status::Error:
      return type == ResourceType::Source ? "stale" : "errored";
    case Status::RuntimeError:
      return "errored";
    case Status::Fail:
      return "failed";
    case Status::PartialSuccess:
      return "partly built";
    case Status::Skipped:
      return "skipped";
    case Status::NoOp:
      break;
  }
  return "with nothing to do";
}

/// Secrets go first, since one that is cut short can no longer be recognized.
std::string cell_text(std::string_view cell) {
  std::string text = context::scrub_secrets(cell);
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fit(text, widest_cell);
}

}  // namespace

std::string kind_name(ResourceType type) {
  return type == ResourceType::Operation ? "hook" : replace_all(to_string(type), "_", " ");
}

std::string describe(const project::Node& node) {
  switch (node.type) {
    case ResourceType::Model:
      return fmt::format("{} model {}.{}", node.materialized(), node.schema, node.alias);
    case ResourceType::Seed:
    case ResourceType::Snapshot:
    case ResourceType::Function:
      return fmt::format("{} {}.{}", kind_name(node.type), node.schema, node.alias);
    case ResourceType::Source:
      return fmt::format("freshness of {}.{}", node.source_name, node.name);
    default:
      return fmt::format("{} {}", kind_name(node.type), node.name);
  }
}

std::string status_label(const project::Result& result) {
  switch (result.status) {
    case Status::Success:
      return "OK";
    case Status::Skipped:
      return "SKIP";
    case Status::RuntimeError:
      return "ERROR";
    case Status::Error:
      return result.freshness ? "ERROR STALE" : "ERROR";
    default:
      break;
  }
  const std::string word = to_upper(to_string(result.status));
  const bool is_counted = result.status == Status::Fail || result.status == Status::Warn;
  return is_counted && result.failures ? fmt::format("{} {}", word, *result.failures) : word;
}

Tint status_tint(Status status) {
  if (is_failure(status)) return Tint::Red;
  return status == Status::Success || status == Status::Pass ? Tint::Green : Tint::Yellow;
}

std::string describe_project(const project::Manifest& manifest) {
  std::map<ResourceType, std::size_t> counts;
  for (const project::Node& node : manifest.nodes) ++counts[node.type];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [type, count] : counts) parts.push_back(count_of(count, type));
  return "Found " + (parts.empty() ? "no nodes" : join(parts, ", "));
}

std::string summarize(std::span<const project::Result> results) {
  std::map<std::pair<ResourceType, Status>, std::size_t> counts;
  for (const project::Result& result : results) {
    if (!result.node) continue;
    const bool is_failed_load = result.node->type == ResourceType::Source && result.error;
    ++counts[{result.node->type, is_failed_load ? Status::RuntimeError : result.status}];
  }
  std::vector<std::string> parts;
  for (const auto& [kind, count] : counts) {
    const auto [type, status] = kind;
    parts.push_back(fmt::format("{} {}", count_of(count, type), verb(type, status)));
  }
  return parts.empty() ? "Nothing ran" : join(parts, ", ");
}

std::string format_rows(const project::RowSample& sample) {
  std::vector<std::vector<std::string>> table{sample.columns};
  table.insert(table.end(), sample.rows.begin(), sample.rows.end());
  std::vector<std::size_t> widths(sample.columns.size());
  for (auto& row : table) {
    row.resize(widths.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
      row[column] = cell_text(row[column]);
      widths[column] = std::max(widths[column], count_characters(row[column]));
    }
  }
  auto& rule = *table.emplace(table.begin() + 1);
  for (const std::size_t width : widths) rule.emplace_back(width, '-');

  std::vector<std::string> lines;
  for (const auto& row : table) {
    std::string& line = lines.emplace_back("  |");
    for (std::size_t column = 0; column < widths.size(); ++column) {
      line += fmt::format(" {:{}} |", row[column], widths[column]);
    }
  }
  return join(lines, "\n");
}

std::string format_duration(double seconds) {
  if (seconds < 1) return fmt::format("{}ms", static_cast<int>(seconds * 1000));
  if (seconds < 60) return fmt::format("{:.2f}s", seconds);
  const auto whole = static_cast<std::int64_t>(seconds);
  return fmt::format("{}m{:02}s", whole / 60, whole % 60);
}

}  // namespace lauter::cli
