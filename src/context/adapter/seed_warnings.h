#pragma once

#include "base/events.h"
#include "context/adapter/seed_file.h"

namespace lauter::context {

/// Says where the file was read otherwise than dbt reads it, or has rows that may be no data.
void warn_of_seed_oddities(const SeedFile& file, EventSink& events);

}  // namespace lauter::context
