#pragma once

#include <string>

#include "load/settings.h"
#include "load/state.h"

// A cursor says how far one source has been read. Once the settings name other rows, it says nothing.

namespace lauter::load {

/// Notes in `state` what the load reads now. Returns why the history must be read again, to follow the words
/// "read again: ", or else nothing.
std::string note_what_is_read(const Settings& settings, State& state);

/// The Error for a table without a key whose history must be read again, for that reason.
Error needs_reload(const Settings& settings, const Target& target, std::string_view reason);

}  // namespace lauter::load
