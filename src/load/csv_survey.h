#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "load/csv_header.h"

namespace lauter::load {

struct CsvSurvey {
  /// One for each of the header's names.
  std::vector<Tally> tallies;
  std::int64_t rows = 0;
};

/// Tallies a regular file on all cores, which costs a third of getting its values from the reader. Regular is
/// what can be read in one way only: UTF-8 with one kind of line end, each row on one line with the header's
/// number of fields, and quotes only around whole fields. Nothing for any other file, or with other options.
std::optional<CsvSurvey> survey_regular_csv(Workspace& work, const std::string& path, const CsvHeader& header,
                                            Form form, const Spelling& spelling);

}  // namespace lauter::load
