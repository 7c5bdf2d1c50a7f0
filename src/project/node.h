#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "base/value.h"

namespace lauter::project {

/// A node's index in Manifest::nodes.
enum class NodeId : std::uint32_t {};

enum class ResourceType : std::uint8_t {
  Model,
  Seed,
  Snapshot,
  Test,
  Analysis,
  Operation,
  SqlOperation,
  Function,
  Source,
  Exposure,
  Metric,
  SemanticModel,
  SavedQuery,
  UnitTest,
};

/// dbt's word for it, such as "unit_test".
std::string_view to_string(ResourceType type);
std::optional<ResourceType> resource_type_named(std::string_view name);

/// A `ref()` that ran while parsing.
struct RefCall {
  std::string name;
  std::optional<std::string> package = {};
  Value version = Value::none();
  Span span = {};
};

/// A `source()`, `metric()` or `function()` that ran while parsing, with its arguments as given.
struct NamedCall {
  std::vector<std::string> arguments;
  Span span = {};
};

/// A column as a property file describes it.
struct ColumnInfo {
  std::string name;
  std::string description = {};
  std::optional<std::string> data_type = {};
  std::optional<bool> quote = {};
  std::vector<std::string> tags = {};
  std::vector<std::string> doc_blocks = {};
  // Undefined stands for empty in these three.
  Value meta = {};
  Value constraints = {};
  /// A dict of the other fields in their manifest form (`config`, `granularity`, the user's own keys).
  Value details = {};
};

/// What makes a test generic.
struct GenericTest {
  std::string name;
  std::optional<std::string> package = {};
  /// A dict of arguments, unrendered.
  Value kwargs = {};
  std::optional<std::string> column_name = {};
  std::optional<std::string> file_key_name = {};
  std::optional<std::string> attached_node = {};
};

/// Anything that can stand in the graph. Fields have the names and meanings of dbt's manifest; those that a
/// kind lacks stay empty. Frozen after parsing, Values included: templates only ever get copies.
struct Node {
  NodeId id = {};
  ResourceType type = ResourceType::Model;
  std::string unique_id;
  std::string name;
  std::string package_name;
  std::string path;
  std::string original_file_path;
  std::optional<std::string> patch_path;
  std::vector<std::string> fqn;
  /// Where it is defined, for diagnostics.
  Span span;

  std::optional<std::string> database;
  std::string schema;
  /// A source's identifier, too.
  std::string alias;
  std::optional<std::string> relation_name;
  /// Sources only.
  std::string source_name;

  std::string language = "sql";
  std::string raw_code;
  /// Where `raw_code` stands to the letter; nowhere for generated code.
  Span code_span;
  std::string checksum_name = "none";
  std::string checksum;

  /// A dict with every default filled in, in manifest form (`pre-hook`, not `pre_hook`).
  Value config;
  // Undefined stands for an empty dict in these two.
  Value unrendered_config;
  Value meta;
  std::vector<std::string> tags;
  std::optional<std::string> group;
  std::string description;
  std::vector<std::string> doc_blocks;
  std::vector<ColumnInfo> columns;

  std::vector<RefCall> refs;
  std::vector<NamedCall> sources;
  std::vector<NamedCall> metrics;
  std::vector<NamedCall> functions;
  /// Unique ids.
  std::vector<std::string> depends_on_macros;
  std::vector<std::string> depends_on_nodes;
  /// `depends_on_nodes` as ids; filled by Manifest::link().
  std::vector<NodeId> parents;

  /// Versioned models only; None otherwise.
  Value version = Value::none();
  Value latest_version = Value::none();
  std::optional<GenericTest> generic_test;

  /// A dict of all other fields, in manifest form: `docs`, `contract`, `constraints`, `access`, a source's
  /// `freshness` and `quoting`, an exposure's `owner`, a unit test's `given`. The projection supplies the
  /// default of each that is absent, so a plain model leaves this undefined.
  Value details;

  /// Empty for kinds that have none.
  std::string_view materialized() const { return config.get("materialized").string_or(""); }
  bool is_ephemeral() const { return materialized() == "ephemeral"; }
  /// A model, seed or snapshot: what `ref()` can name.
  bool is_refable() const { return type <= ResourceType::Snapshot; }
  /// A data test or a unit test.
  bool is_test() const { return type == ResourceType::Test || type == ResourceType::UnitTest; }
  bool is_enabled() const { return config.get("enabled").value_or(true).truthy(); }
};

/// An ephemeral model inlined in another node.
struct Cte {
  std::string unique_id;
  std::string sql;
};

/// What compiling and running add to a node.
struct Compiled {
  std::string code;
  std::vector<Cte> extra_ctes;
  std::optional<std::string> compiled_path;
  std::optional<std::string> build_path;
  /// Macros beyond Node::depends_on_macros that compiling called.
  std::vector<std::string> more_macros;
};

/// A dict of the defaults for that kind of node, in manifest form. Shared: copy before changing it.
const Value& default_config(ResourceType type);

}  // namespace lauter::project
