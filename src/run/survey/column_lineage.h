#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/run.h"
#include "run/survey/survey.h"

namespace lauter::run {

/// A column of something that a node reads directly.
struct ColumnSource {
  /// A parent; null for a table that the SQL names without `ref` or `source`.
  const Node* node = nullptr;
  /// The name of such a table, as written.
  std::string table = {};
  /// Empty for the rows as such, which `count(*)` reads.
  std::string column = {};
  /// Whether the values arrive unchanged.
  bool is_copy = false;
};

struct ColumnLineage {
  std::string name;
  /// Empty if it is not known.
  std::string type = {};
  /// What its values are made from. None for a constant, or in a seed or a source.
  std::vector<ColumnSource> sources = {};
  /// Why `sources` may be incomplete; empty if they are not.
  std::string gap = {};
};

struct NodeLineage {
  std::vector<ColumnLineage> columns;
  /// Every column that its SQL names, in filters and joins too. Tests have only these.
  std::vector<ColumnSource> reads;
  /// Why `columns` or `reads` may be incomplete; empty if they are not.
  std::string gap;

  /// In any letter case; null if there is none.
  const ColumnLineage* find(std::string_view column) const;
};

struct TraceRules {
  /// If given, it spares the warehouse most questions.
  BuiltColumns built_columns = {};
  /// Whether `reads` also has what an incremental model names only in its later runs.
  bool reads_increments = false;
};

/// The column-to-column edges of the nodes and of all upstream of them, indexed by NodeId; the other entries
/// are empty. Ephemeral models are nodes like any other, and an incremental model is taken as a full rebuild.
/// Nothing need be built and nothing is changed. The warehouse is asked for the columns of sources and for
/// types; if it cannot be reached, more is left as a gap.
std::vector<NodeLineage> trace_columns(Run& run, std::span<const NodeId> nodes, const TraceRules& rules);

}  // namespace lauter::run
