#pragma once

#include <functional>
#include <optional>

#include "base/text.h"
#include "load/part.h"
#include "tables/json_splitter.h"
#include "tables/json_text.h"
#include "warehouse/row_file.h"

namespace lauter::load {

/// JSON objects as rows, with a column for each key. They wait in a file.
class JsonPart final : public Part {
 public:
  JsonPart(Workspace& work, std::string name);

  /// Gives every row one more column.
  void add_constant(std::string name, std::string text) {
    constants_.emplace_back(std::move(name), std::move(text));
  }
  /// Rows from here on come from that place.
  void continue_in(std::string name);
  /// Adds the records in the pieces that `produce` gives its argument. Returns their number.
  std::int64_t add_stream(tables::JsonSplitter::Layout layout,
                          const std::function<void(const PieceSink&)>& produce, std::int64_t first_line = 1);
  /// Adds the list or the one object at `path`. Returns the number of records.
  std::int64_t add_document(std::string_view document, const JsonPath& path);
  /// Call once, after the last record.
  void finish();

  void scan(const RowVisitor& visit) override;

  /// If set, it is shown each record as it is written, before that is added.
  std::function<void(std::string_view record)> on_record;

 private:
  void add_record(std::string_view record, std::int64_t line);
  void add_field(const tables::JsonField& field, std::size_t position);

  Workspace& work_;
  warehouse::RowFile file_;
  std::optional<tables::RecordParser> parser_;
  std::vector<std::pair<std::string, std::string>> constants_;
  /// With the number of rows before each.
  std::vector<std::pair<std::string, std::int64_t>> places_;
  StringMap<std::size_t> positions_;
  /// A row of the file: its line, its forms, and then a cell for each column.
  std::vector<std::string_view> cells_;
  std::string forms_;
};

}  // namespace lauter::load
