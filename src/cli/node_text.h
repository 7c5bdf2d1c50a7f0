#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/screen.h"
#include "project/manifest.h"
#include "project/results.h"

// How nodes and their results are put into words.

namespace lauter::cli {

/// "table model main.orders", "test unique_orders_id".
std::string describe(const project::Node& node);
/// "model", "unit test", "hook".
std::string kind_name(project::ResourceType type);

/// "OK", "FAIL 3", "SKIP".
std::string status_label(const project::Result& result);
Tint status_tint(project::Status status);

/// "Found 7 models, 22 tests, 3 sources".
std::string describe_project(const project::Manifest& manifest);
/// "7 models built, 21 tests passed, 1 test failed".
std::string summarize(std::span<const project::Result> results);

/// A small table, each line indented and with no line ending after the last.
std::string format_rows(const project::RowSample& sample);

/// "3ms", "1.25s", "2m05s".
std::string format_duration(double seconds);

}  // namespace lauter::cli
