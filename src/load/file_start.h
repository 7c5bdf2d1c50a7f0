#pragma once

#include <string>

#include "load/sources.h"

namespace lauter::load {

/// The start of what read_decoded() gives; empty for an empty file.
std::string first_piece(const std::string& path, const std::string& encoding);

/// Throws "invalid-encoding" if the file starts with the byte order mark of another encoding than the load's,
/// which would turn the mark into letters and garble the rest.
void check_byte_order_mark(const InputFile& file);

}  // namespace lauter::load
