#pragma once

#include <mutex>
#include <optional>

#include "load/part.h"
#include "load/row_ids.h"
#include "load/state.h"
#include "warehouse/row_file.h"

namespace lauter::load {

/// "<table>__bad_rows".
warehouse::Relation side_table(warehouse::Relation table);
inline warehouse::Relation side_table(const Target& target) { return side_table(target.table); }

/// The rows of one load that cannot go into its table.
class BadRows {
 public:
  /// Both must outlive it.
  BadRows(const Settings& settings, warehouse::Scratch& scratch) : settings_(settings), scratch_(scratch) {}

  /// Throws "bad-row", unless the settings keep such rows. Thread-safe.
  void add(const Place& place, std::string_view reason, std::string_view text);
  /// Rows from here on are of the file with this number.
  void enter_file(std::int64_t number) { file_number_ = std::to_string(number); }
  std::int64_t count() const { return file_ ? file_->rows() : 0; }
  /// The place and the reason of the first.
  const std::string& first() const { return first_; }

  /// Call outside a transaction, before write().
  void prepare(const Target& target) const;
  void write(const Target& target, const State& load);
  /// Removes those that earlier loads kept from these files, which have been judged again.
  static void forget(const Target& target, const State& load, std::span<const FileRows> files);

 private:
  const Settings& settings_;
  warehouse::Scratch& scratch_;
  std::optional<warehouse::RowFile> file_;
  std::string first_;
  std::string file_number_ = "0";
  std::mutex mutex_;
};

}  // namespace lauter::load
