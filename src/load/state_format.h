#pragma once

#include <string>
#include <string_view>

#include "load/state.h"

// A State as the JSON in `_lauter_loads`.
//
// Version 1 had `files` as a mapping from names to a stamp and a digest of the packed bytes. Version 2 has a
// list with more about each file, and adds what a load reads, its key, and the ids that trace rows.

namespace lauter::load {

inline constexpr int state_format_version = 2;

std::string encode_state(const State& state);
/// Reads either version. Files of version 1 are untraced, and have no numbers until rank_untraced_files().
State decode_state(std::string_view text);

/// Numbers the files of version 1, if `taken` has them, in the order in which the table took them. That is
/// worked out from when each file arrived and when the table's loads ran.
void rank_untraced_files(const Target& target, TakenFiles& taken);

}  // namespace lauter::load
