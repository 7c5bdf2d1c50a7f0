#pragma once

#include <string_view>

#include "warehouse/engine.h"

namespace lauter::warehouse {

/// For a type of profile that lauter cannot connect to: an engine that is enough to read the project. It
/// lives for ever. Thread-safe.
const Engine& offline_engine(std::string_view type);

/// Throws an "unsupported" Error that names the engine, unless it can connect.
void require_connection(const Engine& engine);

}  // namespace lauter::warehouse
