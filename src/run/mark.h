#pragma once

#include <optional>
#include <string>

#include "run/audit/side_names.h"
#include "run/task.h"

namespace lauter::run {

/// A note from one run to a later one, kept as a view of one text beside a model's relation. It lives in the
/// warehouse so that any checkout finds it, and looking for one that is absent sends no query.
class Mark {
 public:
  /// Beside the relation of `node`, which need not be the task's. `scope` must outlive the mark.
  Mark(context::Scope& scope, const Run& run, const Node& node, Side side)
      : scope_(scope), view_(side_relation(run, node, side)) {}

  bool exists();
  /// The mark must exist. Empty if it has another format.
  std::string read();
  /// Replaces any earlier text, and commits.
  void write(std::string_view text);
  /// Commits. Does nothing if the mark is absent.
  void remove();

 private:
  context::Scope& scope_;
  warehouse::Relation view_;
};

/// The first cell of a query's first row.
Value query_value(context::Scope& scope, const std::string& sql);

}  // namespace lauter::run
