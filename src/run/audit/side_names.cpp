#include "run/audit/side_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "run/audit/audit.h"
#include "run/operation_scope.h"

namespace lauter::run {
namespace {

bool is_loading(const Run& run, const Node& node) {
  return node.type == project::ResourceType::Source && run.options().which() != "freshness";
}

/// A run lists only the schemas in which it builds.
void list_schema_of_load(Run& run, const Node& source) {
  const warehouse::Relation table = context::relation_of(source, run.invocation().settings);
  if (run.warehouse().relations.knows_schema(table)) return;
  try {
    OperationScope master(run, "master");
    context::cache_schema(master.scope, table.without_identifier());
  } catch (const Error& error) {
    // The load meets the same trouble, and is the one to report it.
    run.invocation().events.debug("LauterLeftoversKept", error.what());
  }
}

}  // namespace

std::string_view side_suffix(Side side) {
  constexpr auto suffixes = std::to_array<std::string_view>(
      {"__lauter_audit", "__lauter_trial", "__lauter_batch", "__lauter_begun", "__lauter_thin"});
  return suffixes.at(std::to_underlying(side));
}

warehouse::Relation side_relation(const Run& run, const Node& node, Side side) {
  constexpr std::size_t digest_bytes = 8;
  warehouse::Relation relation = context::relation_of(node, run.invocation().settings);
  std::string stem = node.alias;
  const std::size_t room = relation.dialect->max_name_length.value_or(SIZE_MAX) - side_suffix(side).size();
  if (stem.size() > room) {
    stem.resize(room - digest_bytes);
    stem = stem.substr(0, find_invalid_utf8(stem)) + md5_hex(node.alias).substr(0, digest_bytes);
  }
  relation.identifier = stem.append(side_suffix(side));
  return relation;
}

void discard(context::Scope& scope, std::span<const warehouse::Relation> relations) {
  // A transaction may hold only so many locks.
  constexpr std::size_t most_at_once = 100;
  for (std::size_t first = 0; first < relations.size(); first += most_at_once) {
    std::vector<Value> some;
    for (const auto& relation : relations.subspan(first, std::min(most_at_once, relations.size() - first))) {
      some.push_back(context::relation_value(relation));
    }
    scope.call_macro("lauter_discard", {Value::list(std::move(some))});
    scope.spec().session->commit();
  }
}

std::vector<warehouse::Relation> find_side_relations(context::Scope& scope, const Run& run,
                                                     const Node& node) {
  std::vector<warehouse::Relation> found;
  for (const Side side : all_sides) {
    if (auto relation = context::get_relation(scope, side_relation(run, node, side))) {
      found.push_back(std::move(*relation));
    }
  }
  return found;
}

void discard_leftovers(Run& run, std::span<const NodeId> nodes) {
  std::vector<warehouse::Relation> found;
  for (const NodeId id : nodes) {
    const Node& node = run.invocation().manifest[id];
    if (is_loading(run, node)) {
      list_schema_of_load(run, node);
    } else if (!node.is_refable()) {
      continue;
    }
    for (const Side side : all_sides) {
      std::optional<warehouse::Relation> relation =
          run.warehouse().relations.find(side_relation(run, node, side));
      if (!relation) continue;
      const bool is_replaced = side == Side::Candidate && relation->type == "table" && node.is_refable() &&
                               run.audit() && run.audit()->has_candidate(node);
      if (!is_replaced) found.push_back(std::move(*relation));
    }
  }
  try {
    OperationScope master(run, "master");
    discard(master.scope, found);
  } catch (const Error& error) {
    run.invocation().events.emit({Level::Warn, "LauterLeftoversKept",
                                  fmt::format("cannot drop what an earlier audit left: {}", error.what())});
  }
}

}  // namespace lauter::run
