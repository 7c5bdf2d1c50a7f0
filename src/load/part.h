#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "load/settings.h"
#include "load/values.h"
#include "warehouse/scratch.h"

namespace lauter::load {

using warehouse::is_null;
using warehouse::TextRow;

/// Where a row came from.
struct Place {
  /// A file, an address or the like.
  std::string_view origin;
  std::int64_t number = 0;
  /// Whether `number` counts lines, and not rows.
  bool is_line = true;

  std::string str() const;
};

struct Row {
  TextRow cells;
  /// A Form for each cell that is not NULL.
  std::string_view forms;
  Place place;
};

using RowVisitor = std::function<void(const Row& row)>;

/// What all steps of one load share. Its functions are thread-safe, unless they say otherwise.
struct Workspace {
  const Settings& settings;
  warehouse::Scratch& scratch;
  /// The project's folder.
  std::string root;
  /// Throws if the load is to end now.
  std::function<void()> check_stop;
  /// Counts rows as they are first read. Calls check_stop() now and then.
  std::function<void(std::int64_t rows)> count_read;
  std::function<void(std::string_view message)> log;
  /// Tells the user, once the load has succeeded. Not thread-safe.
  std::function<void(std::string message)> warn;
  /// Throws "bad-row", or keeps the row for the side table.
  std::function<void(const Place& place, std::string_view reason, std::string_view text)> reject;
  /// Says which file the rows that are rejected from here on belong to. Not thread-safe.
  std::function<void(std::int64_t file_number)> enter_file = [](std::int64_t) {};
};

struct PartColumn {
  std::string name;
  /// Unknown if the source has no types.
  DataType type = {};
  /// Valid after Part::survey().
  Tally tally = {};
  /// SQL for its value, in a query on Part::from: text, or of `type`.
  std::string sql = {};
};

/// Rows with one set of columns, such as those of one file, which can be read again and again.
class Part {
 public:
  virtual ~Part() = default;

  /// Hands over every row, in order.
  virtual void scan(const RowVisitor& visit) = 0;
  /// Fills in the tallies, unless that is done.
  void survey();

  std::string origin;
  /// The item of the list that it was requested for.
  std::string item;
  std::vector<PartColumn> columns;
  Spelling spelling;
  std::int64_t rows = 0;
  /// The number of the file that it is of; 0 for other sources.
  std::int64_t file_number = 0;
  /// How many rows at its start an earlier load has judged, and whether they are left out of the batch.
  std::int64_t known_rows = 0;
  bool skips_known_rows = false;
  /// What gives the same rows as scan() in a `from` clause of the scratch database; empty if nothing does.
  std::string from;
  /// Whether that has even typed columns as text.
  bool is_text = true;

 protected:
  bool is_surveyed_ = false;
};

using Parts = std::vector<std::unique_ptr<Part>>;

/// How a source with types wrote a value of this one.
Form form_of(const DataType& type);

/// None for null.
Parts only(std::unique_ptr<Part> part);

/// Reads `width` numbered columns of text from the scratch database.
void read_texts(warehouse::Scratch& scratch, std::string_view from, std::size_t width,
                const warehouse::RowSink& sink);

/// With `\x00` and the like for bytes that a log or a warehouse cannot take.
std::string printable(std::string_view text);

/// A "column-collision" Error.
Error collision(std::string_view origin, std::string_view first, std::string_view second);

/// Rows whose columns have types. `from` has them as numbered columns: as text if `is_text`, else typed.
std::unique_ptr<Part> typed_part(Workspace& work, std::string origin, std::span<const TypedColumn> columns,
                                 std::string from, bool is_text);

}  // namespace lauter::load
