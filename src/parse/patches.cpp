#include "parse/patches.h"

#include <fmt/format.h>

#include "parse/columns.h"
#include "parse/config_merge.h"
#include "parse/generic_tests.h"
#include "parse/model_properties.h"
#include "parse/model_versions.h"
#include "parse/semantic/semantic.h"

namespace lauter::parse {
namespace {

using project::Node;
using project::ResourceType;

/// An entry's `config`, with the configs that may also stand beside it.
Value config_of(const Fields& entry) {
  Value config = entry.dict("config");
  for (const char* key : {"meta", "docs", "group", "contract", "access"}) {
    if (!entry.has(key)) continue;
    if (!config.get(key).is_undefined()) {
      throw entry.invalid(key, fmt::format("`{}` is set both under `config` and beside it", key))
          .hint("keep the one under `config`");
    }
    config = overlay(config, Value::dict({{key, entry[key]}}));
  }
  return config;
}

OwnConfig own_config(const Patch& patch) {
  OwnConfig own{.patch = config_of(patch.entry->fields), .entry = &patch.entry->fields};
  Value unrendered = patch.entry->unrendered.get("config");
  if (patch.version) {
    own.patch = merge_version_config(own.patch, patch.version->dict("config"));
    for (const Value& version : patch.entry->unrendered.get("versions").items()) {
      if (version.get("v") == (*patch.version)["v"])
        unrendered = merge_version_config(unrendered, version.get("config"));
    }
  }
  if (unrendered.truthy()) own.unrendered_patch = merge_version_config(own.patch, unrendered);
  return own;
}

void read_signature(Node& function, const Fields& entry) {
  entry.require("returns");
  entry.section("returns").required_text("data_type");
  bool after_default = false;
  for (const Fields& argument : entry.entries("arguments", "argument")) {
    argument.required_text("data_type");
    const std::string name = argument.required_text("name");
    if (after_default && !argument.has("default_value")) {
      throw argument
          .invalid("name", fmt::format("the argument '{}' has no default, but follows one that has", name))
          .hint("give it a `default_value`, or move it forward");
    }
    after_default = argument.has("default_value");
  }
  if (entry["overloads"].truthy()) set_detail(function, "has_overloads", true);
  set_detail(function, "returns", entry["returns"]);
  set_detail(function, "arguments", entry["arguments"].value_or(Value::list()));
}

void patch_node(ParseState& state, const Patch& patch, Draft& draft, std::span<const Fields> columns) {
  Node& node = draft.node;
  const Fields& entry = patch.entry->fields;
  const Fields& version = patch.version ? *patch.version : entry;
  node.patch_path = patch.file->file.id();
  OwnConfig own = own_config(patch);
  own.calls = draft.config_calls;
  own.unrendered_calls = draft.unrendered_calls;
  const bool is_from_yaml = node.type == ResourceType::Snapshot && !node.code_span;
  if (own.patch.truthy() || patch.version || is_from_yaml) configure(state, node, own);
  describe_node(state, node, version["description"].truthy() ? version : entry, columns);
  if (node.type == ResourceType::Model) read_model_properties(state, node, entry, version);
  if (node.type == ResourceType::Function) read_signature(node, entry);
}

void read_patch_tests(ParseState& state, const Patch& patch, std::span<const Fields> columns,
                      std::vector<Node>& out) {
  const Fields& entry = patch.entry->fields;
  TestSubject subject{.file = *patch.file, .name = entry.required_text("name"), .file_key_name = {}};
  subject.file_key_name = fmt::format("{}.{}", patch.entry->section, subject.name);
  subject.quotes_columns = entry.flag("quote_columns").value_or(false);
  if (patch.version) subject.version = (*patch.version)["v"];
  if (!patch.targets.empty() && patch.targets.front()->node.package_name == patch.file->file.package->name) {
    subject.attached = &patch.targets.front()->node;
  }
  const bool has_own_tests =
      patch.version && (patch.version->has("data_tests") || (*patch.version)["tests"].truthy());
  const std::size_t first = out.size();
  read_column_tests(state, subject, columns, out);
  read_table_tests(state, subject, has_own_tests ? *patch.version : entry, out);

  if (patch.entry->section != "models") return;
  for (Draft* draft : patch.targets) {
    const std::span<const Node> tests =
        std::span(out).subspan(subject.attached != nullptr ? first : out.size());
    if (draft->node.is_enabled()) infer_primary_key(draft->node, tests);
  }
}

}  // namespace

void apply_patch(ParseState& state, const Patch& patch, std::vector<Node>& out) {
  const Fields& entry = patch.entry->fields;
  const std::string_view section = patch.entry->section;
  std::vector<Fields> columns;
  if (!is_one_of(section, {"functions", "data_tests"})) {
    columns = patch.version ? columns_of_version(entry, *patch.version) : entry.entries("columns", "column");
  }
  for (Draft* draft : patch.targets) {
    state.errors.attempt(entry.span(), [&] { patch_node(state, patch, *draft, columns); });
  }
  if (is_one_of(section, {"models", "seeds", "snapshots"})) read_patch_tests(state, patch, columns, out);
  if (section == "models" && !patch.targets.empty())
    read_model_semantics(state, patch.file->file, entry, columns, patch.targets.front()->node, out);
}

}  // namespace lauter::parse
