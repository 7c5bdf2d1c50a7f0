#include "site/content.h"

#include <algorithm>

namespace lauter::site {

Content::Content(const Facts& given)
    : facts(given),
      manifest(given.invocation.manifest),
      node_pages_(manifest.nodes.size()),
      tests_(manifest.nodes.size()) {
  for (const Node& node : manifest.nodes) {
    if (!node.is_enabled()) continue;
    if (node.is_test()) {
      for (const NodeId tested : tested_nodes(manifest, node)) {
        tests_[std::to_underlying(tested)].push_back(&node);
      }
    } else if (node.type != ResourceType::Operation && node.type != ResourceType::SqlOperation) {
      node_pages_[std::to_underlying(node.id)] = nodes.size();
      nodes.push_back(&node);
    }
  }
  for (const project::Macro& macro : manifest.macros) {
    if (macro.built_in) continue;
    macro_pages_.emplace(macro.unique_id, size());
    macros.push_back(&macro);
  }
  callers_.resize(macros.size());
  for (std::size_t page = 0; page < size(); ++page) {
    const auto& called =
        page < nodes.size() ? nodes[page]->depends_on_macros : macros[page - nodes.size()]->depends_on;
    for (const std::size_t macro : pages_of_macros(called)) callers_[macro - nodes.size()].push_back(page);
  }
}

std::vector<std::size_t> Content::pages_of_macros(std::span<const std::string> unique_ids) const {
  std::vector<std::size_t> pages;
  for (const std::string& unique_id : unique_ids) {
    if (const auto found = macro_pages_.find(unique_id); found != macro_pages_.end()) {
      pages.push_back(found->second);
    }
  }
  return pages;
}

std::vector<Column> Content::columns_of(const Node& node) const {
  std::vector<Column> columns;
  StringMap<std::size_t> positions;
  for (const auto& [name, stored] : catalog_entry(node).get("columns").entries()) {
    positions.emplace(to_lower(name.as_string()), columns.size());
    columns.push_back(
        {.name = name.as_string(), .stored = &stored, .type = stored.get("type").string_or("")});
  }
  if (columns.empty() && !facts.origins.empty()) {
    for (const ColumnOrigin& origin : facts.origins[std::to_underlying(node.id)]) {
      positions.emplace(to_lower(origin.column), columns.size());
      columns.push_back({.name = origin.column, .type = origin.type});
    }
  }
  for (const project::ColumnInfo& column : node.columns) {
    const auto found = positions.find(to_lower(replace_all(column.name, "\"", "")));
    if (found == positions.end()) {
      const std::string_view type = column.data_type ? std::string_view(*column.data_type) : "";
      columns.push_back({.name = column.name, .described = &column, .type = type});
    } else {
      columns[found->second].described = &column;
    }
  }
  return columns;
}

const Value& Content::catalog_entry(const Node& node) const {
  return facts.catalog.get(node.type == ResourceType::Source ? "sources" : "nodes").get(node.unique_id);
}

const Value& Content::result_of(const Node& node) const {
  return facts.last_results.get("results").get(node.unique_id);
}

std::string_view Content::description_of(const Node& node) const {
  if (!node.description.empty()) return node.description;
  return catalog_entry(node).get("metadata").get("comment").string_or("");
}

std::vector<NodeId> tested_nodes(const project::Manifest& manifest, const Node& test) {
  if (!test.generic_test || test.parents.empty()) return test.parents;
  if (const Node* attached = manifest.find(test.generic_test->attached_node.value_or(""))) {
    return {attached->id};
  }
  // A test of a source has no attached node, and names its own source after those in its arguments.
  if (test.sources.empty() || test.sources.back().arguments.size() != 2) return test.parents;
  const std::vector<std::string>& names = test.sources.back().arguments;
  const Node* source = manifest.find_source(names[0], names[1], test.package_name);
  return source != nullptr ? std::vector{source->id} : test.parents;
}

std::string_view description_of(const Column& column) {
  if (column.described != nullptr && !column.described->description.empty()) {
    return column.described->description;
  }
  return column.stored != nullptr ? column.stored->get("comment").string_or("") : "";
}

}  // namespace lauter::site
