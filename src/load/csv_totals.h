#pragma once

#include <string>

#include "load/csv_header.h"

namespace lauter::load {

/// `path`, or a copy of it that lacks its last row if that is one of totals and the load skips those. Throws
/// "row-of-totals" if the load does not say what to do with such a row, which would double every sum.
std::string without_totals(Workspace& work, const InputFile& file, const CsvHeader& header, std::string path);

}  // namespace lauter::load
