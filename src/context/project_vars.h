#pragma once

#include <string_view>

#include "project/settings.h"

namespace lauter::context {

/// A new dict of the vars that the nodes of the package `name` see, without `--vars`. It shares its values
/// with `own_vars`, those of that package, and with `root_vars`. Either may be missing.
Value merge_vars(std::string_view name, const Value& own_vars, const Value& root_vars);

/// The same for a package of the project, with the values as its files have them.
Value declared_vars(const project::Settings& settings, const project::Package& package);

/// For each package, a dict of a digest of each of its declared_vars(). A digest covers the value as it is
/// written, so nothing from the environment or from `--vars` enters it.
Value var_digests(const project::Settings& settings);

}  // namespace lauter::context
