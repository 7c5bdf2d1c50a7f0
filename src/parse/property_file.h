#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "parse/fields.h"
#include "parse/parse_state.h"
#include "parse/project_files.h"

namespace lauter::parse {

/// One item of a section such as `models:`.
struct PropertyEntry {
  /// Such as "models".
  std::string_view section;
  /// It has a `name`, and its Jinja is rendered, but for descriptions, tests, hooks and metric filters.
  Fields fields;
  /// A dict of its `config`, `database`, `schema` and `versions` before rendering, for sources and for
  /// projects that compare unrendered values; else undefined.
  Value unrendered;
};

/// A YAML file that describes nodes.
class PropertyFile {
 public:
  /// Throws if the file is no mapping of valid YAML. A fault in one entry goes to `state.errors` instead,
  /// and leaves that entry out.
  PropertyFile(ParseState& state, const ProjectFile& file);
  PropertyFile(const PropertyFile&) = delete;
  PropertyFile& operator=(const PropertyFile&) = delete;

  const ProjectFile& file;
  const YamlDocument document;
  /// By section in a fixed order, and within one as they are written.
  std::vector<PropertyEntry> entries;
  /// False if an entry was left out.
  bool is_complete = true;
};

struct Description {
  std::string text;
  /// Unique ids of the docs blocks that it quotes.
  std::vector<std::string> doc_blocks = {};
};

/// The `description` of a mapping in a property file. Its Jinja is rendered, unless `owner` is disabled.
/// A fault goes to `state.errors`.
Description read_description(ParseState& state, const project::Node& owner, const Fields& fields);
/// The same for what is no node and belongs to `package`.
Description read_description(ParseState& state, std::string_view package, const Fields& fields);

/// Sets a field of `node.details`.
void set_detail(project::Node& node, std::string_view key, Value value);

}  // namespace lauter::parse
