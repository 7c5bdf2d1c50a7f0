#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/file_streams.h"
#include "base/process.h"
#include "load/cursor.h"
#include "load/part.h"

// Each of these fetches what is new, and touches no table of the target.

namespace lauter::load {

/// Reads the file `name`, whose bytes are at `path`.
Parts read_one_file(Workspace& work, const FilesSource& source, const std::string& name,
                    const std::string& path);
/// The columns that the rows of a file get from its name, with their values.
std::vector<std::pair<std::string, std::string>> path_columns(const FilesSource& source,
                                                              const std::string& name);
/// Whether the file's format has no lines to add at its end, so that it grows only by being written anew.
bool is_written_whole(const FilesSource& source, const std::string& name);
/// "a.csv" for "a.csv.gz", and for "a.csv" itself.
std::string_view without_packing_suffix(std::string_view name);
/// Unpacks the compressed file `name` into the work folder, and returns the copy's path.
std::string unpacked_copy(Workspace& work, const std::string& path, const std::string& name);

Parts read_command(Workspace& work, const CommandSource& source, const Cursor& cursor);
/// Throws if the program fails.
void run_program(Workspace& work, const ProcessSpec& spec, const PieceSink& on_output);
Parts read_http(Workspace& work, const HttpSource& source, const Cursor& cursor);

/// One file, and how to read it.
struct InputFile {
  std::string path;
  /// As shown: relative to the project.
  std::string name;
  /// A dict of the options that are left for the reader of its format.
  Value options;
  /// Empty for UTF-8.
  std::string encoding;
  Spelling spelling;
  /// Columns that have one value in all its rows.
  std::vector<std::pair<std::string, std::string>> constants;
};

/// Null for a file without even a header.
std::unique_ptr<Part> read_csv_file(Workspace& work, const InputFile& file, FileFormat format);
Parts read_json_file(Workspace& work, const InputFile& file, FileFormat format,
                     const std::optional<JsonPath>& records);
/// Options as the named arguments of a function of the scratch database, each after a comma.
std::string reader_arguments(const Value& options);

}  // namespace lauter::load
