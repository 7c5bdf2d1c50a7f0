#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/methods.h"

namespace lauter::graph {

/// The built-in macro in whose `meta` a manifest holds the digests of vars and of large seeds. The format has
/// no field for them, and admits no new one.
inline constexpr std::string_view state_macro_id = "macro.dbt.lauter_state";

/// That `meta`, from the dict of a manifest.json. Undefined if it has none of the version that we read.
Value own_facts_in(const Value& manifest);

/// How each node differs from the one of the same id in the state's manifest. Built-in macros and
/// `meta.lauter` count for nothing.
class StateComparison {
 public:
  /// `context` must outlive this object. Throws "missing-state".
  explicit StateComparison(const SelectionContext& context);

  /// The test for `state:<selector>`, which borrows this object. The first selector that looks at contracts
  /// reports those that were broken, and the first that looks at bodies, the seeds too large to compare.
  NodeTest test_for(std::string_view selector);

 private:
  void report_contracts() const;
  void report_large_seeds() const;

  const SelectionContext& context_;
  const Value& previous_;
  /// By NodeId, a set of bits.
  std::vector<std::uint16_t> changes_;
  std::uint16_t reported_ = 0;
};

}  // namespace lauter::graph
