#pragma once

#include "tables/conversion.h"
#include "tables/json_text.h"
#include "tables/tally.h"

// The names of `tables` that every step of a load uses.

namespace lauter::load {

using tables::convert;
using tables::find_json;
using tables::Form;
using tables::is_json;
using tables::iso_text;
using tables::Moment;
using tables::Number;
using tables::parse_moment;
using tables::parse_number;
using tables::Spelling;
using tables::Tally;

}  // namespace lauter::load
