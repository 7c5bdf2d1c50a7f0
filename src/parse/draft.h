#pragma once

#include <vector>

#include "context/scope.h"
#include "parse/parse_state.h"

namespace lauter::parse {

/// A node from a file of its own, which a property file may yet describe.
struct Draft {
  project::Node node;
  /// What its `config()` calls said, or undefined.
  Value config_calls = {};
  /// See written_config_call(). Set only in projects that compare unrendered values.
  Value unrendered_calls = {};
  /// The entry that describes it, once one does.
  Span described_at = {};
};

/// Renders templates for a node and notes what they ask for. The node must outlive it.
class NodeRender {
 public:
  NodeRender(context::Invocation& invocation, project::Node& node);

  context::Scope& scope() { return scope_; }
  /// Adds the calls so far to the node, at `fallback` if they have no place, and merges the arguments of
  /// `config()` into `config_calls`. The names of the vars go to the list `vars_read` of its details.
  void take_calls(Value& config_calls, Span fallback);

 private:
  project::Node& node_;
  context::ParseRecord record_;
  context::Scope scope_;
};

/// Sets the node's config and all that follows from it: tags, meta, group, the relation's name, and
/// whatever its hooks refer to. May be called again once more is known.
void configure(ParseState& state, project::Node& node, OwnConfig own);

/// Appends those of `more` that are not there yet.
void add_missing(std::vector<std::string>& items, std::span<const Value> more);
void add_missing(std::vector<std::string>& items, std::string_view item);

}  // namespace lauter::parse
