#pragma once

#include <cstdint>
#include <string_view>

#include "base/object.h"

namespace lauter::warehouse {

/// Whether an index may name its access method, as in `'type': 'btree'`.
enum class IndexTypes : std::uint8_t { One, Many };

/// What `adapter.parse_index` gives for an entry of the `indexes` config: a record called `type_name`, or
/// none for none. Throws if the entry is malformed.
Value index_config(const Args& args, std::string_view type_name, IndexTypes types);

}  // namespace lauter::warehouse
