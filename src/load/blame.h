#pragma once

#include "base/diagnostic.h"
#include "load/settings.h"

namespace lauter::load {

/// Points an error of a load at the setting that it most likely comes from, unless it has a place already.
void blame_setting(Error& error, const Settings& settings);

}  // namespace lauter::load
