#pragma once

#include <string_view>

#include "parse/dbt_releases.h"
#include "project/node.h"

namespace lauter::parse {

/// What dbt records of the first `config()` call in `code` under the flag
/// `state_modified_compare_more_unrendered_values`: a dict of each keyword argument as text, in the form of
/// that release. Undefined if there is none.
Value written_config_call(std::string_view code, Release release);

/// For each such argument of the node, a list of all the texts that a manifest may hold for it.
Value spellings_of_config_call(const project::Node& node);

}  // namespace lauter::parse
