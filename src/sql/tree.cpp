#include "sql/tree.h"

namespace lauter::sql {

std::optional<std::size_t> offset_of(const Value& node) {
  const Value& offset = node.get("query_location");
  return offset.is_int() ? std::optional(static_cast<std::size_t>(offset.as_int())) : std::nullopt;
}

void walk(const Value& tree, const std::function<bool(const Value&)>& visit) {
  for (const Value& item : tree.items()) walk(item, visit);
  if (!tree.is_dict() || !visit(tree)) return;
  for (const DictEntry& entry : tree.entries()) walk(entry.value, visit);
}

}  // namespace lauter::sql
