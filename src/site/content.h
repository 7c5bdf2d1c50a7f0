#pragma once

#include <cstdint>
#include <optional>

#include "base/json.h"
#include "site/site.h"

namespace lauter::site {

using project::Node;
using project::NodeId;
using project::ResourceType;

/// A column that the warehouse holds, that a property file describes, or that a query gives.
struct Column {
  std::string_view name;
  const Value* stored = nullptr;
  const project::ColumnInfo* described = nullptr;
  std::string_view type = {};
};

/// Numbers what gets a page: the nodes but for tests and hooks, and then the macros that are not built in.
/// The site's data refers to a page by that number. Thread-safe.
class Content {
 public:
  /// `given` must outlive this object.
  explicit Content(const Facts& given);

  const Facts& facts;
  const project::Manifest& manifest;
  std::vector<const Node*> nodes;
  std::vector<const project::Macro*> macros;

  std::size_t size() const { return nodes.size() + macros.size(); }
  std::optional<std::size_t> page_of(NodeId node) const { return node_pages_[std::to_underlying(node)]; }
  /// The pages of those macros that have one.
  std::vector<std::size_t> pages_of_macros(std::span<const std::string> unique_ids) const;
  /// The pages that call the macro on that page.
  std::span<const std::size_t> callers_of(std::size_t page) const { return callers_[page - nodes.size()]; }

  /// The data tests and unit tests of a node. A test that only refers to it belongs to another.
  std::span<const Node* const> tests_of(const Node& node) const {
    return tests_[std::to_underlying(node.id)];
  }
  /// Those in the warehouse, or else those of its query, and then those that are only described.
  std::vector<Column> columns_of(const Node& node) const;
  /// Each of these is undefined if there is none.
  const Value& catalog_entry(const Node& node) const;
  const Value& result_of(const Node& node) const;
  /// The node's own, or else the warehouse's comment.
  std::string_view description_of(const Node& node) const;

 private:
  std::vector<std::optional<std::size_t>> node_pages_;
  StringMap<std::size_t> macro_pages_;
  std::vector<std::vector<std::size_t>> callers_;
  std::vector<std::vector<const Node*>> tests_;
};

/// The nodes on whose pages a test stands.
std::vector<NodeId> tested_nodes(const project::Manifest& manifest, const Node& test);
std::string_view description_of(const Column& column);

// The site's data, as web/src/data/format.ts describes it.

inline constexpr std::size_t pages_per_part = 16;

void write_index(JsonWriter& out, const Content& content);
void write_search_text(JsonWriter& out, const Content& content);
void write_column_lineage(JsonWriter& out, const Content& content);
void write_health(JsonWriter& out, const Content& content);
void write_page(JsonWriter& out, const Content& content, std::size_t page);

}  // namespace lauter::site
