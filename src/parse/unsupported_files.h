#pragma once

#include "parse/parse_state.h"

namespace lauter::parse {

/// Reports the files that dbt 1.12 or 2 would act on and lauter does not: checks and OSI documents.
/// Faults go to `state.errors`.
void refuse_unsupported_files(ParseState& state);

}  // namespace lauter::parse
