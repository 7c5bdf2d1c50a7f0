#pragma once

#include <cstdint>

#include "parse/fields.h"
#include "project/settings.h"

namespace lauter::parse {

/// The releases of dbt whose projects lauter accepts, oldest first.
enum class Release : std::uint8_t { Dbt111, Dbt112, Dbt2 };

/// Throws a "dbt-version" Error unless some release from 1.11 to 2.x satisfies `require-dbt-version`.
void check_dbt_version(const Fields& project);

/// The oldest release that the package's `require-dbt-version` admits, or 1.11 if it admits none.
Release required_release(const project::Package& package);

/// A dict of the flags whose default in that release is not the one of 1.11.
Value changed_flag_defaults(Release release);

}  // namespace lauter::parse
